//! A posed cloud, and its points in the tracker's coordinates.

use objdisc_geometry::nalgebra::{Isometry3, Point3};
use objdisc_geometry::vector::{add, centroid, dot};
use objdisc_geometry::{Cloud, Point, is_finite, quantile, spread_sample};

use crate::Error;
use crate::bounds::{self, Bounds, distance};

/// How far two readings of one surface may differ, as a share of their distance from the sensor.
/// It covers noise, beam spacing and a degree of error in the pose.
const TOLERANCE: f32 = 0.02;
/// Points from which the frame's typical range is read.
const SAMPLE: usize = 256;
/// A sensor that is this many times farther from the points than they are from each other did not
/// take them: the cloud is in map coordinates.
const REMOTE: f32 = 20.0;
/// Coordinates beyond this are no readings, and their squares would overflow.
pub(crate) const FARTHEST: f32 = 1e12;

/// One reading of a sensor.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// The points. The sensor is at the cloud's viewpoint, or else at zero.
    pub cloud: &'a Cloud,
    /// Takes the cloud's coordinates to the map's.
    pub pose: Isometry3<f64>,
    /// In seconds, from any start.
    pub time: f64,
}

impl Frame<'_> {
    /// Where the sensor is in the map.
    pub fn sensor(&self) -> [f64; 3] {
        let position = self.cloud.viewpoint().map_or([0.0; 3], |viewpoint| viewpoint.position);
        (self.pose * Point3::from(position)).into()
    }

    /// A place in the map near the frame's points.
    pub(crate) fn anchor(&self) -> [f64; 3] {
        (self.pose * Point3::from(self.cloud.origin())).into()
    }

    pub(crate) fn check<'s>(&self, segments: impl Iterator<Item = &'s [u32]>) -> Result<(), Error> {
        if !self.time.is_finite() {
            return Err(Error::Time(self.time));
        }
        let points = self.cloud.len();
        match segments.filter_map(|segment| segment.iter().copied().max()).max() {
            Some(index) if index as usize >= points => Err(Error::Index { index, points }),
            _ => Ok(()),
        }
    }
}

/// A frame in the tracker's coordinates, which are the map's less an origin.
pub(crate) struct Placed<'a> {
    pub cloud: &'a Cloud,
    /// The cloud's own, which are not yet placed.
    pub points: &'a [Point],
    pub time: f64,
    /// The middle of the points if the sensor's place is not known.
    pub sensor: Point,
    pub sensor_is_known: bool,
    /// Holds nearly all the points.
    pub bounds: Bounds,
    rotation: [Point; 3],
    translation: Point,
    typical_range: f32,
}

impl<'a> Placed<'a> {
    pub fn new(frame: &Frame<'a>, origin: [f64; 3]) -> Result<Self, Error> {
        let local = |at: [f64; 3]| [0, 1, 2].map(|axis| (at[axis] - origin[axis]) as f32);
        let matrix = frame.pose.rotation.to_rotation_matrix().cast::<f32>();
        let mut placed = Self {
            cloud: frame.cloud,
            points: frame.cloud.points(),
            time: frame.time,
            sensor: local(frame.sensor()),
            sensor_is_known: true,
            bounds: bounds::around([]),
            rotation: [0, 1, 2].map(|row| [0, 1, 2].map(|column| matrix[(row, column)])),
            translation: local(frame.anchor()),
            typical_range: 0.0,
        };
        if !(placed.rotation.iter().all(is_finite) && is_sane(&placed.translation)) {
            return Err(Error::Pose);
        }
        placed.measure();
        Ok(placed)
    }

    fn measure(&mut self) {
        let sample = spread_sample(self.points, SAMPLE);
        let mut sample: Vec<_> = sample.into_iter().filter_map(|index| self.point(index)).collect();
        // Some drivers put missing returns at the sensor.
        sample.retain(|&point| point != self.sensor);
        let median_from = |from| quantile(sample.iter().map(|&point| distance(point, from)), 0.5);
        let middle = centroid(sample.iter().copied()).unwrap_or_default();
        let spread = median_from(middle).unwrap_or(0.0);
        let remote = median_from(self.sensor).is_some_and(|range| range > REMOTE * spread);
        if !is_sane(&self.sensor) || (remote && self.cloud.viewpoint().is_none()) {
            (self.sensor, self.sensor_is_known) = (middle, false);
        }
        self.typical_range = median_from(self.sensor).unwrap_or(0.0);
        let sampled = bounds::around(sample.into_iter().chain([self.sensor]));
        self.bounds = bounds::grown(&sampled, self.typical_range);
    }

    /// `None` for a missing return.
    #[inline]
    pub fn point(&self, index: u32) -> Option<Point> {
        Some(self.place(self.points[index as usize])).filter(is_sane)
    }

    #[inline]
    pub fn place(&self, point: Point) -> Point {
        add(self.rotation.map(|row| dot(row, point)), self.translation)
    }

    pub fn range(&self, point: Point) -> f32 {
        distance(point, self.sensor)
    }

    /// How far a surface at `point` may lie from where another frame put it.
    pub fn tolerance(&self, point: Point) -> f32 {
        (TOLERANCE * self.range(point).max(self.typical_range)).max(1e-12)
    }
}

#[inline]
pub(crate) fn is_sane(&[x, y, z]: &Point) -> bool {
    (x.abs() < FARTHEST) & (y.abs() < FARTHEST) & (z.abs() < FARTHEST)
}
