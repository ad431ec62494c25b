//! A robot's map: its path, each object once, and where each was seen from.

use objdisc::Cloud;
use objdisc::geometry::Point;

use super::Picture;

/// Everything is in the map's frame.
#[derive(Clone, Debug, Default)]
pub struct Map {
    /// The objects' points, and any of the ground and walls.
    pub cloud: Cloud,
    pub up: Option<Point>,
    pub frames: Vec<Frame>,
    /// One for each of the report's objects, in their order.
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub file: String,
    /// Of the sensor.
    pub position: [f64; 3],
}

/// One physical object.
#[derive(Clone, Debug, Default)]
pub struct Instance {
    pub number: usize,
    /// Of its points in the map's cloud.
    pub indices: Vec<u32>,
    pub moving: bool,
    pub gone: bool,
    pub sightings: Vec<Sighting>,
}

#[derive(Clone, Debug, Default)]
pub struct Sighting {
    /// A place in the map's frames.
    pub frame: usize,
    pub segment: usize,
    pub center: [f64; 3],
    /// Only a few sightings of an object need one.
    pub picture: Picture,
}
