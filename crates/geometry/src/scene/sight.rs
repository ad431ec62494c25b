//! What the sensor's position tells. Everything works without it, as files often give a false one.

use super::frame::Frame;
use super::survey::Survey;
use crate::vector::{distance_squared, sub};
use crate::{Point, quantile};

/// A sensor lower than this over the ground is only the origin of a map.
const LEAST_HEIGHT: f32 = 0.04;

/// A point within this slope of the highest beam is at the top of the view: about 1.5°.
const TOP_MARGIN: f32 = 0.025;

/// The most that a camera's noise is taken to grow with range.
const MAX_BLUR: f32 = 8.0;

/// A plausible sensor, in coordinates where z is the height.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub sensor: Point,
    /// The square of the median range, if the sensor is a camera.
    camera_range_squared: Option<f32>,
    /// The sine of the highest beam's angle above the horizon.
    top: f32,
}

impl Sight {
    /// `sample` is the survey's, turned `upright`.
    pub fn of(survey: &Survey, upright: &Frame, sample: &[Point]) -> Option<Self> {
        let sensor = upright.apply(survey.sensor?);
        let ranges = sample.iter().map(|&point| distance_squared(point, sensor));
        let camera_range_squared = survey.camera_axis.and_then(|_| quantile(ranges, 0.5));
        let top = quantile(sample.iter().map(|&point| elevation(sensor, point)), 0.995)?;
        (sensor[2] > LEAST_HEIGHT).then_some(Self { sensor, camera_range_squared, top })
    }

    pub fn is_camera(&self) -> bool {
        self.camera_range_squared.is_some()
    }

    /// How many times noisier a point is than a typical one. A depth camera's noise grows with the
    /// square of the range; a lidar's hardly does.
    pub fn blur(&self, point: Point) -> f32 {
        let growth =
            |typical: f32| (distance_squared(point, self.sensor) / typical).clamp(1.0, MAX_BLUR);
        self.camera_range_squared.map_or(1.0, growth)
    }

    /// Whether a point is above the sensor and at the upper edge of what it sees.
    pub fn is_at_top(&self, point: Point) -> bool {
        elevation(self.sensor, point) > (self.top - TOP_MARGIN).max(0.0)
    }
}

fn elevation(sensor: Point, point: Point) -> f32 {
    sub(point, sensor)[2] / distance_squared(point, sensor).sqrt().max(f32::MIN_POSITIVE)
}
