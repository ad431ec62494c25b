//! The Earth Mover's Distance between signatures, against POT. One distance takes one thread on
//! both sides.

use objdisc::manifold::{Cemd, emd};
use serde_json::json;

use crate::race::{Race, Result, Row, Timed, check, time};
use crate::samples::{Sample, signatures};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "exact EMD, one thread", run: exact },
    Row { work: "greedy CEMD against an exact solver, one thread", run: greedy },
];

const PAIRS: usize = 30;

/// Pairs of signatures from all over a set, and the ground cost fitted to it.
struct Problem<'a> {
    sample: &'a Sample,
    cemd: Cemd,
    cost: Vec<f64>,
    pairs: Vec<[&'a [f32]; 2]>,
    /// The same pairs with unit mass, as POT needs them.
    unit_pairs: Vec<[Vec<f64>; 2]>,
}

impl<'a> Problem<'a> {
    fn new(sample: &'a Sample) -> Result<Self> {
        let cemd = Cemd::fit(&sample.values, sample.width)?;
        let rows: Vec<_> = sample.rows().step_by(sample.rows().len() / (2 * PAIRS)).collect();
        let pairs: Vec<_> = (0..PAIRS).map(|pair| [rows[pair], rows[pair + PAIRS]]).collect();
        let unit = |row: &[f32]| {
            let mass: f64 = row.iter().copied().map(f64::from).sum();
            row.iter().map(|&value| f64::from(value) / mass).collect()
        };
        let unit_pairs = pairs.iter().map(|pair| pair.map(unit)).collect();
        Ok(Self {
            sample,
            cost: cemd.ground_cost().into_iter().map(f64::from).collect(),
            cemd,
            pairs,
            unit_pairs,
        })
    }

    /// `compare` checks our distances against POT's.
    fn race(
        &self,
        peers: &mut Peers,
        ours: Timed<Vec<f64>>,
        compare: fn(&[(f64, f64)]) -> Result<String>,
    ) -> Result<Race> {
        let theirs = peers.call::<Vec<f64>>(
            "pot_stages.exact",
            &json!({ "pairs": self.unit_pairs, "cost": self.cost }),
        )?;
        Ok(Race {
            input: format!("a pair of {}", self.sample.name),
            peer: "POT",
            ours: ours.seconds / PAIRS as f64,
            theirs: theirs.seconds / PAIRS as f64,
            agreement: compare(&Vec::from_iter(ours.value.into_iter().zip(theirs.value)))?,
        })
    }
}

fn exact(peers: &mut Peers) -> Result<Vec<Race>> {
    let race = |sample| {
        let problem = Problem::new(sample)?;
        let ours =
            time(|| problem.unit_pairs.iter().map(|[a, b]| emd(a, b, &problem.cost)).collect())?;
        problem.race(peers, ours, |pairs| {
            let worst =
                pairs.iter().map(|(ours, theirs)| (ours - theirs).abs()).fold(0.0, f64::max);
            check(worst < 1e-9, format!("all within {worst:.0e}"))
        })
    };
    signatures()?.iter().map(race).collect()
}

fn greedy(peers: &mut Peers) -> Result<Vec<Race>> {
    let race = |sample| {
        let problem = Problem::new(sample)?;
        let ours = time(|| {
            problem.pairs.iter().map(|[a, b]| problem.cemd.greedy(a, b).map(f64::from)).collect()
        })?;
        problem.race(peers, ours, |pairs| {
            let excess =
                pairs.iter().map(|(ours, theirs)| ours / theirs - 1.0).sum::<f64>() / PAIRS as f64;
            let never_below = pairs.iter().all(|(ours, theirs)| ours >= theirs);
            check(
                never_below && excess < 0.06,
                format!("{:.1}% above exact on average", 100.0 * excess),
            )
        })
    };
    signatures()?.iter().map(race).collect()
}
