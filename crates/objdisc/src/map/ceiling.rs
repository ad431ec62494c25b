//! Tells the building from its contents. One frame may cut a wall or ceiling into pieces that pass
//! for objects, but their fused surface reaches the ceiling.

use objdisc_geometry::nalgebra::Point3;
use objdisc_geometry::{OrientedBox, Point, Role, quantile};
use objdisc_tracking::Frame;

/// The points of a frame that are tried, and how many of them must be ceiling.
const SAMPLE: usize = 2048;
const FEWEST: usize = 8;
/// How near the ceiling a top must be, as a share of the ceiling's height above the sensor.
const BAND: f32 = 0.06;

pub(super) struct Ceiling {
    sensor: [f64; 3],
    up: Point,
    /// Above the sensor.
    height: f32,
}

impl Ceiling {
    pub fn of(frame: &Frame, roles: &[Role], up: Point) -> Option<Self> {
        let mut ceiling = Self { sensor: frame.sensor(), up, height: 0.0 };
        let sample = frame.cloud.points().iter().zip(roles).step_by((roles.len() / SAMPLE) | 1);
        let points = sample.filter(|(_, role)| **role == Role::Ceiling);
        let placed =
            points.map(|(&point, _)| frame.pose * Point3::from(frame.cloud.to_world(point)));
        let heights: Vec<_> = placed.map(|point| ceiling.height_of(point.into())).collect();
        ceiling.height =
            quantile(heights.iter().copied(), 0.5).filter(|_| heights.len() >= FEWEST)?;
        Some(ceiling)
    }

    /// The box must be upright.
    pub fn is_reached_by(&self, bounds: &OrientedBox) -> bool {
        let top = self.height_of(bounds.center) + bounds.size[2] / 2.0;
        (top - self.height).abs() < BAND * self.height
    }

    fn height_of(&self, point: [f64; 3]) -> f32 {
        (0..3).map(|axis| (point[axis] - self.sensor[axis]) as f32 * self.up[axis]).sum()
    }
}
