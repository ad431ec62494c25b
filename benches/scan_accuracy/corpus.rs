//! The data sets, and discovery on them.

use objdisc::eval::Agreement;
use objdisc::scans::{Params, discover};
use objdisc::{Axis, sim};
use objdisc_benches::{LabeledScans, data_dir};

use crate::{Result, SEEDS};

pub const OBJECT_SETS: [&str; 3] = ["sydney", "dales", "tableware"];

/// One of [`OBJECT_SETS`], labelled by a column of its table.
pub fn objects_by(name: &str, column: usize) -> Result<LabeledScans> {
    let up = match name {
        "sydney" => Axis::NegZ,
        "tableware" => Axis::NegY,
        _ => Axis::Z,
    };
    LabeledScans::objects(&data_dir().join("objects").join(name), column, up)
}

pub fn object_sets() -> Result<Vec<LabeledScans>> {
    OBJECT_SETS.iter().map(|name| objects_by(name, 1)).collect()
}

pub fn streets() -> Result<LabeledScans> {
    LabeledScans::scans(&data_dir().join("scans/streets"), Axis::NegZ)
}

/// 82 objects of 5 classes in whole room scans. Each seed has its own rooms.
pub fn rooms(sensor: sim::Sensor, seed: u64) -> Result<LabeledScans> {
    LabeledScans::rooms(&sim::CorpusParams { sensor, seed, ..sim::CorpusParams::paper_b() })
}

pub fn run(set: &LabeledScans, params: &Params) -> Result<Agreement> {
    set.score(&discover(&set.clouds, params)?.objects)
}

/// Discovery with each seed, after a `change` to the default settings.
pub fn runs(set: &LabeledScans, change: impl Fn(Params) -> Params) -> Result<Vec<Agreement>> {
    SEEDS.map(|seed| run(set, &change(set.params(seed)))).collect()
}

pub fn accuracies(runs: &[Agreement]) -> impl Iterator<Item = f64> {
    runs.iter().map(|run| run.accuracy)
}

pub fn nmis(runs: &[Agreement]) -> impl Iterator<Item = f64> {
    runs.iter().map(|run| run.nmi)
}

pub fn joined(mut set: LabeledScans, more: LabeledScans) -> LabeledScans {
    set.clouds.extend(more.clouds);
    set.truth.extend(more.truth);
    set
}
