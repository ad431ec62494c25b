//! What the benchmarks of speed and accuracy share.

pub mod corpus;
pub mod damage;
pub mod found;
mod labeled_scans;
pub mod manifolds;
pub mod marked;
pub mod table;
pub mod views;

use std::path::{Path, PathBuf};
use std::process::Command;

pub use labeled_scans::{LabeledScans, TrueObject};

/// The evaluation data: `$OBJDISC_DATA`, or else `../shared/data` beside the checkout.
pub fn data_dir() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    std::env::var_os("OBJDISC_DATA").map_or_else(beside, PathBuf::from)
}

/// A benchmark's outcome.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// A part of a benchmark, and its name.
pub type Section = (&'static str, fn() -> Result<()>);

/// Runs the sections that the command line names, or all of them.
pub fn run_sections(sections: &[Section]) -> Result<()> {
    let names: Vec<_> = sections.iter().map(|&(name, _)| name).collect();
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("there is no section '{unknown}': use {}", names.join(", ")).into());
    }
    for (name, run) in sections {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n## {name}\n");
            run()?;
        }
    }
    Ok(())
}

/// Builds the `objdisc` command and returns its path, given a bench's `CARGO_TARGET_TMPDIR`.
pub fn build_command_line(scratch: &str) -> Result<PathBuf> {
    let build = ["build", "--quiet", "--release", "--workspace", "--bin", "objdisc"];
    if !Command::new(env!("CARGO")).args(build).status()?.success() {
        return Err("cannot build the command line".into());
    }
    Ok(Path::new(scratch).with_file_name("release").join("objdisc"))
}
