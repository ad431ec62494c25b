//! The lasting memory of classes: recognition, novelty, names and learning over time.

mod calibration;
mod class;
mod founding;
mod labeling;
mod learning;
mod recognition;
mod relabeling;
mod version1;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::descriptors::check;
use crate::{ClassId, Descriptors, Error, Label};
use calibration::Limits;
use class::Class;
pub use founding::FOUNDERS;
pub use recognition::Recognition;
pub use version1::CatalogueV1;

/// The most classes that a catalogue holds. When it is full, new kinds of object stay unknown.
pub const MAX_CLASSES: usize = 4096;
/// The most descriptors that are kept of one class.
const CLASS_EXEMPLARS: usize = 256;
/// The most descriptors that are kept of all classes together.
const ALL_EXEMPLARS: usize = 32_768;
/// The most unknown objects that are remembered; the oldest are forgotten first.
const MAX_UNKNOWN: usize = 2048;

/// The classes that a model knows, each as a sample of its objects' descriptors.
///
/// A descriptor is any vector whose L1 distance from another says how unlike two objects are.
/// However long it learns, a catalogue keeps at most 256 of each class, 32,768 of all classes, and
/// 2,048 of unknown objects, beside those that were labelled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    width: usize,
    /// As [`Descriptors::with_resolution`].
    resolution: f32,
    classes: Vec<Class>,
    limits: Limits,
    /// Objects that belong to no class yet, oldest first.
    unknown: Vec<Vec<f32>>,
}

/// An object with its class.
struct Entry<'a> {
    class: ClassId,
    descriptor: &'a [f32],
    labeled: bool,
}

impl Catalogue {
    /// Remembers the classes of objects whose descriptors are the rows of `descriptors`.
    ///
    /// # Errors
    /// If there is not one finite row for each object, no object has a class, or a class's number
    /// is [`MAX_CLASSES`] or more.
    pub fn new(
        descriptors: &[f32],
        width: usize,
        classes: &[Option<ClassId>],
    ) -> Result<Self, Error> {
        check(descriptors, width, classes.len())?;
        Self::with_labels(&Descriptors::new(descriptors, width)?, classes, &[])
    }

    /// [`new`](Self::new), with regard to near copies. Each of `labels` names its object's class,
    /// so the classes should be those of [`Descriptors::follow_labels`].
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`Label::check`].
    pub fn with_labels(
        objects: &Descriptors,
        classes: &[Option<ClassId>],
        labels: &[Label],
    ) -> Result<Self, Error> {
        objects.check_one_each(classes.len())?;
        Label::check(labels, objects.len())?;
        let &Descriptors { width, resolution, .. } = objects;
        let (limits, unknown) = (Limits::default(), Vec::new());
        let mut catalogue = Self { width, resolution, classes: Vec::new(), limits, unknown };
        for _ in 0..Self::check_classes(classes)? {
            catalogue.add_class();
        }
        let mut labeled = vec![false; objects.len()];
        for Label { object, name } in labels {
            labeled[*object] = true;
            classes[*object].map_or(Ok(()), |class| catalogue.set_name(class, name))?;
        }
        let entry = |at: usize| {
            Some(Entry { class: classes[at]?, descriptor: objects.rows[at], labeled: labeled[at] })
        };
        catalogue.remember((0..objects.len()).filter_map(entry).collect());
        Ok(catalogue)
    }

    /// How many classes it takes to hold these.
    fn check_classes(classes: &[Option<ClassId>]) -> Result<usize, Error> {
        match classes.iter().flatten().copied().max().ok_or(Error::NothingToRemember)? {
            ClassId(last) if last < MAX_CLASSES => Ok(last + 1),
            ClassId(class) => Err(Error::NoSuchClass { class, classes: MAX_CLASSES }),
        }
    }

    fn check_width(&self, objects: &Descriptors) -> Result<(), Error> {
        let (found, expected) = (objects.width, self.width);
        if found == expected { Ok(()) } else { Err(Error::DescriptorLength { found, expected }) }
    }

    fn add_class(&mut self) -> ClassId {
        self.classes.push(Class { mean: vec![0.0; self.width], ..Class::default() });
        ClassId(self.classes.len() - 1)
    }

    fn remember(&mut self, entries: Vec<Entry>) {
        let mut added = vec![Vec::new(); self.classes.len()];
        for Entry { class, descriptor, labeled } in entries {
            added[class.0].push((descriptor, labeled));
        }
        let capacity = CLASS_EXEMPLARS.min(ALL_EXEMPLARS / self.classes.len());
        let classes = self.classes.par_iter_mut().zip(added);
        classes.for_each(|(class, added)| class.add(added, capacity, self.resolution));
        // Only objects within the limit are learnt, so measuring it on them alone would shrink it
        // with every batch.
        let Limits { typical, known } = calibration::calibrate(&mut self.classes, self.resolution);
        self.limits = Limits { typical, known: known.max(self.limits.known) };
    }

    fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        (0..).map(ClassId).zip(&self.classes).flat_map(|(class, Class { exemplars, .. })| {
            let entries = exemplars.iter().map(|each| (&each.descriptor[..], each.labeled));
            entries.map(move |(descriptor, labeled)| Entry { class, descriptor, labeled })
        })
    }

    /// The descriptors that are remembered, each with its class.
    pub fn exemplars(&self) -> impl Iterator<Item = (ClassId, &[f32])> {
        self.entries().map(|entry| (entry.class, entry.descriptor))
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
    ///
    /// # Errors
    /// If there is no such class.
    pub fn set_name(&mut self, class: ClassId, name: &str) -> Result<(), Error> {
        self.class(class)?;
        let Class { name: own, exemplars, .. } = &mut self.classes[class.0];
        *own = name.chars().collect();
        // A label is the name of its object's class, so it goes when that does.
        exemplars.iter_mut().for_each(|exemplar| exemplar.labeled &= !name.is_empty());
        Ok(())
    }

    /// Gives each class the number at its place in `numbers`.
    ///
    /// # Errors
    /// If those are not the present numbers in some order.
    pub fn renumber(&mut self, numbers: &[ClassId]) -> Result<(), Error> {
        let mut order: Vec<_> = (0..numbers.len()).collect();
        order.sort_by_key(|&class| numbers[class]);
        if !order.iter().map(|&class| numbers[class].0).eq(0..self.classes.len()) {
            return Err(Error::InconsistentCatalogue);
        }
        self.classes = order.into_iter().map(|at| std::mem::take(&mut self.classes[at])).collect();
        Ok(())
    }

    /// Checks a catalogue that was decoded from outside.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        let sound = (1..=MAX_CLASSES).contains(&self.classes.len())
            && self.limits.known >= 0.0
            && self.limits.typical >= 0.0
            && self.resolution >= 0.0
            && self.classes.iter().flat_map(|class| &class.exemplars).all(|each| each.spread > 0.0);
        if !sound {
            return Err(Error::InconsistentCatalogue);
        }
        let means = self.classes.iter().map(|class| &class.mean).chain(&self.unknown);
        let mut rows = means.map(Vec::as_slice).chain(self.exemplars().map(|(_, row)| row));
        rows.try_for_each(|row| check(row, self.width, 1))
    }

    fn class(&self, ClassId(class): ClassId) -> Result<&Class, Error> {
        self.classes.get(class).ok_or(Error::NoSuchClass { class, classes: self.classes.len() })
    }
}
