//! Learning from new objects without the old ones.

use std::collections::HashSet;

use rayon::prelude::*;

use super::class::Class;
use super::founding::{Applicant, new_classes};
use super::{Catalogue, ClassId, MAX_CLASSES, MAX_UNKNOWN, Recognition, check};
use crate::Error;

impl Catalogue {
    /// Learns from new objects, and says what each is taken for afterwards.
    ///
    /// Recognised objects join their classes, which keep their numbers. Unknown ones are
    /// remembered, and become a new class when [`FOUNDERS`](crate::FOUNDERS) of them are more like
    /// each other than like any class. After an error the catalogue is unchanged.
    pub fn learn(&mut self, descriptors: &[f32]) -> Result<Vec<Recognition>, Error> {
        check(descriptors, self.width, descriptors.len().div_ceil(self.width))?;
        // Founding compares every pair of unknown objects, so it is given a bounded number.
        for batch in descriptors.chunks(MAX_UNKNOWN * self.width) {
            self.learn_batch(batch);
        }
        Ok(descriptors.par_chunks(self.width).map(|row| self.sight(row).recognition).collect())
    }

    fn learn_batch(&mut self, batch: &[f32]) {
        let earlier = std::mem::take(&mut self.unknown);
        let mut seen = HashSet::new();
        let objects: Vec<&[f32]> = (earlier.iter().map(Vec::as_slice))
            .chain(batch.chunks(self.width))
            .filter(|row| seen.insert(row.iter().map(|value| value.to_bits()).collect::<Vec<_>>()))
            .collect();

        let sightings: Vec<_> = objects.par_iter().map(|row| self.sight(row)).collect();
        let mut classes: Vec<_> = sightings.iter().map(|seen| seen.recognition.class).collect();
        let applicants = (0..objects.len()).map(|at| Applicant {
            descriptor: objects[at],
            distance: sightings[at].distance,
            unusual: sightings[at].unusual,
        });
        let room = MAX_CLASSES - self.classes.len();
        for members in new_classes(applicants.collect(), self.limits, room) {
            let class = ClassId(self.classes.len());
            self.classes.push(Class::default());
            members.into_iter().for_each(|member| classes[member] = Some(class));
        }
        self.remember(objects.iter().copied().zip(classes.iter().copied()));

        let unknown = objects.iter().zip(classes).filter(|(_, class)| class.is_none());
        self.unknown = unknown.map(|(row, _)| row.to_vec()).collect();
        self.unknown.drain(..self.unknown.len().saturating_sub(MAX_UNKNOWN));
    }
}
