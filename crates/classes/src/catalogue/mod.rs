//! The lasting memory of classes: recognition, novelty, names and learning over time.

mod calibration;
mod exemplars;

use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use calibration::Calibration;
use exemplars::{Exemplars, Reach};

/// The most classes that a catalogue holds.
pub const MAX_CLASSES: usize = 4096;

/// The number of a class, from 0. A class keeps its number for the life of its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub usize);

impl fmt::Display for ClassId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// What a [`Catalogue`] takes an object for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recognition {
    /// `None` for a kind of object that the catalogue has not seen.
    pub class: Option<ClassId>,
    /// The class that it is most like, known or not.
    pub nearest: ClassId,
    /// From 0 to 1: how likely it is to belong to `nearest`.
    pub confidence: f32,
}

/// The classes that a model knows, each as a bounded sample of its objects' descriptors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    width: usize,
    classes: Vec<Exemplars>,
    names: Vec<Option<String>>,
    calibration: Calibration,
}

impl Catalogue {
    /// Remembers the classes of objects whose descriptors are the rows of `descriptors`.
    pub fn new(
        descriptors: &[f32],
        width: usize,
        classes: &[Option<ClassId>],
    ) -> Result<Self, Error> {
        check(descriptors, width, classes.len())?;
        let last = classes.iter().flatten().max().ok_or(Error::NothingToRemember)?;
        if last.0 >= MAX_CLASSES {
            return Err(Error::NoSuchClass { class: last.0, classes: MAX_CLASSES });
        }
        let count = last.0 + 1;
        let mut catalogue = Self {
            width,
            classes: vec![Exemplars::default(); count],
            names: vec![None; count],
            calibration: Calibration::default(),
        };
        catalogue.remember(descriptors, classes.iter().copied());
        Ok(catalogue)
    }

    fn remember(&mut self, descriptors: &[f32], classes: impl Iterator<Item = Option<ClassId>>) {
        for (descriptor, class) in descriptors.chunks(self.width).zip(classes) {
            if let Some(class) = class {
                self.classes[class.0].0.push(descriptor.to_vec());
            }
        }
        let capacity = (16_384 / self.classes.len()).min(256);
        self.classes.iter_mut().for_each(|class| class.thin(capacity));
        self.calibration = Calibration::of(&self.classes);
    }

    /// The class of one object.
    pub fn recognize(&self, descriptor: &[f32]) -> Result<Recognition, Error> {
        let reaches = self.reaches(descriptor)?;
        let key =
            |class: usize| if reaches[class].remembered { 0.0 } else { reaches[class].distance };
        let nearest = (0..reaches.len()).min_by(|&a, &b| key(a).total_cmp(&key(b))).unwrap_or(0);
        let known = self.calibration.strangeness(nearest, key(nearest)) <= 1.0;
        let confidence = self.belief(&reaches, nearest);
        Ok(Recognition {
            class: known.then_some(ClassId(nearest)),
            nearest: ClassId(nearest),
            confidence,
        })
    }

    /// From 0 to 1: how likely an object is to belong to `class`, by the other objects remembered.
    pub fn confidence(&self, descriptor: &[f32], class: ClassId) -> Result<f32, Error> {
        self.check_class(class)?;
        Ok(self.belief(&self.reaches(descriptor)?, class.0))
    }

    fn belief(&self, reaches: &[Reach], class: usize) -> f32 {
        let own = reaches[class].distance;
        let odds: f32 = reaches.iter().map(|reach| (own / reach.distance).powi(8)).sum();
        if own.is_finite() {
            1.0 / (odds + self.calibration.strangeness(class, own).powi(8))
        } else {
            0.5
        }
    }

    fn reaches(&self, descriptor: &[f32]) -> Result<Vec<Reach>, Error> {
        check(descriptor, self.width, 1)?;
        Ok(self.classes.iter().map(|class| class.reach(descriptor)).collect())
    }

    /// Learns from new objects, and says what each is taken for afterwards.
    pub fn learn(&mut self, descriptors: &[f32]) -> Result<Vec<Recognition>, Error> {
        let found = descriptors.par_chunks(self.width).map(|row| self.recognize(row));
        let found = found.collect::<Result<Vec<_>, _>>()?;
        self.remember(descriptors, found.iter().map(|object| object.class));
        Ok(found)
    }

    /// The descriptors that are remembered, each with its class.
    pub fn exemplars(&self) -> impl Iterator<Item = (ClassId, &[f32])> {
        let classes = self.classes.iter().enumerate();
        classes.flat_map(|(class, kept)| kept.0.iter().map(move |row| (ClassId(class), &row[..])))
    }

    /// How many classes there are.
    pub fn classes(&self) -> usize {
        self.classes.len()
    }

    /// How many values a descriptor has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// What the user has called a class.
    pub fn name(&self, class: ClassId) -> Option<&str> {
        self.names.get(class.0)?.as_deref()
    }

    /// Names a class. An empty name takes its name away.
    pub fn set_name(&mut self, class: ClassId, name: &str) -> Result<(), Error> {
        self.check_class(class)?;
        self.names[class.0] = (!name.is_empty()).then(|| name.to_owned());
        Ok(())
    }

    /// Checks a catalogue that was decoded from outside.
    pub fn validate(&self) -> Result<(), Error> {
        let count = self.classes.len();
        let sound = count > 0
            && self.width > 0
            && self.names.len() == count
            && self.calibration.spreads.len() == count;
        if !sound {
            return Err(Error::InconsistentCatalogue);
        }
        self.classes.iter().flat_map(|class| &class.0).try_for_each(|row| check(row, self.width, 1))
    }

    fn check_class(&self, ClassId(class): ClassId) -> Result<(), Error> {
        let classes = self.classes();
        if class < classes { Ok(()) } else { Err(Error::NoSuchClass { class, classes }) }
    }
}

pub(crate) fn check(descriptors: &[f32], width: usize, objects: usize) -> Result<(), Error> {
    let expected = width.max(1).saturating_mul(objects);
    if descriptors.len() != expected || (width == 0 && objects > 0) {
        return Err(Error::DescriptorLength { found: descriptors.len(), expected });
    }
    match descriptors.iter().position(|value| !value.is_finite()) {
        Some(position) => Err(Error::NonFiniteDescriptor(position / width)),
        None => Ok(()),
    }
}
