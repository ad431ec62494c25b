//! The size of a voxel, of which every other length is a multiple.

use super::frame::Frame;
use super::survey::Survey;
use crate::cells::Cells;
use crate::vector::{cross, distance_squared, dot, frame_around, unit};
use crate::{Point, Principal, quantile, spacing};

/// The angle of a voxel from the sensor, in radians: five pixels of a usual depth camera.
const ANGLE: f32 = 0.0085;

/// The finest voxel of one view, as a share of its spread.
const OF_SPREAD: f32 = 0.014;

/// A map's voxels are no finer than this many to the height of its things, or this many spacings.
const TO_RELIEF: f32 = 70.0;
const SPACINGS: f32 = 1.2;

/// A scan's own coordinates: z is up, zero is at the sensor, and the unit is the finest voxel.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scale {
    pub frame: Frame,
    /// The finest voxel's edge, in the cloud's unit.
    pub unit: f32,
    /// The angle that a far voxel takes up from the sensor, or zero without one.
    pub angle: f32,
    /// What the voxels are multiplied by, for a caller who gives the gap.
    pub coarsening: f32,
}

impl Scale {
    pub fn new(points: &[Point], survey: &Survey, up: Point) -> Self {
        let axes = axes(survey, up);
        let Some(sensor) = survey.sensor else {
            let unit = of_map(points, survey, axes);
            return Self {
                frame: Frame::new(survey.middle, axes, unit),
                unit,
                angle: 0.0,
                coarsening: 1.0,
            };
        };
        let ranges = survey.points.iter().map(|&point| distance_squared(point, sensor));
        let [near, median] =
            [0.1, 0.5].map(|share| quantile(ranges.clone(), share).unwrap_or(0.0).sqrt());
        let unit = (OF_SPREAD * median.min(1.0)).max(ANGLE * near) * survey.spread;
        let center = std::array::from_fn(|axis| survey.middle[axis] + sensor[axis] * survey.spread);
        Self { frame: Frame::new(center, axes, unit), unit, angle: ANGLE, coarsening: 1.0 }
    }

    pub fn has_sensor(&self) -> bool {
        self.angle > 0.0
    }

    /// The edge of a voxel at a place. Far from the sensor, points are sparser and noisier.
    #[inline(always)]
    pub fn size(&self, point: Point) -> f32 {
        (self.angle * dot(point, point).sqrt()).max(1.0) * self.coarsening
    }
}

/// The level axes follow the scan, so that its heading does not move the voxels.
fn axes(survey: &Survey, up: Point) -> [Point; 3] {
    let near = survey.points.iter().copied().filter(|&point| dot(point, point) < 9.0);
    let mut own = Principal::of(near).into_iter().flat_map(|shape| shape.axes);
    let x = own.find(|&axis| dot(axis, up).abs() < 0.8).and_then(|axis| unit(cross(axis, up)));
    x.map_or_else(|| frame_around(up), |x| [x, cross(up, x), up])
}

/// A map may be of any extent, so its voxels follow its spacing and the height of the things in it.
fn of_map(points: &[Point], survey: &Survey, axes: [Point; 3]) -> f32 {
    let real = points.iter().copied().filter(|&point| survey.returns.holds(point));
    let frame = Frame::new(survey.middle, axes, survey.spread);
    let points: Vec<_> = real.map(|point| frame.apply(point)).collect();
    let spacing = spacing(&points).unwrap_or(1.0);
    let relief = relief(&points, 10.0 * spacing);
    let usual = OF_SPREAD.min(relief / 20.0).min(4.0 * spacing);
    usual.max(relief / TO_RELIEF).max(SPACINGS * spacing).max(1e-6) * survey.spread
}

/// The typical height of the columns of points that rise from the ground.
fn relief(points: &[Point], width: f32) -> f32 {
    let plan: Vec<_> = points.iter().map(|&[x, y, _]| [x, y, 0.0]).collect();
    let columns = Cells::new(&plan, width.into());
    let column = |column: usize| {
        let heights = columns.members(column).iter().map(|&at| points[at as usize][2]);
        let [low, high] = [0.05, 0.95].map(|share| quantile(heights.clone(), share).unwrap_or(0.0));
        (high - low, f64::from(high - low) * (heights.len() as f64 - 2.0).max(0.0))
    };
    let mut columns: Vec<_> = (0..columns.len()).map(column).collect();
    columns.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut left = columns.iter().map(|(_, weight)| weight).sum::<f64>() / 2.0;
    let median = columns.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    median.map_or(0.0, |(height, _)| *height)
}
