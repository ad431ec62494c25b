//! A first look at a scan: a sample of it, and the one length from which the others follow.

use super::frame::Frame;
use crate::spacing::spread_sample;
use crate::vector::{centroid, distance_squared, dot, sub, unit};
use crate::{Cloud, Grid, Point, quantile};

/// Points from which the scale, the planes and the way up are read.
const SAMPLE: usize = 4096;

/// In spreads from the middle.
const FARTHEST_SENSOR: f32 = 20.0;

/// A piece with fewer points has too little shape to tell what it is.
const LEAST_POINTS: usize = 30;

/// A depth camera's errors come in blobs of up to a thousandth of its image, or this many points.
const MAX_SPECKLE: usize = 300;

/// The largest sliver, in speckles.
const SLIVER: usize = 6;

/// The cosine of the widest angle between a camera's axis and its rays.
const CAMERA_CONE: f32 = 0.6;

/// A sample of a scan, centred on its middle and in units of its spread.
pub(super) struct Survey {
    /// From the cloud's coordinates to the sample's.
    pub frame: Frame,
    /// The median distance of a point from the middle, in the cloud's unit.
    pub spread: f32,
    pub sample: Vec<Point>,
    /// The viewpoint, or else the caller's zero, if it is near enough to have seen the scan.
    pub sensor: Option<Point>,
    /// The middle of the view, if the scan is as narrow as a camera's.
    pub camera_axis: Option<Point>,
    points: usize,
    grid: Option<Grid>,
}

impl Survey {
    /// `None` if the cloud has no two distinct finite points.
    pub fn of(cloud: &Cloud) -> Option<Self> {
        let indices = spread_sample(cloud.points(), SAMPLE);
        let mut sample: Vec<_> = indices.iter().map(|&at| cloud.points()[at as usize]).collect();
        // Some drivers write every missing return as the same point.
        let commonest = commonest(&sample)?;
        sample.retain(|&point| point != commonest);
        sample.push(commonest);
        let center = middle(&sample)?;
        let spread = median_distance(&sample, center).filter(|spread| spread.is_normal())?;
        let frame = Frame::new(center, spread);
        let sample: Vec<_> =
            sample.iter().map(|&point| frame.apply(point)).filter(Frame::reaches).collect();
        let sensor = cloud.sensor().unwrap_or(cloud.origin().map(|value| -value as f32));
        let sensor = Some(frame.apply(sensor)).filter(|&at| dot(at, at) < FARTHEST_SENSOR.powi(2));
        let camera_axis = sensor.and_then(|sensor| camera_axis(&sample, sensor));
        Some(Self {
            frame,
            spread,
            sample,
            sensor,
            camera_axis,
            points: cloud.len(),
            grid: cloud.grid(),
        })
    }

    /// Whether these points of the cloud are too few to tell what they are.
    pub fn is_too_small(&self, indices: &[u32]) -> bool {
        let speckle = self.camera_axis.map_or(0, |_| (self.points / 1000).min(MAX_SPECKLE));
        let cut_off = |Grid { width, height }| {
            let at_edge = |at: usize, of: usize| at.min(of - 1 - at) < of / 20;
            indices.iter().any(|&at| {
                at_edge(at as usize % width, width) || at_edge(at as usize / width, height)
            })
        };
        // A sliver at the edge of the image belongs to something that is out of view.
        indices.len() < LEAST_POINTS.max(speckle)
            || (indices.len() < SLIVER * speckle && self.grid.is_some_and(cut_off))
    }

    /// Up by custom: z for a lidar. A camera that looks along z has y down, and one along -z, y up.
    pub fn usual_up(&self) -> Point {
        match self.camera_axis {
            Some([_, _, z]) if z.abs() > 0.9 => [0.0, -z.signum(), 0.0],
            _ => [0.0, 0.0, 1.0],
        }
    }

    /// A length in the cloud's unit as a share of the spread, kept within what can be computed.
    pub fn relative(&self, length: f32) -> f32 {
        (length / self.spread).clamp(1e-6, 1e6)
    }
}

fn camera_axis(sample: &[Point], sensor: Point) -> Option<Point> {
    let rays: Vec<_> =
        sample.iter().step_by(8).filter_map(|&point| unit(sub(point, sensor))).collect();
    let axis = unit(centroid(rays.iter().copied())?)?;
    rays.iter().all(|&ray| dot(ray, axis) >= CAMERA_CONE).then_some(axis)
}

/// The point that most often follows itself.
fn commonest(points: &[Point]) -> Option<Point> {
    points.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

pub(super) fn median_distance(points: &[Point], from: Point) -> Option<f32> {
    quantile(points.iter().map(|&point| distance_squared(point, from)), 0.5).map(f32::sqrt)
}

/// The mean of all but the farthest points. Unlike the median on each axis, it turns with the scan.
pub(super) fn middle(points: &[Point]) -> Option<Point> {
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
