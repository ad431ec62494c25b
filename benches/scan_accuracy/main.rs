//! The accuracy of the scan pipeline, as Markdown tables.
//!
//! `cargo bench --bench scan_accuracy -- [SECTION]...` runs the sections named, or all of them.

mod ablation;
mod corpus;
mod cut_out;
mod recognition;
mod variations;
mod whole;

use objdisc_benches::{Result, Section, run_sections};

/// Each figure is the mean over these seeds.
const SEEDS: std::ops::Range<u64> = 0..5;

const SECTIONS: [Section; 13] = [
    ("objects", cut_out::defaults),
    ("count", cut_out::count),
    ("methods", cut_out::methods),
    ("variations", variations::accuracy),
    ("varied-count", variations::count),
    ("large", cut_out::large),
    ("rooms", whole::rooms),
    ("streets", whole::streets),
    ("moved", whole::moved),
    ("novelty", recognition::novelty),
    ("confidence", recognition::confidence),
    ("learning", recognition::learning),
    ("ablation", ablation::run),
];

fn main() -> Result<()> {
    run_sections(&SECTIONS)
}
