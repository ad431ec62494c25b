//! Labels an earlier frame with all that the tracker has learnt since.

use rayon::prelude::*;
use rstar::Envelope;

use crate::division::{Parts, divide, gather};
use crate::frame::Placed;
use crate::overlap::{Candidate, overlaps};
use crate::patch::Patch;
use crate::{Error, Frame, InstanceId, Sighting, Track, Tracker};

impl Tracker {
    /// The sightings of an earlier frame as the map now sees them.
    ///
    /// Fragments of one object become one sighting, a sighting of two objects is divided, and what
    /// turned out to be no object is left out. `sightings` and the frame's time are those of its
    /// [`Update`](crate::Update).
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn relabel(&self, frame: &Frame, sightings: &[Sighting]) -> Result<Vec<Sighting>, Error> {
        frame.check(sightings.iter().map(|sighting| &sighting.indices[..]))?;
        let frame = Placed::new(frame, self.origin)?;
        let patches: Vec<_> =
            sightings.par_iter().map(|it| Patch::new(&frame, &it.indices)).collect();
        let region = patches.iter().flatten().fold(frame.bounds, |all, it| all.merged(&it.bounds));
        let standing = self
            .store
            .within(region)
            .filter(|(track, _)| self.is_object(track) && stood(track, frame.time));
        let candidates: Vec<_> =
            standing.map(|(track, bounds)| Candidate::new(track, bounds, [0.0; 3])).collect();

        let parts = |(sighting, patch): (&Sighting, &Option<Patch>)| -> Parts {
            let own = self.successor(sighting.instance).filter(|track| self.is_object(track));
            let mut owners = Vec::new();
            if let Some(patch) =
                patch.as_ref().filter(|_| own.is_none_or(|it| stood(it, frame.time)))
            {
                let found = overlaps(patch, &candidates, |_| true);
                let covered: usize = found.iter().map(|overlap| overlap.members.len()).sum();
                owners.extend(found.iter().map(|overlap| candidates[overlap.candidate].track));
                if 2 * covered < patch.points.len() && own.is_none() {
                    owners.clear();
                }
            }
            if owners.is_empty() {
                owners.extend(own);
            }
            divide(&frame, &sighting.indices, &owners)
        };
        Ok(gather(sightings.par_iter().zip(&patches).flat_map_iter(parts).collect::<Vec<_>>()))
    }

    /// The track that has a number, or took over from the one that had it.
    pub fn successor(&self, id: InstanceId) -> Option<&Track> {
        self.track(id).or_else(|| self.store.iter().find(|track| track.former_ids.contains(&id)))
    }
}

/// Whether a track's shape is where the object was at `time`.
fn stood(track: &Track, time: f64) -> bool {
    !track.motion.moving
        && track.motion.moved_at.is_none_or(|moved| moved < time)
        && (!track.gone || (track.first_seen..=track.last_seen).contains(&time))
}
