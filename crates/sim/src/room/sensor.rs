use objdisc_geometry::{Cloud, Grid, Point, Viewpoint};
use rayon::prelude::*;

use super::layout::Room;
use crate::random::Random;
use crate::shape::Ray;
use crate::{Error, Vector};

/// The share of beams that polished metal mirrors away.
const METAL_LOSS: f64 = 0.6;
/// A beam that meets a surface at a smaller cosine than this (87 degrees) does not come back.
const GRAZING: f64 = 0.05;

/// A laser that measures range over a grid of pan and tilt angles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sensor {
    /// Degrees between the beams of a row. Default 0.3.
    pub pan_step: f32,
    /// Degrees between rows. Default 0.3; a spinning lidar's rings are 0.4 to 2 apart.
    pub tilt_step: f32,
    /// The horizontal field of view in degrees, from 10 to 360. Default 150.
    pub pan_range: f32,
    /// The lowest row, in degrees above the horizon. Default -50.
    pub tilt_min: f32,
    /// The highest row, in degrees above the horizon. Default 35.
    pub tilt_max: f32,
    /// Metres above the floor. Default 1.
    pub height: f32,
    /// The standard deviation of a range, in metres. Default 0.005.
    pub noise: f32,
    /// The share of beams lost at random, besides those lost on metal and at grazing angles.
    /// Default 0.01.
    pub dropout: f32,
}

impl Default for Sensor {
    fn default() -> Self {
        Self {
            pan_step: 0.3,
            tilt_step: 0.3,
            pan_range: 150.0,
            tilt_min: -50.0,
            tilt_max: 35.0,
            height: 1.0,
            noise: 0.005,
            dropout: 0.01,
        }
    }
}

impl Sensor {
    /// Passes a sensor that may take this many scans in one call.
    pub(super) fn check(&self, scans: usize) -> Result<(), Error> {
        Error::check_range("pan_step", self.pan_step, 0.001..=10.0)?;
        Error::check_range("tilt_step", self.tilt_step, 0.001..=10.0)?;
        Error::check_range("pan_range", self.pan_range, 10.0..=360.0)?;
        Error::check_range("tilt_min", self.tilt_min, -90.0..=90.0)?;
        Error::check_range("tilt_max", self.tilt_max, self.tilt_min..=90.0)?;
        Error::check_range("height", self.height, 0.05..=10.0)?;
        Error::check_range("noise", self.noise, 0.0..=0.2)?;
        Error::check_range("dropout", self.dropout, 0.0..=1.0)?;
        let Grid { width, height } = self.grid();
        Error::check_rays(width as f64 * height as f64 * scans as f64)
    }

    /// How far away the floor comes into view.
    pub(super) fn nearest_floor(&self) -> f64 {
        f64::from(self.height) / f64::from(-self.tilt_min).to_radians().tan()
    }

    fn grid(&self) -> Grid {
        let width = (self.pan_range / self.pan_step).round() as usize;
        Grid { width, height: ((self.tilt_max - self.tilt_min) / self.tilt_step) as usize + 1 }
    }

    /// The points from top left to bottom right, and the object of each.
    pub(super) fn scan(&self, room: &Room, seed: u64) -> Result<(Cloud, Vec<Option<u32>>), Error> {
        let grid @ Grid { width, height } = self.grid();
        let sweep = |first: f32, step: f32, index: usize| {
            (f64::from(first) - f64::from(step) * index as f64).to_radians().sin_cos()
        };
        let leftmost = (self.pan_range - self.pan_step) / 2.0;
        let pans: Vec<_> =
            (0..width).map(|column| sweep(leftmost, self.pan_step, column)).collect();
        let origin = Vector::z() * f64::from(self.height);

        let mut points = vec![[f32::NAN; 3]; width * height];
        let mut object_of = vec![None; width * height];
        let rows = points.par_chunks_mut(width).zip(object_of.par_chunks_mut(width));
        rows.enumerate().for_each(|(row, (points, object_of))| {
            let mut random = Random::new(seed, row);
            let (rise, level) = sweep(self.tilt_max, self.tilt_step, row);
            for (column, (left, ahead)) in pans.iter().enumerate() {
                let ray = Ray { origin, direction: Vector::new(level * ahead, level * left, rise) };
                if let Some(echo) = self.measure(room, &ray, &mut random) {
                    (points[column], object_of[column]) = echo;
                }
            }
        });
        let cloud = Cloud::from(points).with_viewpoint(Viewpoint::at(origin.into()));
        Ok((cloud.with_grid(grid)?, object_of))
    }

    fn measure(&self, room: &Room, ray: &Ray, random: &mut Random) -> Option<(Point, Option<u32>)> {
        let (hit, object) = room.cast(ray)?;
        let lost = -hit.normal.dot(&ray.direction) < GRAZING
            || random.chance(self.dropout.into())
            || (hit.metal && random.chance(METAL_LOSS));
        let range = hit.distance + random.normal(self.noise.into());
        (!lost).then(|| (ray.at(range).cast().into(), object))
    }
}
