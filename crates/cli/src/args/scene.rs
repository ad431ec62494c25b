//! The options that say how scans are cut into objects.

use std::ops::RangeInclusive;

use clap::Args;
use objdisc::geometry::{self, Point, vector};
use objdisc::{Axis, Cloud};

use super::{EXPERT, values};

#[derive(Args, Clone, Default)]
pub struct Scene {
    /// Which way is up: roughly, as x, y, z, -x, -y or -z, or exactly, as X,Y,Z from an IMU
    /// [default: found in each whole scan; for cut-out objects, the model's, or none in discover]
    #[arg(long, value_name = "AXIS|X,Y,Z", allow_hyphen_values = true, value_parser = up)]
    pub up: Option<Up>,
    /// Only points at these distances from the sensor count, in the cloud's unit
    #[arg(long, value_name = "MIN,MAX", value_parser = range)]
    pub range: Option<RangeInclusive<f32>>,
    /// How far a point of the ground or a wall may lie from it, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub plane_tolerance: Option<f32>,
    /// The least distance between two objects, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub gap: Option<f32>,
}

#[derive(Clone, Copy)]
pub enum Up {
    Axis(Axis),
    Direction(Point),
}

impl Scene {
    /// Up, if it was given as an axis. A direction goes with each cloud instead.
    pub fn axis(&self) -> Option<Axis> {
        match self.up? {
            Up::Axis(axis) => Some(axis),
            Up::Direction(_) => None,
        }
    }

    /// Tells a cloud what the options know of its sensor.
    pub fn annotate(&self, mut cloud: Cloud) -> Result<Cloud, geometry::Error> {
        if let Some(Up::Direction(up)) = self.up {
            cloud = cloud.with_up(up)?;
        }
        match &self.range {
            Some(range) => cloud.with_range(range.clone()),
            None => Ok(cloud),
        }
    }

    /// The options that only cut scans into objects, and whether each was given.
    pub fn cutting(&self) -> [(&'static str, bool); 3] {
        [
            ("--range", self.range.is_some()),
            ("--plane-tolerance", self.plane_tolerance.is_some()),
            ("--gap", self.gap.is_some()),
        ]
    }
}

fn numbers<const N: usize>(text: &str) -> Option<[f32; N]> {
    let parsed = text.split(',').map(|part| part.trim().parse().ok());
    parsed.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn up(text: &str) -> Result<Up, &'static str> {
    let direction = || numbers(text).and_then(vector::unit).map(Up::Direction);
    text.parse().ok().map(Up::Axis).or_else(direction).ok_or(
        "it is not an axis (x, y, z, -x, -y or -z), nor three finite numbers that are not all zero",
    )
}

fn range(text: &str) -> Result<RangeInclusive<f32>, &'static str> {
    let ordered = numbers(text).filter(|&[least, most]| 0.0 <= least && least < most);
    let [least, most] = ordered.ok_or("it must be two distances from zero up, the lesser first")?;
    Ok(least..=most)
}
