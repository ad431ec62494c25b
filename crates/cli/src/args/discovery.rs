//! The options of the commands that make or use a model.

use std::path::PathBuf;

use clap::Args;
use objdisc::{scans, views};

use super::{EXPERT, Files, Reading, Scene, values};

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
    /// What decides the classes; with --paper, the default is lda
    #[arg(long, default_value = "rank", value_parser = values::scan_method())]
    pub method: scans::Method,
    /// Use the method as Endres et al. published it
    #[arg(long, requires = "classes", conflicts_with = "labels")]
    pub paper: bool,
    #[command(flatten)]
    pub labels: Labels,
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
    /// LDA's prior on an object's topics [default: 0.1]
    #[arg(long, value_parser = values::positive, help_heading = EXPERT)]
    pub alpha: Option<f32>,
    /// LDA's prior on a topic's words [default: 0.1]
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
pub struct Learn {
    #[command(flatten)]
    pub apply: Apply,
    #[command(flatten)]
    pub labels: Labels,
}

#[derive(Args)]
pub struct Labels {
    /// Your names for any few objects, such as a filled-in questions.csv; the others follow them.
    /// May be given several times
    #[arg(long, value_name = "CSV")]
    pub labels: Vec<PathBuf>,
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
    #[command(flatten)]
    pub labels: Labels,
    /// Table of `file` and `label`, to score the result against
    #[arg(long, value_name = "CSV")]
    pub truth: Option<PathBuf>,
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
