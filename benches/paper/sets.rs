//! Simulated corpora of the paper's sizes, and the real sets of cut-out objects.

use objdisc::sim::{CorpusParams, RoomScan, scan_corpus};
use objdisc::{Axis, Cloud};
use objdisc_benches::{LabeledScans, Result, TrueObject, data_dir};

#[derive(Clone, Copy)]
pub enum Set {
    Simulated(&'static str, fn() -> CorpusParams),
    Real(&'static str, Axis),
}

pub const CORPUS_A: Set = Set::Simulated("simulated A", CorpusParams::paper_a);
pub const CORPUS_B: Set = Set::Simulated("simulated B", CorpusParams::paper_b);

const REAL: [Set; 3] = [
    Set::Real("sydney", Axis::NegZ),
    Set::Real("dales", Axis::Z),
    Set::Real("tableware", Axis::NegY),
];

/// Both simulated corpora, and the real sets if they are there.
pub fn available() -> Vec<Set> {
    let folder = data_dir().join("objects");
    let has_real = folder.is_dir();
    if !has_real {
        eprintln!("skipped the real sets: there is no {}", folder.display());
    }
    [CORPUS_A, CORPUS_B].into_iter().chain(REAL.into_iter().filter(|_| has_real)).collect()
}

impl Set {
    pub fn name(self) -> &'static str {
        let (Self::Simulated(name, _) | Self::Real(name, _)) = self;
        name
    }

    /// One cloud for each true object. Each seed simulates other objects.
    pub fn cut_out(self, seed: u64) -> Result<LabeledScans> {
        let params = match self {
            Self::Real(name, up) => {
                return LabeledScans::objects(&data_dir().join("objects").join(name), 1, up);
            }
            Self::Simulated(_, params) => CorpusParams { seed, ..params() },
        };
        let whole = |cloud: &Cloud| (0..cloud.len() as u32).collect();
        let scans = scan_corpus(&params)?;
        let objects = scans.iter().flat_map(RoomScan::cut_out).map(|object| {
            let truth =
                TrueObject { label: object.kind.to_string(), indices: whole(&object.cloud) };
            (object.cloud, vec![truth])
        });
        let (clouds, truth) = objects.unzip();
        Ok(LabeledScans { clouds, truth, up: Axis::Z, segmented: true })
    }

    /// The same objects in their rooms, if the set has rooms.
    pub fn whole(self, seed: u64) -> Option<Result<LabeledScans>> {
        let Self::Simulated(_, params) = self else { return None };
        Some(LabeledScans::rooms(&CorpusParams { seed, ..params() }))
    }
}
