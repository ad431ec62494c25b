//! The options that say how scans are cut into objects.

use clap::Args;
use objdisc::Axis;

use super::{EXPERT, values};

#[derive(Args, Default)]
pub struct Scene {
    /// Which way is up: x, y, z, -x, -y or -z [default: for a whole scan, away from its ground; for
    /// cut-out objects, the model's, or none in discover]
    #[arg(long, value_name = "AXIS", allow_hyphen_values = true)]
    pub up: Option<Axis>,
    /// How far a point of the ground or a wall may lie from it, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub plane_tolerance: Option<f32>,
    /// The least distance between two objects, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub gap: Option<f32>,
}

impl Scene {
    /// The options that only cut scans into objects, and whether each was given.
    pub fn cutting(&self) -> [(&'static str, bool); 2] {
        [("--plane-tolerance", self.plane_tolerance.is_some()), ("--gap", self.gap.is_some())]
    }
}
