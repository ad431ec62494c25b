//! What a frame saw in each direction, which tells free space from hidden space.

use objdisc_geometry::Point;
use objdisc_geometry::vector::{dot, sub};

use crate::frame::Placed;

/// Pixels along an edge of the cube. One spans 0.7° at most.
const SIDE: usize = 160;
/// Enough points to fill the pixels that a camera or lidar covers.
const POINTS: usize = 40_000;

/// What a frame says of a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Visibility {
    /// The sensor saw through it.
    Free,
    /// There is a surface.
    Occupied,
    /// It lies behind a surface.
    Hidden,
    /// No ray went that way.
    Unknown,
}

/// How many of some places have each visibility.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub free: usize,
    pub occupied: usize,
    pub hidden: usize,
    pub all: usize,
}

impl Tally {
    /// The free share of the places that are not unknown, discounted where those are few.
    pub fn free_share(&self) -> f32 {
        self.free as f32 / (self.free + self.occupied + self.hidden + 2) as f32
    }
}

/// The least squared range in each pixel of a cube around the sensor.
#[derive(Clone, Debug)]
pub(crate) struct RangeImage {
    pub time: f64,
    sensor: Point,
    squares: Vec<f32>,
}

impl RangeImage {
    pub fn new(frame: &Placed) -> Self {
        let mut squares = vec![f32::INFINITY; 6 * SIDE * SIDE];
        let points = if frame.sensor_is_known { frame.points } else { &[] };
        // An odd step cannot skip the same beams of a lidar in every column.
        for &point in points.iter().step_by((points.len() / POINTS) | 1) {
            let ray = sub(frame.place(point), frame.sensor);
            let square = dot(ray, ray);
            if square > 0.0 {
                let least = &mut squares[pixel(ray)];
                *least = if square < *least { square } else { *least };
            }
        }
        Self { time: frame.time, sensor: frame.sensor, squares }
    }

    /// A place is free only if the rays around it pass too, so edges and slopes are not.
    pub fn visibility(&self, point: Point, tolerance: f32) -> Visibility {
        let ray = sub(point, self.sensor);
        let middle = pixel(ray);
        if self.squares[middle] == f32::INFINITY {
            return Visibility::Unknown;
        }
        let range = dot(ray, ray).sqrt();
        let (near, far) = ((range - tolerance).max(0.0).powi(2), (range + tolerance).powi(2));
        let (mut before, mut within, mut beyond) = (false, false, false);
        for row in [middle - SIDE, middle, middle + SIDE] {
            for &square in &self.squares[row - 1..=row + 1] {
                before |= square < near;
                within |= near <= square && square <= far;
                beyond |= far < square && square < f32::INFINITY;
            }
        }
        match (before, within, beyond) {
            (_, true, _) => Visibility::Occupied,
            (true, false, _) => Visibility::Hidden,
            (false, false, true) => Visibility::Free,
            (false, false, false) => Visibility::Unknown,
        }
    }

    pub fn tally(&self, points: impl Iterator<Item = Point>, tolerance: f32) -> Tally {
        let mut tally = Tally::default();
        for point in points {
            tally.all += 1;
            match self.visibility(point, tolerance) {
                Visibility::Free => tally.free += 1,
                Visibility::Occupied => tally.occupied += 1,
                Visibility::Hidden => tally.hidden += 1,
                Visibility::Unknown => {}
            }
        }
        tally
    }
}

/// Each face has a border of unused pixels, so every pixel that is used has eight neighbours.
#[inline]
fn pixel([x, y, z]: Point) -> usize {
    let (face, depth, u, v) = match (x.abs(), y.abs(), z.abs()) {
        (along, b, c) if along >= b && along >= c => (0, x, y, z),
        (_, along, c) if along >= c => (2, y, x, z),
        _ => (4, z, x, y),
    };
    let half = (SIDE - 2) as f32 / 2.0;
    let factor = half / depth;
    let place = |value: f32| 1 + ((value * factor + half) as u32 as usize).min(SIDE - 3);
    ((face + usize::from(depth < 0.0)) * SIDE + place(v)) * SIDE + place(u)
}
