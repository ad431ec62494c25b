//! Manifold clustering against Genie and HDBSCAN.

use objdisc::eval::agreement;
use objdisc::manifold::{Distance, Params, cluster};
use objdisc_benches::manifolds::{SURFACES, surfaces};
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::samples::{Sample, signatures};
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "manifold clustering, signatures", target: 4.0, run: of_signatures },
    Row { work: "manifold clustering, 3D points", target: 2.0, run: of_points },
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
