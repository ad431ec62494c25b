//! Dendrograms against SciPy and fastcluster, and k-means against scikit-learn.

use objdisc::{hierarchy, kmeans};
use serde_json::json;

use crate::race::{Race, Result, Row, check, time};
use crate::samples::{Sample, signatures, some_spin_images};
use crate::scenes::SCENES;
use crate::worker::Peers;

pub const ROWS: &[Row] = &[
    Row { work: "histograms to dendrogram", run: dendrograms },
    Row { work: "k-means", run: k_means },
];

/// The peer's runs of k-means. objdisc makes no fewer, and more if it needs them for the same
/// inertia.
const RESTARTS: usize = 3;

/// Inertias count as the same within this share, which is about how much runs differ.
const TOLERANCE: f64 = 0.01;

fn dendrograms(peers: &mut Peers) -> Result<Vec<Race>> {
    let images = some_spin_images()?;
    let images = Sample::new(
        "spin images",
        images.rows().take(5_000).flatten().copied().collect(),
        images.width,
    );
    let race = |sample: &Sample| {
        let ours = time(|| {
            hierarchy::cluster(&sample.values, sample.width, &hierarchy::Params::default())
        })?;
        let theirs = peers.call::<Vec<f32>>(
            "grouping.average_linkage",
            &json!({ "histograms": sample.json() }),
        )?;
        let gaps = ours
            .value
            .merges()
            .iter()
            .zip(&theirs.value)
            .map(|(merge, height)| (merge.height - height).abs());
        let worst = gaps.fold(0.0, f32::max);
        let agree = worst < 1e-4 && ours.value.merges().len() == theirs.value.len();
        Ok(Race {
            input: sample.name.clone(),
            peer: "SciPy + fastcluster",
            ours: ours.seconds,
            theirs: theirs.seconds,
            agreement: check(agree, format!("heights within {worst:.0e}"))?,
        })
    };
    [&images, &signatures()?[0], &signatures()?[2]].into_iter().map(race).collect()
}

fn k_means(peers: &mut Peers) -> Result<Vec<Race>> {
    let points = Sample::new(SCENES[2].name, SCENES[2].points()?.into_flattened(), 3);
    let race = |(sample, clusters): (&Sample, usize)| {
        let arguments =
            json!({ "rows": sample.json(), "clusters": clusters, "restarts": RESTARTS });
        let theirs = peers.call::<f64>("grouping.k_means", &arguments)?;
        let fit = |restarts| {
            kmeans::fit(
                &sample.values,
                sample.width,
                &kmeans::Params { clusters, restarts, ..kmeans::Params::default() },
            )
        };
        let reaches = |fit: &kmeans::Fit| fit.inertia <= theirs.value * (1.0 + TOLERANCE);
        let enough = |&restarts: &usize| fit(restarts).is_ok_and(|fit| reaches(&fit));
        let restarts = (RESTARTS..4 * RESTARTS).find(enough).unwrap_or(RESTARTS);
        let ours = time(|| fit(restarts))?;
        let ratio = ours.value.inertia / theirs.value;
        Ok(Race {
            input: format!("{}, {clusters} clusters", sample.name),
            peer: "scikit-learn",
            ours: ours.seconds,
            theirs: theirs.seconds,
            agreement: check(
                reaches(&ours.value),
                format!("inertia {ratio:.3} of theirs, in {restarts} runs against {RESTARTS}"),
            )?,
        })
    };
    [(&some_spin_images()?, 300), (&signatures()?[2], 40), (&points, 20)]
        .into_iter()
        .map(race)
        .collect()
}
