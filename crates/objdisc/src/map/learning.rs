//! When a map finds its classes, and how its objects take them on.

use objdisc_tracking::InstanceId;

use super::Map;
use super::appearance::Appearance;
use super::classes::{Classes, Found, Label, Subject, Task};
use crate::{Error, Progress};

/// The objects that are needed before classes are first looked for.
const FEWEST_OBJECTS: usize = 4;
/// Classes are found again whenever the objects have grown by this factor.
const GROWTH: f32 = 1.5;
/// The seconds that are allowed for finding classes, and those for each object.
const ALLOWANCE: [f64; 2] = [0.22, 0.002];
/// The frames between two counts of the objects, once there are classes.
const COUNT_INTERVAL: u64 = 8;

impl Map {
    /// Finds the classes of all objects now, as is worth doing at the end of a run.
    ///
    /// A map that began with a model, or has a named class, keeps its classes and adds new kinds.
    /// A map with no objects is left as it is.
    ///
    /// # Errors
    /// If there are fewer objects than the classes asked for, they are in another unit than the
    /// model's, or `progress` breaks. The map is then unchanged.
    pub fn find_classes(&mut self, progress: Progress) -> Result<Classes, Error> {
        self.find_classes_labeled(&[], progress)
    }

    /// [`find_classes`](Self::find_classes), with labels for any few objects. They become named
    /// classes, which the other objects follow, and which the map keeps from then on.
    ///
    /// # Errors
    /// As [`find_classes`](Self::find_classes), or if a label is empty, is for no object of the map
    /// or contradicts another.
    pub fn find_classes_labeled(
        &mut self,
        labels: &[Label],
        progress: Progress,
    ) -> Result<Classes, Error> {
        self.check_params()?;
        let mut task = self.task();
        for Label { instance, name } in labels {
            let Ok(at) = task.subjects.binary_search_by_key(instance, |subject| subject.id) else {
                return Err(Error::InstanceLabel {
                    instance: *instance,
                    problem: "is not in the map",
                });
            };
            if task.subjects[at].label.get_or_insert_with(|| name.clone()) != name {
                return Err(Error::InstanceLabel {
                    instance: *instance,
                    problem: "has two labels",
                });
            }
        }
        if task.subjects.is_empty() {
            return Ok(Classes::default());
        }
        let found = task.run(progress)?;
        self.job = None;
        let classes = self.adopt(found, !labels.is_empty());
        for Label { instance, name } in labels {
            let class = self.model.as_ref().and_then(|model| model.catalogue().find(name));
            self.appearances.entry(*instance).and_modify(|appearance| appearance.label(class));
            self.keeps_classes = true;
        }
        Ok(classes)
    }

    /// Up to 200 of the objects whose classes were just found, the most worth labelling first.
    ///
    /// # Errors
    /// If `classes` are not those of the map's present model.
    pub fn questions(&self, classes: &Classes) -> Result<Vec<InstanceId>, Error> {
        let Some(model) = &self.model else { return Ok(Vec::new()) };
        let (instances, objects): (Vec<_>, Vec<_>) = classes.objects.iter().cloned().unzip();
        Ok(model.questions(&objects)?.into_iter().map(|at| instances[at]).collect())
    }

    pub(super) fn start_finding_classes(&mut self) {
        let is_time = self.model.is_none() || self.frames().is_multiple_of(COUNT_INTERVAL);
        if self.defers_classes || self.job.is_some() || !is_time {
            return;
        }
        let objects = self.tracker.objects().count();
        let fewest = FEWEST_OBJECTS.max(self.params.classes.unwrap_or(0));
        if objects >= fewest && objects as f32 >= GROWTH * self.classified as f32 {
            self.classified = objects;
            self.job =
                self.task().spawn(self.time() + ALLOWANCE[0] + ALLOWANCE[1] * objects as f64);
        }
    }

    pub(super) fn adopt_due_classes(&mut self) {
        let now = self.time();
        if let Some(found) = self.job.take_if(|job| job.due <= now).and_then(|job| job.finish()) {
            self.adopt(found, false);
        }
    }

    fn task(&self) -> Task {
        let subjects = self.tracker.objects().filter_map(|track| {
            let appearance = self.appearances.get(&track.id())?;
            let views: Vec<_> = appearance.views().cloned().collect();
            (!views.is_empty()).then_some(Subject {
                id: track.id(),
                views,
                class: appearance.class,
                learnt: appearance.learnt,
                label: None,
            })
        });
        let base = self.model.clone().filter(|_| self.keeps_classes);
        Task { params: self.params, up: self.up(), base, subjects: subjects.collect() }
    }

    /// Earlier votes stand if the classes are kept and no label has changed them.
    fn adopt(&mut self, Found { model, classes, votes }: Found, has_labels: bool) -> Classes {
        let starts_again = has_labels || !self.keeps_classes;
        if starts_again {
            self.appearances.values_mut().for_each(Appearance::clear_votes);
        }
        for ((id, _), votes) in classes.objects.iter().zip(votes) {
            if let Some(appearance) = self.appearances.get_mut(id) {
                if starts_again || appearance.class.is_none() {
                    appearance.recount(&votes);
                }
                appearance.learnt = true;
            }
        }
        (self.model, self.classified) = (Some(model), classes.objects.len());
        classes
    }
}
