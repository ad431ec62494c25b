//! The command line's grammar and help.

mod values;

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use objdisc::geometry::Intrinsics;
use objdisc::{Axis, scans, views};

/// Discovers the kinds of object in 3D scans and RGB-D views, without labels.
#[derive(Parser)]
#[command(
    name = "objdisc",
    version,
    after_help = "\
Examples:
  objdisc demo
  objdisc discover scans/ --out found
  objdisc classify found/model.objdisc new.pcd --out seen
  objdisc help discover"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Seed of every random choice; one seed gives one result
    #[arg(long, global = true, value_name = "N", default_value_t = 0, display_order = 100)]
    pub seed: u64,
    /// Number of threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 101)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

impl Cli {
    /// Ends the program after bad usage or a call for help.
    pub fn from_command_line() -> Self {
        // So that `--gap -1` is refused as a value, not as an unknown option.
        let grammar = Self::command().mut_subcommands(|it| it.allow_negative_numbers(true));
        Self::from_arg_matches(&grammar.get_matches()).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate room scans, discover their classes, and classify a new scan
    #[command(after_help = "Example:\n  objdisc demo --out demo")]
    Demo(Demo),
    /// Discover classes of object in point clouds, and save a model of them
    #[command(after_help = "\
Examples:
  objdisc discover scans/ --out found
  objdisc discover objects/ --segmented --up z --classes 5 --truth labels.csv --out found")]
    Discover(Discover),
    /// Recognise the objects in new scans or views
    #[command(after_help = "Example:\n  objdisc classify found/model.objdisc new.pcd --out seen")]
    Classify(Apply),
    /// Recognise the objects in new scans or views, and save a model that has learnt from them
    #[command(after_help = "Example:\n  objdisc learn found/model.objdisc today/ --out found")]
    Learn(Apply),
    /// Cut scans into objects, without classes
    #[command(after_help = "Example:\n  objdisc segment street.laz --up z --out cut")]
    Segment(Segment),
    /// Discover objects in images or RGB-D views, and save a model of them
    #[command(after_help = "Example:\n  objdisc views photos/ --classes 20 --out found")]
    Views(Views),
    /// Cluster the rows of a numeric table, and print the class of each
    #[command(after_help = "Example:\n  objdisc cluster points.csv --classes 3 > classes.csv")]
    Cluster(Cluster),
    /// Give a class of a model a name
    #[command(after_help = "Example:\n  objdisc name found/model.objdisc 2 chair")]
    Name(Name),
    /// Describe a point cloud
    #[command(after_help = "\
Examples:
  objdisc info scan.pcd --json
  objdisc info depth.png --intrinsics 525,525,319.5,239.5 --depth-scale 1000")]
    Info(Info),
}

#[derive(Args)]
pub struct Demo {
    /// Folder for the simulated scans and the results
    #[arg(long, value_name = "DIR", default_value = "objdisc-demo")]
    pub out: PathBuf,
}

#[derive(Args)]
pub struct Discover {
    #[command(flatten)]
    pub files: Files,
    /// Number of classes, at most 256 [default: chosen from the data]
    #[arg(long, value_name = "K", value_parser = values::count)]
    pub classes: Option<usize>,
    /// Each file is one object, already cut out
    #[arg(long)]
    pub segmented: bool,
    /// How objects are grouped
    #[arg(long, default_value = "lda", value_parser = values::scan_method())]
    pub method: scans::Method,
    /// Use the method as Endres et al. published it
    #[arg(long, requires = "classes")]
    pub paper: bool,
    /// Table of `file`, `label` and, for whole scans, `segment`, to score the result against
    #[arg(long, value_name = "CSV")]
    pub truth: Option<PathBuf>,
    #[command(flatten)]
    pub scene: Scene,
    /// Size of a typical object, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub scale: Option<f32>,
    /// Support distance of the spin images, in the cloud's unit
    #[arg(long, value_name = "LENGTH", value_parser = values::positive, help_heading = EXPERT)]
    pub support: Option<f32>,
    /// Prior on an object's topics [default: 0.1]
    #[arg(long, value_parser = values::positive, help_heading = EXPERT)]
    pub alpha: Option<f32>,
    /// Prior on a topic's words [default: 0.1]
    #[arg(long, value_parser = values::positive, help_heading = EXPERT)]
    pub beta: Option<f32>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Apply {
    /// A model saved by discover, views or learn
    pub model: PathBuf,
    #[command(flatten)]
    pub files: Files,
    /// Each file is one object, already cut out
    #[arg(long)]
    pub segmented: bool,
    /// Table of `file`, `label` and, for whole scans, `segment`, to score the result against
    #[arg(long, value_name = "CSV")]
    pub truth: Option<PathBuf>,
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Segment {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Views {
    #[command(flatten)]
    pub files: Files,
    /// Number of classes [default: chosen from the data]
    #[arg(long, value_name = "K", value_parser = values::count)]
    pub classes: Option<usize>,
    /// How views are grouped
    #[arg(long, default_value = "manifold", value_parser = values::view_method())]
    pub method: views::Method,
    /// Distance between signatures [default: l2, or cemd with --paper]
    #[arg(long, value_parser = values::distance())]
    pub distance: Option<views::Distance>,
    /// Use the method as Erai published it, which finds its own number of clusters
    #[arg(long, conflicts_with = "classes")]
    pub paper: bool,
    /// Table of `file` and `label`, to score the result against
    #[arg(long, value_name = "CSV")]
    pub truth: Option<PathBuf>,
}

#[derive(Args)]
pub struct Cluster {
    /// Text table with one item a row
    pub table: PathBuf,
    /// Number of classes [default: chosen from the data]
    #[arg(long, value_name = "K", value_parser = values::count)]
    pub classes: Option<usize>,
    /// Use the method as Erai published it, which finds its own number of clusters
    #[arg(long, conflicts_with = "classes")]
    pub paper: bool,
}

#[derive(Args)]
pub struct Name {
    /// The model, which is changed in place
    pub model: PathBuf,
    /// The number of the class
    pub class: usize,
    /// Its name; "" takes the name away
    #[arg(value_parser = values::class_name)]
    pub name: String,
}

#[derive(Args)]
pub struct Info {
    /// A point cloud or depth image
    pub file: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Files {
    /// Files, or folders to search
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Folder for the results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

const EXPERT: &str = "Expert settings (each length is otherwise derived from the data)";
const READING: &str = "Files that do not describe themselves";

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
    /// The colour image that goes with a depth image
    #[arg(long, value_name = "FILE", requires = "intrinsics", help_heading = READING)]
    pub color: Option<PathBuf>,
    /// Floats for each point of a .bin file [default: 5 for .pcd.bin, otherwise 4]
    #[arg(long, value_name = "N", value_parser = values::floats, help_heading = READING)]
    pub floats_per_point: Option<usize>,
}
