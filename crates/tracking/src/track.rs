//! One physical object, or something that may turn out to be one.

use std::fmt;

use objdisc_geometry::{Cloud, OrientedBox, Point, Rgb};
use serde::{Deserialize, Serialize};

use crate::motion::Motion;
use crate::shape::Shape;

/// The sightings that make a track an object.
const CONFIRMING: u32 = 3;
/// Those that keep it one when it is gone. With fewer it was likelier a glimpse of a passer-by.
const CONFIRMING_GONE: u32 = 10;
/// A track that is missed this many times for each sighting is part of the background.
const MISSES_EACH: u32 = 2;
/// The frames that must show its place empty before an object is gone.
const EMPTY_FRAMES: u32 = 3;
/// The seconds for which a moving object is expected to reappear.
pub(crate) const COASTING: f64 = 2.03;
/// The frames for which a track that is no object waits for another sighting.
const PROBATION: u64 = 100;

/// The most former numbers that a track keeps.
const MAX_FORMER_IDS: usize = 256;

/// The lasting number of an object. Numbers are never reused, and have gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct InstanceId(pub u32);

impl fmt::Display for InstanceId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// How often two tracks were seen in one segment, and how often in two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub other: InstanceId,
    pub together: u32,
    pub apart: u32,
}

/// What is known of one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub(crate) id: InstanceId,
    /// The latest numbers of the tracks that were merged into it.
    pub(crate) former_ids: Vec<InstanceId>,
    /// What the shape's points are offsets from.
    pub(crate) origin: [f64; 3],
    pub(crate) shape: Shape,
    pub(crate) motion: Motion,
    /// To tracks with greater numbers.
    pub(crate) links: Vec<Link>,
    pub(crate) sightings: u32,
    /// The frames that showed a surface in its place, but no segment.
    pub(crate) misses: u32,
    /// The frames in which the caller took it for part of the building.
    pub(crate) structure_votes: u32,
    /// The frames since its last sighting that showed its place empty.
    pub(crate) empties: u32,
    pub(crate) gone: bool,
    pub(crate) first_seen: f64,
    pub(crate) last_seen: f64,
    pub(crate) last_frame: u64,
    /// The mean distance from which it was seen.
    pub(crate) range: f32,
    /// The diagonal of its larger views, which outlasts the shape of a moving object.
    pub(crate) size: f32,
}

impl Track {
    pub(crate) fn new(id: InstanceId, origin: [f64; 3], time: f64) -> Self {
        Self {
            id,
            former_ids: Vec::new(),
            origin,
            shape: Shape::default(),
            motion: Motion::default(),
            links: Vec::new(),
            sightings: 0,
            misses: 0,
            structure_votes: 0,
            empties: 0,
            gone: false,
            first_seen: time,
            last_seen: time,
            last_frame: 0,
            range: 0.0,
            size: 0.0,
        }
    }

    /// Its number.
    pub fn id(&self) -> InstanceId {
        self.id
    }

    /// The number of frames that showed it.
    pub fn sightings(&self) -> u32 {
        self.sightings
    }

    /// The times of its first and last sightings.
    pub fn seen(&self) -> [f64; 2] {
        [self.first_seen, self.last_seen]
    }

    /// Whether it was moving when last seen.
    pub fn is_moving(&self) -> bool {
        self.motion.moving
    }

    /// Its velocity in the map, per second. Zero unless it is moving.
    pub fn velocity(&self) -> Point {
        self.motion.velocity
    }

    /// Whether its place was seen empty, or it moved out of sight.
    pub fn is_gone(&self) -> bool {
        self.gone
    }

    /// Whether over a quarter of its sightings had a
    /// [vote for structure](crate::Tracker::vote_structure).
    pub fn is_structure(&self) -> bool {
        self.structure_votes > self.sightings / 4
    }

    /// Its fused surface in the map, with colours if the frames had them. Of a moving object it is
    /// the last view.
    pub fn cloud(&self) -> Cloud {
        let kept = self.reliable_points();
        let place = |at: usize| self.to_map(self.shape.points[at]);
        let cloud: Cloud = kept.iter().map(|&at| place(at)).collect();
        let colors: Option<Vec<Rgb>> =
            kept.iter().map(|&at| self.shape.evidence[at].color).collect();
        colors.and_then(|colors| cloud.clone().with_colors(colors).ok()).unwrap_or(cloud)
    }

    /// The box around its surface in the map, upright if `up` is given.
    pub fn bounds(&self, up: Option<Point>) -> OrientedBox {
        let points: Vec<_> =
            self.reliable_points().iter().map(|&at| self.shape.points[at]).collect();
        let all: Vec<_> = (0..points.len() as u32).collect();
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let empty = OrientedBox { center: [0.0; 3], axes, size: [0.0; 3] };
        let local = OrientedBox::around(&Cloud::from(points), &all, up).unwrap_or(empty);
        OrientedBox { center: self.to_map(local.center.map(|at| at as f32)), ..local }
    }

    fn to_map(&self, point: Point) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.origin[axis] + f64::from(point[axis]))
    }

    /// Where most points were read again, those that were read once are taken for noise.
    fn reliable_points(&self) -> Vec<usize> {
        let all = 0..self.shape.points.len();
        let repeated: Vec<_> =
            all.clone().filter(|&at| self.shape.evidence[at].weight > 1).collect();
        if 2 * repeated.len() > all.len() { repeated } else { all.collect() }
    }

    /// Whether it counts as an object after so many `frames`. A short run asks for fewer sightings.
    pub(crate) fn is_confirmed(&self, frames: u64) -> bool {
        let needed = match self.gone && self.motion.moved_at.is_none() {
            true => frames.div_ceil(8).min(CONFIRMING_GONE.into()),
            false => frames.div_ceil(4).min(CONFIRMING.into()),
        };
        u64::from(self.sightings) >= needed
            && !self.is_structure()
            && self.misses <= self.sightings.saturating_mul(MISSES_EACH)
    }

    pub(crate) fn is_expired(&self, frames: u64) -> bool {
        // Structure is remembered, or it would pass for an object whenever it came back into view.
        let is_kept = self.is_structure() && self.sightings >= CONFIRMING;
        !self.is_confirmed(frames)
            && (self.gone || (!is_kept && frames - self.last_frame > PROBATION))
    }

    /// Whether it moves, and has been out of sight for too long to be expected.
    pub(crate) fn is_lost(&self, time: f64) -> bool {
        self.motion.moving && time - self.last_seen > COASTING
    }

    /// How far it should have moved since it was last seen.
    pub(crate) fn travel(&self, time: f64) -> Point {
        let elapsed = (time - self.last_seen).clamp(0.0, COASTING) as f32;
        self.motion.velocity.map(|speed| speed * elapsed)
    }

    /// Takes over from a track with the number `ended`.
    pub(crate) fn inherit_ids(&mut self, former: Vec<InstanceId>, ended: InstanceId) {
        self.former_ids.extend(former.into_iter().chain([ended]));
        self.former_ids.drain(..self.former_ids.len().saturating_sub(MAX_FORMER_IDS));
    }

    pub(crate) fn note_empty(&mut self) {
        self.empties = self.empties.saturating_add(1);
        self.gone |= !self.motion.moving && self.empties >= EMPTY_FRAMES.min(self.sightings);
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.shape.is_valid()
            && self.motion.is_valid()
            && self.origin.iter().chain(&self.seen()).all(|value| value.is_finite())
            && self.links.iter().all(|link| link.other > self.id)
    }
}
