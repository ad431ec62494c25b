//! What the benchmarks of speed and accuracy share.

mod labeled_scans;

pub use labeled_scans::{LabeledScans, TrueObject};
pub mod views;

use std::path::{Path, PathBuf};

/// The evaluation data: `$OBJDISC_DATA`, or else `../shared/data` beside the checkout.
pub fn data_dir() -> PathBuf {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data");
    std::env::var_os("OBJDISC_DATA").map_or_else(beside, PathBuf::from)
}
