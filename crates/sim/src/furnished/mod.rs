//! Cluttered rooms and streets, where things touch, and several kinds of sensor to scan them.

mod furniture;
mod room;
mod scanner;
mod street;

use nalgebra::Isometry3;
use objdisc_geometry::{Cloud, Point};
pub use scanner::Scanner;

use crate::random::Random;
use crate::shape::Ray;
use crate::solid::{Hit, Part, Solid};
use crate::{Error, Vector};

/// The most scans that one call fuses.
pub const MAX_STATIONS: usize = 100;

/// What is scanned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// Furniture against the walls, chairs at a table, and things on the table and the furniture.
    Room,
    /// Parked cars, people, posts and hedges, between kerbs and houses.
    Street,
}

/// A place and its sensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FurnishedParams {
    /// What is scanned.
    pub place: Place,
    /// What scans it.
    pub scanner: Scanner,
    /// The number of places from which it is scanned, from 1 to [`MAX_STATIONS`].
    pub stations: usize,
    /// Decides the shapes, the places and the noise.
    pub seed: u64,
}

impl Default for FurnishedParams {
    fn default() -> Self {
        Self { place: Place::Room, scanner: Scanner::DepthCamera, stations: 1, seed: 0 }
    }
}

/// A scan with its ground truth.
#[derive(Clone, Debug)]
pub struct FurnishedScan {
    /// The returns, in metres, with no grid or viewpoint. One scan is in its sensor's frame, and
    /// several are fused in a frame with z up.
    pub cloud: Cloud,
    /// For each point, the number of its object; `None` for ground, walls, ceiling and hedges.
    pub object_of: Vec<Option<u32>>,
    /// Which way is up in the cloud's frame.
    pub up: Point,
}

/// Furnishes a place and scans it.
///
/// # Errors
/// If the number of stations is out of range.
pub fn scan_furnished(params: &FurnishedParams) -> Result<FurnishedScan, Error> {
    let FurnishedParams { place, scanner, stations, seed } = *params;
    Error::check_range("the number of stations", stations as f32, 1.0..=MAX_STATIONS as f32)?;
    let random = &mut Random::new(seed, 0);
    let world = match place {
        Place::Room => room::build(stations, random),
        Place::Street => street::build(stations, random),
    };
    let (mut points, mut object_of, mut up) = (Vec::new(), Vec::new(), Vector::z());
    for station in &world.stations {
        let pose = scanner.mount(station, random);
        let to_cloud = if stations == 1 { pose.inverse() } else { Isometry3::identity() };
        up = to_cloud * Vector::z();
        for (position, object) in scanner.scan(&world, &pose, random.seed()) {
            points.push(<Point>::from((to_cloud * nalgebra::Point3::from(position)).cast::<f32>()));
            object_of.push(object);
        }
    }
    Ok(FurnishedScan { cloud: points.into(), object_of, up: up.cast().into() })
}

/// Where a sensor stands, and what it is aimed at.
struct Station {
    position: Vector,
    target: Vector,
}

#[derive(Default)]
struct World {
    solids: Vec<(Solid, Option<u32>)>,
    stations: Vec<Station>,
}

impl World {
    fn add_object(&mut self, parts: &[Part]) {
        self.solids.push((Solid::new(parts), Some(self.solids.len() as u32)));
    }

    fn add_background(&mut self, parts: &[Part]) {
        self.solids.push((Solid::new(parts), None));
    }

    fn cast(&self, ray: &Ray) -> Option<(Hit, Option<u32>)> {
        let hits = self.solids.iter().filter_map(|(solid, owner)| Some((solid.cast(ray)?, *owner)));
        hits.min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
    }
}

/// Parts that were made over the origin and facing x, turned to a heading and moved to a place.
fn placed(parts: &[Part], heading: f64, place: impl Into<Vector> + Copy) -> Vec<Part> {
    parts.iter().map(|part| part.turned(crate::solid::yaw(heading)).moved(place)).collect()
}

/// A box that rests at this height.
fn block([x, y, bottom]: [f64; 3], size: [f64; 3]) -> Part {
    Part::cuboid([x, y, bottom + size[2] / 2.0], size)
}
