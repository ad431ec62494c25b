//! The options that say how files are read.

use std::path::PathBuf;

use clap::Args;
use objdisc::geometry::Intrinsics;

use super::values;

const READING: &str = "Files that do not describe themselves";

#[derive(Args, Default)]
pub struct Reading {
    /// The camera of a depth image, in pixels
    #[arg(long, value_name = "FX,FY,CX,CY", value_parser = values::intrinsics)]
    #[arg(requires = "depth_scale", help_heading = READING)]
    pub intrinsics: Option<Intrinsics>,
    /// What one metre is in a depth image: 1000 for millimetres
    #[arg(long, value_name = "UNITS_PER_METRE", value_parser = values::positive)]
    #[arg(requires = "intrinsics", help_heading = READING)]
    pub depth_scale: Option<f32>,
    /// The colour image that goes with a depth image, or a folder with one of the same stem for each
    #[arg(long, value_name = "FILE|DIR", requires = "intrinsics", help_heading = READING)]
    pub color: Option<PathBuf>,
    /// Floats for each point of a .bin file [default: 5 for .pcd.bin, otherwise 4]
    #[arg(long, value_name = "N", value_parser = values::floats, help_heading = READING)]
    pub floats_per_point: Option<usize>,
}
