//! Classes of cut-out objects: colour, copies, units and the user's labels.

mod cues;
mod labels;
mod repeats;

use std::f32::consts::TAU;

use objdisc::scans::{Object, Params, Scan};
use objdisc::{Axis, Cloud, eval};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The radius at the foot, the radius at the top and the height of each kind.
const KINDS: [[f32; 3]; 4] = [[0.1, 0.1, 2.0], [0.5, 0.0, 0.8], [0.6, 0.6, 0.3], [0.1, 0.9, 1.5]];

fn params() -> Params {
    Params { segmented: true, up: Some(Axis::Z), ..Params::default() }
}

/// Most of the way round a vessel whose sizes differ from its kind's by up to a fifth.
fn vessel(kind: usize, seed: u64) -> Cloud {
    let mut rng = ChaCha8Rng::seed_from_u64(seed * 10 + kind as u64);
    let [foot, top, height] = KINDS[kind].map(|size| size * rng.random_range(0.8..1.2));
    let arc = rng.random_range(0.6..1.0) * TAU;
    let point = |_| {
        let (up, angle): (f32, f32) = (rng.random(), rng.random_range(0.0..arc));
        let radius = foot + up * (top - foot);
        [3.0 + radius * angle.cos(), radius * angle.sin(), up * height]
    };
    (0..300).map(point).collect()
}

/// One vessel of each of these kinds for each seed, kind after kind.
fn vessels(kinds: &[usize], seeds: std::ops::Range<u64>) -> Vec<Cloud> {
    kinds.iter().flat_map(|&kind| seeds.clone().map(move |seed| vessel(kind, seed))).collect()
}

fn reduced(clouds: &[Cloud]) -> Vec<Scan> {
    clouds.iter().map(|cloud| Scan::new(cloud, &params()).unwrap()).collect()
}

/// The accuracy of objects whose true kinds come in runs of `each`.
fn accuracy(objects: &[Object], each: usize) -> f64 {
    let truth: Vec<_> = (0..objects.len()).map(|at| at / each).collect();
    let found: Vec<_> = objects.iter().map(|object| Some(object.class?.0)).collect();
    eval::agreement(&truth, &found).unwrap().accuracy
}
