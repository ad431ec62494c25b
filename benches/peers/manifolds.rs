//! Manifold clustering against Genie and HDBSCAN.

use objdisc::eval::agreement;
use objdisc::manifold::{Distance, Params, cluster};
use objdisc_benches::manifolds::{SURFACES, surfaces};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::samples::{Sample, signatures};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "manifold clustering, signatures", run: of_signatures },
    Row { work: "manifold clustering, 3D points that lie apart", run: of_points },
    Row { work: "manifold clustering, 3D blobs that touch", run: of_blobs },
];

/// HDBSCAN is quadratic, and far behind Genie long before this many items.
const HDBSCAN_ITEMS: usize = 10_000;

/// Different methods give different clusters, so this much NMI counts as the same work.
const LEAST_NMI: f64 = 0.5;

fn of_signatures(peers: &mut Peers) -> Result<Vec<Race>> {
    let mut all = Vec::new();
    for (sample, objects) in signatures()?.iter().zip([10, 20, 40]) {
        all.extend(races(peers, sample, Distance::L1, objects)?);
    }
    Ok(all)
}

fn of_points(peers: &mut Peers) -> Result<Vec<Race>> {
    let mut all = Vec::new();
    for count in [10_000, 100_000, 1_000_000] {
        all.extend(races(
            peers,
            &Sample::new("surfaces", surfaces(count), 3),
            Distance::L2,
            SURFACES,
        )?);
    }
    Ok(all)
}

/// These need the mixture of patches, which those that lie apart do not.
fn of_blobs(peers: &mut Peers) -> Result<Vec<Race>> {
    let mut all = Vec::new();
    for count in [10_000, 100_000] {
        all.extend(races(peers, &Sample::new("blobs", blobs(count), 3), Distance::L2, SURFACES)?);
    }
    Ok(all)
}

/// Points in a row of blobs that lie five standard deviations apart.
fn blobs(count: usize) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut bell = || (0..3).map(|_| rng.random_range(-1.0..1.0)).sum::<f32>();
    (0..count).flat_map(|at| [5.0 * (at % SURFACES) as f32 + bell(), bell(), bell()]).collect()
}

fn races(
    peers: &mut Peers,
    sample: &Sample,
    distance: Distance,
    clusters: usize,
) -> Result<Vec<Race>> {
    let params = Params { clusters: Some(clusters), distance, ..Params::default() };
    let ours = time(|| cluster(&sample.values, sample.width, &params))?;
    let metric = if distance == Distance::L1 { "manhattan" } else { "euclidean" };
    let input = json!({ "rows": sample.json(), "metric": metric, "clusters": clusters });
    let race = |(peer, function)| {
        let theirs = peers.call::<Vec<Option<usize>>>(function, &input)?;
        let nmi = agreement(&ours.value.labels, &theirs.value)?.nmi;
        let agreement = check(nmi >= LEAST_NMI, format!("NMI {nmi:.2} between the two"))?;
        Ok(Race {
            input: sample.name.clone(),
            peer,
            ours: ours.seconds,
            theirs: theirs.seconds,
            agreement,
        })
    };
    let entrants = if sample.rows().len() <= HDBSCAN_ITEMS { 2 } else { 1 };
    [("Genie", "manifolds.genie"), ("HDBSCAN", "manifolds.hdbscan")]
        .into_iter()
        .take(entrants)
        .map(race)
        .collect()
}
