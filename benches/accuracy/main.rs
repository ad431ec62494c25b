//! The accuracy of the classes on every evaluation set, as Markdown tables.
//!
//! `cargo bench --bench accuracy -- [SECTION]...` runs the sections named, or all of them.

mod labels;
mod objects;
mod recognition;
mod scans;
mod sets;
mod tuning;
mod views;

use objdisc_benches::{Result, Section, run_sections};

const SECTIONS: [Section; 11] = [
    ("objects", objects::defaults),
    ("methods", objects::methods),
    ("copies", objects::copies_and_rare_kinds),
    ("large", objects::large),
    ("tuning", tuning::leave_one_set_out),
    ("unseen", scans::cut_out),
    ("scans", scans::whole),
    ("novelty", recognition::novelty),
    ("learning", recognition::learning),
    ("views", views::defaults),
    ("labels", labels::run),
];

fn main() -> Result<()> {
    run_sections(&SECTIONS)
}
