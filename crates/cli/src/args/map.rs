//! The options of `map`.

use std::path::PathBuf;

use clap::Args;

use super::discovery::Labels;
use super::{Files, Reading, Scene, values};

#[derive(Args)]
#[command(mut_arg("inputs", |it| it.help("A recording, or one sensor's frames in order: files, or folders to search")))]
#[command(mut_arg("up", |it| it.help(
    "Which way is up in the map's frame: roughly, as x, y, z, -x, -y or -z, or exactly, as X,Y,Z \
     [default: found once, from the ground]"
)))]
pub struct Map {
    #[command(flatten)]
    pub files: Files,
    /// A line for each frame, sensor to map: KITTI's 12 numbers or TUM's 8 [default: the
    /// recording's own, or else the sensor stands still]
    #[arg(long, value_name = "FILE", conflicts_with = "frame")]
    pub poses: Option<PathBuf>,
    /// A saved map to go on with, or a model whose classes to start from
    #[arg(long, value_name = "MODEL")]
    pub model: Option<PathBuf>,
    /// Number of classes, at most 256 [default: chosen from the data]
    #[arg(long, value_name = "K", value_parser = values::count)]
    pub classes: Option<usize>,
    #[command(flatten)]
    pub labels: Labels,
    /// Also write each frame's cloud, with the field `instance`
    #[arg(long)]
    pub clouds: bool,
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub reading: Reading,
}
