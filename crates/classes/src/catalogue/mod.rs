//! The lasting memory of classes: recognition, novelty, names and learning over time.

mod calibration;
mod class;
mod founding;
mod learning;
mod recognition;

use std::fmt;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::Error;
use calibration::Limits;
use class::Class;
pub use founding::FOUNDERS;
pub use recognition::Recognition;

/// The most classes that a catalogue holds. When it is full, new kinds of object stay unknown.
pub const MAX_CLASSES: usize = 4096;
/// The most descriptors that are kept of one class.
const CLASS_EXEMPLARS: usize = 256;
/// The most descriptors that are kept of all classes together.
const ALL_EXEMPLARS: usize = 32_768;
/// The most unknown objects that are remembered; the oldest are forgotten first.
const MAX_UNKNOWN: usize = 2048;

/// The number of a class, from 0. A class keeps its number for the life of its model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClassId(pub usize);

impl fmt::Display for ClassId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// The classes that a model knows, each as a sample of its objects' descriptors.
///
/// A descriptor is any vector whose L1 distance from another says how unlike two objects are.
/// However long it learns, a catalogue keeps at most 256 of each class, 32,768 of all classes, and
/// 2,048 of unknown objects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    width: usize,
    classes: Vec<Class>,
    limits: Limits,
    /// Objects that belong to no class yet, oldest first.
    unknown: Vec<Vec<f32>>,
}

impl Catalogue {
    /// Remembers the classes of objects whose descriptors are the rows of `descriptors`.
    pub fn new(
        descriptors: &[f32],
        width: usize,
        classes: &[Option<ClassId>],
    ) -> Result<Self, Error> {
        check(descriptors, width, classes.len())?;
        let &ClassId(last) = classes.iter().flatten().max().ok_or(Error::NothingToRemember)?;
        if last >= MAX_CLASSES {
            return Err(Error::NoSuchClass { class: last, classes: MAX_CLASSES });
        }
        let empty = vec![Class::default(); last + 1];
        let mut catalogue =
            Self { width, classes: empty, limits: Limits::default(), unknown: Vec::new() };
        catalogue.remember(descriptors.chunks(width).zip(classes.iter().copied()));
        Ok(catalogue)
    }

    fn remember<'a>(&mut self, objects: impl Iterator<Item = (&'a [f32], Option<ClassId>)>) {
        for (descriptor, class) in objects {
            if let Some(ClassId(class)) = class {
                self.classes[class].exemplars.push(descriptor.to_vec());
            }
        }
        let (capacity, width) =
            (CLASS_EXEMPLARS.min(ALL_EXEMPLARS / self.classes.len()), self.width);
        self.classes.par_iter_mut().for_each(|class| class.thin(capacity, width));
        // Only objects within the limit are learnt, so measuring it on them alone would shrink it
        // with every batch.
        let Limits { typical, known } = calibration::calibrate(&mut self.classes);
        self.limits = Limits { typical, known: known.max(self.limits.known) };
    }

    /// The descriptors that are remembered, each with its class.
    pub fn exemplars(&self) -> impl Iterator<Item = (ClassId, &[f32])> {
        let classes = self.classes.iter().enumerate();
        classes
            .flat_map(|(at, class)| class.exemplars.iter().map(move |row| (ClassId(at), &row[..])))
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
    pub fn name(&self, class: ClassId) -> Option<String> {
        let name = &self.class(class).ok()?.name;
        (!name.is_empty()).then(|| name.iter().collect())
    }

    /// Names a class. An empty name takes its name away.
    pub fn set_name(&mut self, class: ClassId, name: &str) -> Result<(), Error> {
        self.class(class)?;
        self.classes[class.0].name = name.chars().collect();
        Ok(())
    }

    /// Checks a catalogue that was decoded from outside.
    pub fn validate(&self) -> Result<(), Error> {
        let sound = (1..=MAX_CLASSES).contains(&self.classes.len())
            && self.limits.known >= 0.0
            && self.limits.typical >= 0.0
            && self.classes.iter().all(|class| class.spread > 0.0);
        if !sound {
            return Err(Error::InconsistentCatalogue);
        }
        let rows =
            self.classes.iter().flat_map(|class| class.exemplars.iter().chain([&class.mean]));
        rows.chain(&self.unknown).try_for_each(|row| check(row, self.width, 1))
    }

    fn class(&self, ClassId(class): ClassId) -> Result<&Class, Error> {
        self.classes.get(class).ok_or(Error::NoSuchClass { class, classes: self.classes.len() })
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
