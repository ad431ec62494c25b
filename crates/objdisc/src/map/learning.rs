//! When a map finds its classes, and how its objects take them on.

use super::Map;
use super::classes::{Classes, Found, Subject, Task};
use crate::{Error, Progress};

/// The objects that are needed before classes are first looked for.
const FEWEST_OBJECTS: usize = 4;
/// Classes are found again whenever the objects have grown by this factor.
const GROWTH: f32 = 1.5;
/// The seconds that are allowed for finding classes, and those for each object: several times
/// what one slow core needs.
const ALLOWANCE: [f64; 2] = [0.25, 0.005];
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
        self.check_params()?;
        let task = self.task();
        if task.subjects.is_empty() {
            return Ok(Classes::default());
        }
        let found = task.run(progress)?;
        self.job = None;
        Ok(self.adopt(found))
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
            self.adopt(found);
        }
    }

    fn task(&self) -> Task {
        let subjects = self.tracker.objects().filter_map(|track| {
            let appearance = self.appearances.get(&track.id())?;
            let views: Vec<_> = appearance.views().cloned().collect();
            (!views.is_empty()).then_some(Subject {
                id: track.id(),
                views,
                learnt: appearance.learnt,
            })
        });
        let base = self.model.clone().filter(|_| self.keeps_classes);
        Task { params: self.params, up: self.up(), base, subjects: subjects.collect() }
    }

    fn adopt(&mut self, (model, classes): Found) -> Classes {
        if !self.keeps_classes {
            // The votes were for the classes of the last model.
            for appearance in self.appearances.values_mut() {
                appearance.reset(None, 0.0);
                appearance.learnt = false;
            }
        }
        for (id, object) in &classes.objects {
            if let Some(appearance) = self.appearances.get_mut(id) {
                match self.keeps_classes {
                    true => appearance.vote(object.class, object.confidence),
                    false => appearance.reset(object.class, object.confidence),
                }
                appearance.learnt = true;
            }
        }
        (self.model, self.classified) = (Some(model), classes.objects.len());
        classes
    }
}
