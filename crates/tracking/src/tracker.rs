//! The tracks of a run, and the steps by which a frame changes them.

use std::collections::VecDeque;

use rayon::prelude::*;
use rstar::Envelope;
use serde::{Deserialize, Serialize};

use crate::association::{Association, associate};
use crate::division::{divide, gather};
use crate::frame::Placed;
use crate::fusion::Context;
use crate::overlap::Candidate;
use crate::patch::Patch;
use crate::range_image::RangeImage;
use crate::store::Store;
use crate::{Error, Frame, InstanceId, Sighting, Track, lifecycle, links, reentry};

/// The seconds between the range images that are kept to tell what has entered free space.
const IMAGE_INTERVAL: f64 = 0.35;
/// The step that is assumed where the clock stands still or starts again.
const USUAL_STEP: f64 = 0.1;

/// The objects that a sensor has seen, each once.
///
/// The time of a frame follows its points and the objects around it, not the size of the map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracker {
    pub(crate) origin: [f64; 3],
    pub(crate) store: Store,
    frames: u64,
    next_id: u32,
    /// The last frame's time, as given and on the tracker's clock.
    clock: [f64; 2],
    #[serde(skip)]
    images: VecDeque<RangeImage>,
}

/// What one frame showed and changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Update {
    /// One for each track in view, in order of number.
    pub sightings: Vec<Sighting>,
    /// Tracks that turned out to be one: the number that ends, then the one that goes on.
    pub merged: Vec<(InstanceId, InstanceId)>,
    /// Tracks that gave up a part to another.
    pub split: Vec<InstanceId>,
    /// Tracks that never became objects, and are forgotten.
    pub dropped: Vec<InstanceId>,
    /// The frame's time on the tracker's clock, which is the caller's until that fails to advance.
    pub time: f64,
}

impl Tracker {
    /// Takes the next frame. Each segment lists indices in its cloud.
    ///
    /// A time that is not after the last one, as in another run, counts as 0.1 s after it.
    ///
    /// # Errors
    /// If the pose or time is not finite, or an index is outside the cloud. Nothing is changed then.
    pub fn update<S: AsRef<[u32]> + Sync>(
        &mut self,
        frame: &Frame,
        segments: &[S],
    ) -> Result<Update, Error> {
        frame.check(segments.iter().map(S::as_ref))?;
        let origin = if self.frames == 0 { frame.anchor() } else { self.origin };
        let mut frame = Placed::new(frame, origin)?;
        frame.time = self.advance(frame.time);
        self.origin = origin;

        let thin = |segment: &'_ S| Patch::new(&frame, segment.as_ref());
        let (image, patches): (_, Vec<_>) =
            rayon::join(|| RangeImage::new(&frame), || segments.par_iter().map(thin).collect());
        let (segments, patches): (Vec<_>, Vec<_>) = segments
            .iter()
            .zip(patches)
            .filter_map(|(segment, patch)| Some((segment.as_ref(), patch?)))
            .unzip();

        let association = associate(&frame, &image, &patches, &self.candidates(&frame, &patches));
        let update = self.apply(&frame, &image, &segments, &patches, association);
        self.keep(image);
        Ok(update)
    }

    /// Notes that the last frame shows a track to be part of the building, and so no object.
    pub fn vote_structure(&mut self, id: InstanceId) {
        if let Some(track) = self.store.get_mut(id) {
            track.structure_votes = track.structure_votes.saturating_add(1);
        }
    }

    /// The tracks that count as objects, gone or not, in order of number.
    pub fn objects(&self) -> impl Iterator<Item = &Track> {
        self.store.iter().filter(|track| self.is_object(track))
    }

    /// The track with a number, whether or not it counts as an object yet.
    pub fn track(&self, id: InstanceId) -> Option<&Track> {
        self.store.get(id)
    }

    /// Whether a track was seen in three frames, and in a third of those that showed its place. In
    /// the first eight frames fewer sightings do.
    pub fn is_object(&self, track: &Track) -> bool {
        track.is_confirmed(self.frames)
    }

    /// The number of frames so far.
    pub fn frames(&self) -> u64 {
        self.frames
    }

    /// The time of the last frame, as in its [`Update`].
    pub fn time(&self) -> f64 {
        self.clock[1]
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If one does not hold.
    pub fn validate(&self) -> Result<(), Error> {
        let fits = |track: &Track| {
            track.is_valid() && track.id.0 < self.next_id && track.last_frame <= self.frames
        };
        let finite = self.origin.iter().chain(&self.clock).all(|value| value.is_finite());
        (finite && self.frames < u64::MAX / 2 && self.store.iter().all(fits))
            .then_some(())
            .ok_or(Error::Damaged)
    }

    fn advance(&mut self, given: f64) -> f64 {
        let [last_given, last] = self.clock;
        let time = match self.frames {
            0 => given,
            _ if given > last_given => given + (last - last_given),
            _ => last + USUAL_STEP,
        };
        (self.clock, self.frames) = ([given, time], self.frames + 1);
        time
    }

    fn candidates(&self, frame: &Placed, patches: &[Patch]) -> Vec<Candidate<'_>> {
        let region =
            patches.iter().fold(frame.bounds, |region, patch| region.merged(&patch.bounds));
        let near = self.store.within(region).filter(|(track, _)| !track.is_lost(frame.time));
        near.map(|(track, bounds)| Candidate {
            is_recent: self.frames - track.last_frame <= 2,
            ..Candidate::new(track, bounds, track.travel(frame.time))
        })
        .collect()
    }

    fn apply(
        &mut self,
        frame: &Placed,
        image: &RangeImage,
        segments: &[&[u32]],
        patches: &[Patch],
        Association { mut assignments, absent }: Association,
    ) -> Update {
        let store = &mut self.store;
        let context = Context { frame, image, earlier: self.images.front(), number: self.frames };
        lifecycle::start_tracks(patches, &mut assignments, || {
            let id = InstanceId(self.next_id);
            self.next_id = self.next_id.wrapping_add(1);
            store.insert(Track::new(id, self.origin, frame.time));
            id
        });
        let split = lifecycle::move_parts(store, patches, &assignments);
        lifecycle::fuse_all(store, patches, &assignments, &context);

        let parts = segments.par_iter().zip(&assignments).flat_map_iter(|(segment, assignment)| {
            let owners = assignment.owners.iter().filter_map(|owner| store.get(owner.id));
            divide(frame, segment, &owners.collect::<Vec<_>>())
        });
        let mut parts: Vec<_> = parts.collect();
        let mut merged = links::merge_by_votes(store, &assignments);
        merged.extend(reentry::resume_returned(store, parts.iter().map(|part| part.0)));
        for &(ending, lasting) in &merged {
            parts.iter_mut().filter(|part| part.0 == ending).for_each(|part| part.0 = lasting);
        }
        let dropped = lifecycle::retire(store, &absent, &context);
        Update { sightings: gather(parts), merged, split, dropped, time: frame.time }
    }

    fn keep(&mut self, image: RangeImage) {
        if self.images.back().is_none_or(|last| image.time - last.time >= IMAGE_INTERVAL) {
            self.images.push_back(image);
            self.images.drain(..self.images.len().saturating_sub(2));
        }
    }
}
