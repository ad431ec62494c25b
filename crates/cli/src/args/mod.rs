//! The command line's grammar and help.

mod discovery;
mod map;
mod reading;
mod scene;
pub mod values;

use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

pub use discovery::{Apply, Discover, Learn, Name, Views};
pub use map::Map;
pub use reading::Reading;
pub use scene::{Scene, Up};

/// Discovers the kinds of object in 3D scans and RGB-D views, without labels.
#[derive(Parser)]
#[command(
    name = "objdisc",
    version,
    after_help = "\
Examples:
  objdisc demo
  objdisc map run.mcap --out found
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
        Self::from_arg_matches(&Self::grammar().get_matches()).unwrap_or_else(|error| error.exit())
    }

    pub fn grammar() -> clap::Command {
        // So that `--gap -1` is refused as a value, not as an unknown option.
        Self::command().mut_subcommands(|it| it.allow_negative_numbers(true))
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate room scans, discover their classes, and classify a new scan
    #[command(after_help = "Example:\n  objdisc demo --out demo")]
    Demo(Demo),
    /// Make a map with each object once, from a robot's recording or a sensor's frames
    #[command(after_help = "\
Examples:
  objdisc map run.mcap --out found
  objdisc map scans/ --poses poses.txt --out found
  objdisc map today.bag --model found/model.objdisc --out found")]
    Map(Map),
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
    Learn(Learn),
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
pub struct Segment {
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub scene: Scene,
    #[command(flatten)]
    pub reading: Reading,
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
pub struct Info {
    /// A point cloud, depth image or recording
    pub file: PathBuf,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct Files {
    /// Files, recordings, or folders to search
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// Folder for the results
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
}

const EXPERT: &str = "Expert settings (each length is otherwise derived from the data)";
