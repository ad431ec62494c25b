//! The tracks of a run, and the steps by which a frame changes them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use objdisc_geometry::Point;
use rayon::prelude::*;
use rstar::Envelope;
use serde::{Deserialize, Serialize};

use crate::association::{Absence, Assignment, Association, Owner, associate};
use crate::division::{divide, gather};
use crate::frame::Placed;
use crate::fusion::{Context, fuse, split_off};
use crate::overlap::Candidate;
use crate::patch::Patch;
use crate::range_image::RangeImage;
use crate::shape::Reading;
use crate::store::Store;
use crate::track::COASTING;
use crate::{Error, Frame, InstanceId, Sighting, Track, links, reentry};

/// The seconds between the range images that are kept to tell what has entered free space.
const IMAGE_INTERVAL: f64 = 0.35;
/// The frames between searches of the whole map for tracks to drop.
const SWEEP_INTERVAL: u64 = 64;
/// The step that is assumed where the clock stands still or starts again.
const USUAL_STEP: f64 = 0.1;

/// The objects that a sensor has seen, each once.
///
/// The time of a frame follows its points and the objects around it, not the size of the map.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tracker {
    pub(crate) origin: [f64; 3],
    pub(crate) store: Store,
    /// The tracks that are moving and not yet gone.
    moving: BTreeSet<InstanceId>,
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

        let mut update = Update { time: frame.time, ..Update::default() };
        let Association { mut assignments, absent } =
            associate(&frame, &image, &patches, &self.candidates(&frame, &patches));
        self.start_tracks(&patches, &mut assignments, frame.time);
        update.split = self.move_parts(&patches, &assignments);
        self.fuse_all(&frame, &image, &patches, &assignments);
        let parts = segments.par_iter().zip(&assignments).flat_map_iter(|(segment, assignment)| {
            let owners = assignment.owners.iter().filter_map(|owner| self.store.get(owner.id));
            divide(&frame, segment, &owners.collect::<Vec<_>>())
        });
        let mut parts: Vec<_> = parts.collect();
        update.merged = links::merge_by_votes(&mut self.store, &assignments);
        update.merged.extend(self.resume_returned());
        for &(ending, lasting) in &update.merged {
            parts.iter_mut().filter(|part| part.0 == ending).for_each(|part| part.0 = lasting);
        }
        update.sightings = gather(parts);
        update.dropped = self.retire(&absent, frame.time);
        self.keep(image);
        Ok(update)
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
        let near = self.store.within(region).filter(|(track, _)| !is_lost(track, frame.time));
        near.map(|(track, bounds)| Candidate::new(track, bounds, track.travel(frame.time)))
            .collect()
    }

    fn start_tracks(&mut self, patches: &[Patch], assignments: &mut [Assignment], time: f64) {
        for (patch, assignment) in patches.iter().zip(assignments) {
            if assignment.owners.is_empty() {
                let id = InstanceId(self.next_id);
                self.next_id = self.next_id.wrapping_add(1);
                self.store.insert(Track::new(id, self.origin, time));
                let members = (0..patch.points.len()).collect();
                assignment.owners.push(Owner { id, members, is_main: true, jump: None });
            }
        }
    }

    /// Moves surface from donors to the owners of its patch. Returns the donors.
    fn move_parts(&mut self, patches: &[Patch], assignments: &[Assignment]) -> Vec<InstanceId> {
        let mut donors = Vec::new();
        for (patch, assignment) in patches.iter().zip(assignments) {
            for &id in &assignment.donors {
                let Some(mut donor) = self.store.remove(id) else { continue };
                let readings = readings(patches, assignments).filter(|(owner, _)| owner.id == id);
                let keeps: Vec<Point> =
                    readings.flat_map(|(_, it)| it.points().collect::<Vec<_>>()).collect();
                let part = split_off(&mut donor, patch, &keeps);
                if 4 * part.points.len() > donor.shape.points.len() {
                    donors.push(id);
                }
                if let Some(mut heir) = self.store.remove(assignment.owners[0].id) {
                    if !donor.motion.moving {
                        heir.shape.absorb(&part, 0);
                    }
                    self.store.insert(heir);
                }
                self.store.insert(donor);
            }
        }
        donors
    }

    fn fuse_all(
        &mut self,
        frame: &Placed,
        image: &RangeImage,
        patches: &[Patch],
        assignments: &[Assignment],
    ) {
        let mut by_track = BTreeMap::<_, (Vec<_>, Option<Point>)>::new();
        for (owner, reading) in readings(patches, assignments) {
            let entry = by_track.entry(owner.id).or_default();
            entry.0.push(reading);
            entry.1 = entry.1.or(owner.jump);
        }
        let take = |(id, seen)| Some((self.store.remove(id)?, seen));
        let mut seen: Vec<_> = by_track.into_iter().filter_map(take).collect();
        let context = Context { frame, image, earlier: self.images.front(), number: self.frames };
        seen.par_iter_mut()
            .for_each(|(track, (readings, jump))| fuse(track, readings, *jump, &context));
        for (track, _) in seen {
            self.moving.extend(track.motion.moving.then_some(track.id));
            self.store.insert(track);
        }
    }

    /// Gives moving objects their earlier numbers. Returns the numbers that end and go on.
    fn resume_returned(&mut self) -> Vec<(InstanceId, InstanceId)> {
        let mut resumed = Vec::new();
        for id in self.moving.clone() {
            let track = self.store.get(id).filter(|track| track.last_frame == self.frames);
            if let Some(earlier) = track.and_then(|track| reentry::earlier_self(&self.store, track))
            {
                reentry::resume(&mut self.store, id, earlier);
                self.moving.insert(earlier);
                resumed.push((id, earlier));
            }
        }
        resumed
    }

    /// Notes what the frame failed to show. Returns the tracks that are dropped.
    fn retire(&mut self, absent: &[(InstanceId, Absence)], time: f64) -> Vec<InstanceId> {
        for &(id, absence) in absent {
            match (self.store.get_mut(id), absence) {
                (Some(track), Absence::Empty) => track.note_empty(),
                (Some(track), Absence::Missed) => track.misses = track.misses.saturating_add(1),
                (None, _) => {}
            }
        }
        self.moving.retain(|&id| {
            let Some(track) = self.store.get_mut(id) else { return false };
            track.gone |= is_lost(track, time);
            track.motion.moving && !track.gone
        });
        if !self.frames.is_multiple_of(SWEEP_INTERVAL) {
            return Vec::new();
        }
        let expired = self.store.iter().filter(|track| track.is_expired(self.frames));
        let expired: Vec<_> = expired.map(Track::id).collect();
        expired.iter().for_each(|&id| _ = self.store.remove(id));
        expired
    }

    fn keep(&mut self, image: RangeImage) {
        if self.images.back().is_none_or(|last| image.time - last.time >= IMAGE_INTERVAL) {
            self.images.push_back(image);
            self.images.drain(..self.images.len().saturating_sub(2));
        }
    }
}

/// Whether a moving object has been out of sight for too long to be recognised.
fn is_lost(track: &Track, time: f64) -> bool {
    track.motion.moving && time - track.last_seen > COASTING
}

/// In a segment that several tracks share only the largest grows, or a cup would creep over its
/// table.
fn readings<'a>(
    patches: &'a [Patch],
    assignments: &'a [Assignment],
) -> impl Iterator<Item = (&'a Owner, Reading<'a>)> {
    patches.iter().zip(assignments).flat_map(|(patch, assignment)| {
        assignment.owners.iter().enumerate().map(move |(rank, owner)| {
            (
                owner,
                Reading {
                    patch,
                    members: &owner.members,
                    is_main: owner.is_main,
                    extends: rank == 0,
                },
            )
        })
    })
}
