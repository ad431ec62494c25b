//! One function for each command. They read files, call the library and write results.

mod cluster;
mod demo;
mod info;
mod scans;
mod segment;
mod views;

use anyhow::Result;
use objdisc::{ClassId, Pipeline};

use crate::args::{Apply, Name};
use crate::terminal::say;

pub use cluster::cluster;
pub use demo::demo;
pub use info::info;
pub use scans::discover;
pub use segment::segment;
pub use views::discover as views;

/// What is done with a saved model.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Classify,
    Learn,
}

pub fn apply(args: &Apply, purpose: Use) -> Result<()> {
    match Pipeline::of_model(&args.model)? {
        Pipeline::Scans => scans::apply(args, purpose),
        Pipeline::Views => views::apply(args, purpose),
    }
}

pub fn name(Name { model: path, class, name }: &Name) -> Result<()> {
    match Pipeline::of_model(path)? {
        Pipeline::Scans => {
            let mut model = objdisc::scans::Model::load(path)?;
            model.catalogue_mut().set_name(ClassId(*class), name)?;
            model.save(path)?;
        }
        Pipeline::Views => {
            let mut model = objdisc::views::Model::load(path)?;
            model.catalogue_mut().set_name(ClassId(*class), name)?;
            model.save(path)?;
        }
    }
    say(format_args!("Class {class} of {} is now called \"{name}\".", path.display()));
    Ok(())
}
