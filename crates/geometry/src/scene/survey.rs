//! A first look at a scan: a sample of it, and the one length from which the others follow.

use super::frame::Frame;
use crate::spacing::spread_sample;
use crate::vector::{centroid, distance_squared, dot, sub, unit};
use crate::{Cloud, Point};

/// Points from which the scale, the planes and the way up are read.
const SAMPLE: usize = 4096;

/// A sample of a scan, centred on its middle and in units of its spread.
pub(super) struct Survey {
    /// From the cloud's coordinates to the sample's.
    pub frame: Frame,
    /// The median distance of a point from the middle, in the cloud's unit.
    pub spread: f32,
    pub sample: Vec<Point>,
    /// Whether all of the scan lies ahead of the sensor along z, as a camera's does.
    pub from_camera: bool,
}

impl Survey {
    /// `None` if the cloud has no two distinct finite points.
    pub fn of(cloud: &Cloud) -> Option<Self> {
        let indices = spread_sample(cloud.points(), SAMPLE);
        let mut sample: Vec<_> = indices.iter().map(|&at| cloud.points()[at as usize]).collect();
        // Some drivers write every missing return as the same point.
        let commonest = majority(&sample)?;
        sample.retain(|&point| point != commonest);
        sample.push(commonest);
        let center = middle(&sample)?;
        let spread = median_distance(&sample, center).filter(|spread| spread.is_normal())?;
        let sensor = cloud.sensor().unwrap_or_default();
        let ahead = |point: &Point| {
            let [x, y, z] = sub(*point, sensor);
            2.0 * z >= x.abs().max(y.abs())
        };
        let from_camera = sample.iter().all(ahead);
        let frame = Frame::new(center, spread);
        let sample =
            sample.iter().map(|&point| frame.apply(point)).filter(Frame::reaches).collect();
        Some(Self { frame, spread, sample, from_camera })
    }

    /// A length in the cloud's unit as a share of the spread, kept within what can be computed.
    pub fn relative(&self, length: f32) -> f32 {
        (length / self.spread).clamp(1e-6, 1e6)
    }
}

/// The value that `share` of the values lie below, or `None` if there are none.
pub(super) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<_> = values.into_iter().collect();
    let rank = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}

/// The point that most often follows itself.
fn majority(points: &[Point]) -> Option<Point> {
    points.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

fn median_distance(points: &[Point], from: Point) -> Option<f32> {
    quantile(points.iter().map(|&point| distance_squared(point, from)), 0.5).map(f32::sqrt)
}

/// The mean of all but the farthest points. Unlike the median on each axis, it turns with the scan.
fn middle(points: &[Point]) -> Option<Point> {
    let mut center = [0.0; 3];
    for (axis, value) in center.iter_mut().enumerate() {
        *value = quantile(points.iter().step_by(8).map(|point| point[axis]), 0.5)?;
    }
    for _ in 0..3 {
        let limit = (2.0 * median_distance(points, center)?).powi(2);
        let near = points.iter().filter(|&&point| distance_squared(point, center) <= limit);
        center = centroid(near.copied())?;
    }
    Some(center)
}

/// The part of `vector` at right angles to the unit vector `normal`, at length 1.
pub(super) fn across(vector: Point, normal: Point) -> Option<Point> {
    unit(sub(vector, normal.map(|value| value * dot(vector, normal))))
}
