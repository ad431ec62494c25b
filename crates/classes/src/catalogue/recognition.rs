//! Which class an object belongs to, if any, and how surely.

use super::Catalogue;
use super::class::{Reach, survey};
use crate::descriptors::check;
use crate::{ClassId, Error};

/// A class that is a third further away than another is a tenth as likely.
const SHARPNESS: i32 = 8;

/// What a [`Catalogue`] takes an object for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recognition {
    /// `None` for a kind of object that the catalogue has not seen.
    pub class: Option<ClassId>,
    /// The class that it is most like, known or not.
    pub nearest: ClassId,
    /// From 0 to 1: how likely it is to belong to `nearest`, rather than to another class or to
    /// none. Below a half for an unknown object.
    pub confidence: f32,
}

/// A recognition, with the distance to the nearest class.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub recognition: Recognition,
    pub distance: f32,
    pub unusual: bool,
    /// Whether it is remembered already, or a near copy of what is.
    pub is_copy: bool,
}

impl Catalogue {
    /// The class of one object.
    ///
    /// # Errors
    /// If the descriptor has another width, or is not finite.
    pub fn recognize(&self, descriptor: &[f32]) -> Result<Recognition, Error> {
        check(descriptor, self.width, 1)?;
        Ok(self.sight(descriptor).recognition)
    }

    /// From 0 to 1: how likely an object is to belong to `class`, going by the other objects that
    /// are remembered. A half if there are no others in that class.
    ///
    /// # Errors
    /// As [`recognize`](Self::recognize), or if there is no such class.
    pub fn confidence(&self, descriptor: &[f32], class: ClassId) -> Result<f32, Error> {
        check(descriptor, self.width, 1)?;
        let own = self.class(class)?.reach(descriptor);
        Ok(self.belief(&survey(&self.classes, descriptor), class.0, own))
    }

    pub(super) fn sight(&self, descriptor: &[f32]) -> Sighting {
        let reaches = survey(&self.classes, descriptor);
        let distance = |reach: Reach| if reach.remembered { 0.0 } else { reach.distance() };
        let nearest = reaches.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let (class, reach) = nearest.copied().unwrap_or((0, Reach::NONE));
        let is_copy = reach.is_copy(self.resolution);
        let scaled = if is_copy { 0.0 } else { reach.scaled() };
        let recognition = Recognition {
            class: (scaled <= self.limits.known).then_some(ClassId(class)),
            nearest: ClassId(class),
            confidence: self.belief(&reaches, class, reach),
        };
        Sighting {
            recognition,
            distance: distance(reach),
            unusual: scaled > self.limits.typical,
            is_copy,
        }
    }

    /// The class competes with the others and with "none", which lies at the limit.
    fn belief(&self, reaches: &[(usize, Reach)], class: usize, own: Reach) -> f32 {
        let distance = own.distance();
        if !distance.is_finite() {
            return if own.remembered { 0.5 } else { 0.0 };
        }
        let others = reaches.iter().filter(|&&(other, _)| other != class);
        let others = others.map(|(_, reach)| distance / reach.distance());
        let none = own.scaled() / self.limits.known;
        (1.0 + others.chain([none]).map(|ratio| ratio.powi(SHARPNESS)).sum::<f32>()).recip()
    }
}
