//! What a map says of its objects.

use objdisc_classes::ClassId;
use objdisc_geometry::{OrientedBox, Point};
use objdisc_tracking::InstanceId;

/// An object in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Seen {
    /// Its lasting number.
    pub instance: InstanceId,
    /// `None` until there are classes, and for a kind that they do not cover.
    pub class: Option<ClassId>,
    /// From 0 to 1: how firmly its views vote for that class.
    pub confidence: f32,
    /// The box around all that has been seen of it, in the map's frame.
    pub bounds: OrientedBox,
    /// Its points' indices in the frame's cloud, ascending.
    pub indices: Vec<u32>,
    /// In the map's frame, per second. Zero unless it is moving.
    pub velocity: Point,
    /// Whether it is among [`Map::objects`](super::Map::objects), which takes a few sightings.
    pub confirmed: bool,
}

/// One physical thing. Everything is in the map's frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    /// Its lasting number.
    pub instance: InstanceId,
    /// `None` until there are classes, and for a kind that they do not cover.
    pub class: Option<ClassId>,
    /// From 0 to 1: how firmly its views vote for that class.
    pub confidence: f32,
    /// The box around its fused views, upright if up is known.
    pub bounds: OrientedBox,
    /// The number of frames that showed it.
    pub sightings: usize,
    /// Whether it was moving when last seen.
    pub moving: bool,
    /// Per second. Zero unless it is moving.
    pub velocity: Point,
    /// Whether its place was seen empty, or it moved out of sight.
    pub gone: bool,
    /// The [time](super::Map::time) of its first sighting.
    pub first_seen: f64,
    /// The time of its last.
    pub last_seen: f64,
}
