//! The options that say how files are read.

use std::path::PathBuf;

use clap::Args;
use objdisc::geometry::Intrinsics;

use super::values;

const READING: &str = "Files that do not describe themselves";
const RECORDINGS: &str = "Recordings (.bag, .mcap, .db3, or a ROS 2 bag's folder)";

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
    /// The topic of the clouds or depth images [default: the only one]
    #[arg(long, value_name = "NAME", help_heading = RECORDINGS)]
    pub topic: Option<String>,
    /// The TF frame of the results [default: for map, the root of the tree; otherwise the sensor's]
    #[arg(long, value_name = "NAME", help_heading = RECORDINGS)]
    pub frame: Option<String>,
}
