//! The experiments of Endres et al. (RSS 2009), as Markdown tables.
//!
//! `cargo bench --bench paper -- [SECTION]...` runs the sections named, or all of them.

mod methods;
mod sets;
mod sweeps;
mod words;

use objdisc_benches::{Result, run_sections};

fn main() -> Result<()> {
    run_sections(&[
        ("methods", methods::compare),
        ("unseen", methods::held_out),
        ("images", sweeps::images),
        ("rasters", sweeps::rasters),
        ("priors", sweeps::priors),
    ])
}
