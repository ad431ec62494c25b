//! Learning from new objects without the old ones.

use objdisc_hierarchy::l1;
use rayon::prelude::*;

use super::founding::{Applicant, new_classes};
use super::{Catalogue, Entry, MAX_CLASSES, MAX_UNKNOWN, Recognition};
use crate::Error;
use crate::descriptors::check;

impl Catalogue {
    /// Learns from new objects, and says what each is taken for afterwards.
    ///
    /// Recognised objects join their classes, which keep their numbers. Unknown ones are
    /// remembered, and become a new class when [`FOUNDERS`](crate::FOUNDERS) of them are more like
    /// each other than like any class. A near copy of what is remembered changes nothing.
    ///
    /// # Errors
    /// If the values do not make whole rows, or are not finite. The catalogue is then unchanged.
    pub fn learn(&mut self, descriptors: &[f32]) -> Result<Vec<Recognition>, Error> {
        check(descriptors, self.width, descriptors.len().div_ceil(self.width))?;
        let rows: Vec<_> = descriptors.chunks(self.width).collect();
        self.learn_rows(&rows);
        Ok(rows.par_iter().map(|row| self.sight(row).recognition).collect())
    }

    pub(super) fn learn_rows(&mut self, rows: &[&[f32]]) {
        // Founding compares every pair of unknown objects, so it is given a bounded number.
        rows.chunks(MAX_UNKNOWN).for_each(|batch| self.learn_batch(batch));
    }

    pub(super) fn learn_batch(&mut self, batch: &[&[f32]]) {
        let earlier = std::mem::take(&mut self.unknown);
        let mut objects: Vec<&[f32]> = earlier.iter().map(Vec::as_slice).collect();
        for &row in batch {
            if !objects.iter().any(|other| l1(other, row) <= self.resolution) {
                objects.push(row);
            }
        }
        let sightings = objects.into_par_iter().map(|row| (row, self.sight(row)));
        let (objects, sightings): (Vec<_>, Vec<_>) =
            sightings.filter(|(_, sighting)| !sighting.is_copy).unzip();

        let mut classes: Vec<_> = sightings.iter().map(|seen| seen.recognition.class).collect();
        let applicants = objects.iter().zip(&sightings).map(|(descriptor, sighting)| Applicant {
            descriptor,
            distance: sighting.distance,
            unusual: sighting.unusual,
        });
        let room = MAX_CLASSES - self.classes.len();
        for members in new_classes(applicants.collect(), self.limits, room) {
            let class = self.add_class();
            members.into_iter().for_each(|member| classes[member] = Some(class));
        }
        let entry = |(descriptor, class): (_, &Option<_>)| {
            class.map(|class| Entry { class, descriptor, labeled: false })
        };
        let entries: Vec<_> = objects.iter().copied().zip(&classes).filter_map(entry).collect();
        if !entries.is_empty() {
            self.remember(entries);
        }

        let unknown = objects.iter().zip(classes).filter(|(_, class)| class.is_none());
        self.unknown = unknown.map(|(row, _)| row.to_vec()).collect();
        self.unknown.drain(..self.unknown.len().saturating_sub(MAX_UNKNOWN));
    }
}
