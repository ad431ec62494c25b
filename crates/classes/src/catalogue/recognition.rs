//! Which class an object belongs to, if any, and how surely.

use objdisc_hierarchy::l1;

use super::calibration::scaled;
use super::class::{Class, Reach};
use super::{Catalogue, ClassId, check};
use crate::Error;

/// The classes whose exemplars are compared with an object.
const SHORTLIST: usize = 16;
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
}

impl Catalogue {
    /// The class of one object.
    pub fn recognize(&self, descriptor: &[f32]) -> Result<Recognition, Error> {
        check(descriptor, self.width, 1)?;
        Ok(self.sight(descriptor).recognition)
    }

    /// From 0 to 1: how likely an object is to belong to `class`, going by the other objects that
    /// are remembered. A half if there are no others in that class.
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
        let scaled = scaled(distance(reach), self.classes[class].spread);
        let recognition = Recognition {
            class: (scaled <= self.limits.known).then_some(ClassId(class)),
            nearest: ClassId(class),
            confidence: self.belief(&reaches, class, reach),
        };
        Sighting { recognition, distance: distance(reach), unusual: scaled > self.limits.typical }
    }

    /// The class competes with the others and with "none", which lies at the limit.
    fn belief(&self, reaches: &[(usize, Reach)], class: usize, own: Reach) -> f32 {
        let distance = own.distance();
        if !distance.is_finite() {
            return if own.remembered { 0.5 } else { 0.0 };
        }
        let others = reaches.iter().filter(|&&(other, _)| other != class);
        let others = others.map(|(_, reach)| distance / reach.distance());
        let none = scaled(distance, self.classes[class].spread) / self.limits.known;
        (1.0 + others.chain([none]).map(|ratio| ratio.powi(SHARPNESS)).sum::<f32>()).recip()
    }
}

/// The reach of a descriptor to the classes whose means are nearest.
pub(super) fn survey(classes: &[Class], descriptor: &[f32]) -> Vec<(usize, Reach)> {
    let filled = classes.iter().enumerate().filter(|(_, class)| !class.exemplars.is_empty());
    let mut shortlist: Vec<_> =
        filled.map(|(at, class)| (l1(&class.mean, descriptor), at)).collect();
    if shortlist.len() > SHORTLIST {
        shortlist.select_nth_unstable_by(SHORTLIST, |a, b| a.0.total_cmp(&b.0));
        shortlist.truncate(SHORTLIST);
    }
    shortlist.into_iter().map(|(_, at)| (at, classes[at].reach(descriptor))).collect()
}
