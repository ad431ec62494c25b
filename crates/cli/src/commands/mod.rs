//! One function for each command. They read files, call the library and write results.

mod cluster;
mod demo;
mod info;
mod map;
mod name;
mod scan_run;
mod scans;
mod segment;
mod views;

use std::path::PathBuf;

use anyhow::Result;
use objdisc::{Pipeline, io};

use crate::args::Apply;
use crate::inputs::{self, NothingFound};
use crate::output::lock;
use crate::terminal::note;

pub use cluster::cluster;
pub use demo::demo;
pub use info::info;
pub use map::map;
pub use name::name;
pub use scans::discover;
pub use segment::segment;
pub use views::discover as views;

/// What is done with a saved model.
#[derive(Clone, Copy, PartialEq)]
pub enum Use<'a> {
    Classify,
    /// With these tables of labels.
    Learn(&'a [PathBuf]),
}

impl<'a> Use<'a> {
    fn labels(self) -> &'a [PathBuf] {
        if let Self::Learn(tables) = self { tables } else { &[] }
    }
}

pub fn apply(args: &Apply, purpose: Use) -> Result<()> {
    // The model may lie among the results, and must not change between being read and replaced.
    lock::hold(&args.files.out)?;
    let pipeline = inputs::pipeline_of(&args.model)?;
    let applied = match pipeline {
        Pipeline::Scans => scans::apply(args, purpose),
        Pipeline::Views => views::apply(args, purpose),
    };
    // Input that cannot be found or read may be meant for the other pipeline.
    applied.map_err(|error| match error.is::<NothingFound>() || error.is::<io::Error>() {
        true => error.context(format!("with {}, a model of {pipeline}", args.model.display())),
        false => error,
    })
}

/// Names those of some options that were given, though they do nothing in this `case`.
fn note_idle(options: &[(&str, bool)], case: &str) {
    for (option, _) in options.iter().filter(|(_, given)| *given) {
        note(format_args!("{option} has no effect {case}."));
    }
}
