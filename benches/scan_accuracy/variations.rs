//! Discovery on random variations of the sets, which guards against fitting them.

use std::convert::identity;

use objdisc::Cloud;
use objdisc::eval::Agreement;
use objdisc::scans::Params;
use objdisc_benches::LabeledScans;
use objdisc_benches::table::{header, least_cell, mean_cell, row};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::corpus::{OBJECT_SETS, accuracies, joined, object_sets, run, runs};
use crate::{Result, SEEDS};

type Variation = fn(&LabeledScans, &mut ChaCha8Rng) -> LabeledScans;

const VARIATIONS: [(&str, Variation); 8] = [
    ("30% to 100% of each class", |set, rng| rebalanced(set, 0.3, rng)),
    ("5% to 100% of each class", |set, rng| rebalanced(set, 0.05, rng)),
    ("a random choice of classes", some_classes),
    ("a quarter of the objects", |set, rng| set.filter(|_, _| rng.random_bool(0.25))),
    ("20% to 100% of each object's points", thinned),
    ("2% of stray points", with_strays),
    ("each object three times, thinned", |set, rng| {
        (0..2).fold(thinned(set, rng), |all, _| joined(all, thinned(set, rng)))
    }),
    ("a class of five giants", with_giants),
];

/// Accuracy on random variations of the sets, four for each seed.
pub fn accuracy() -> Result<()> {
    header(&[&["Variation"], &OBJECT_SETS[..]].concat());
    let sets = object_sets()?;
    vary(&sets, identity, |run| run.accuracy)?;
    let no_up =
        |set| Ok(mean_cell(accuracies(&runs(set, |params| Params { up: None, ..params })?)));
    row("up not given", sets.iter().map(no_up).collect::<Result<Vec<_>>>()?);
    Ok(())
}

/// NMI on the same variations, with the number of classes chosen from the data.
pub fn count() -> Result<()> {
    header(&[&["Variation"], &OBJECT_SETS[..]].concat());
    vary(&object_sets()?, |params| Params { classes: None, ..params }, |run| run.nmi)
}

/// A row for each variation, with the mean score and the worst.
fn vary(
    sets: &[LabeledScans],
    change: fn(Params) -> Params,
    score: fn(Agreement) -> f64,
) -> Result<()> {
    for (name, variation) in VARIATIONS {
        let cell = |set| {
            let trial = |trial| {
                let set = variation(set, &mut ChaCha8Rng::seed_from_u64(trial));
                run(&set, &change(set.params(trial))).map(score)
            };
            let scores = (0..4 * SEEDS.end).map(trial).collect::<Result<Vec<_>>>()?;
            Ok(format!("{} ({})", mean_cell(scores.clone()), least_cell(scores)))
        };
        row(name, sets.iter().map(cell).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

/// Adds five objects of one class at a thousand times their size, as a file in another unit does.
fn with_giants(set: &LabeledScans, rng: &mut ChaCha8Rng) -> LabeledScans {
    let (labels, mut left) = (set.labels(), 5_u32);
    let chosen = labels[rng.random_range(0..labels.len())];
    let mut giants = set.filter(|_, label| {
        label == chosen && left.checked_sub(1).inspect(|&fewer| left = fewer).is_some()
    });
    for (cloud, truth) in giants.clouds.iter_mut().zip(&mut giants.truth) {
        let points = cloud.points().iter().map(|point| point.map(|value| 1000.0 * value));
        *cloud = Cloud::from(points.collect::<Vec<_>>());
        truth[0].label = "giant".to_owned();
    }
    joined(set.clone(), giants)
}

fn rebalanced(set: &LabeledScans, least: f64, rng: &mut ChaCha8Rng) -> LabeledScans {
    let labels = set.labels();
    let shares: Vec<f64> = labels.iter().map(|_| rng.random_range(least..1.0)).collect();
    set.filter(|_, label| rng.random_bool(shares[labels.partition_point(|&other| other < label)]))
}

fn some_classes(set: &LabeledScans, rng: &mut ChaCha8Rng) -> LabeledScans {
    let labels = set.labels();
    let count = rng.random_range(2..labels.len());
    let kept: Vec<&str> = labels.sample(rng, count).copied().collect();
    set.filter(|_, label| kept.contains(&label))
}

fn thinned(set: &LabeledScans, rng: &mut ChaCha8Rng) -> LabeledScans {
    let thin = |cloud: &Cloud| {
        let share = rng.random_range(0.2..1.0);
        Cloud::from(cloud.positions().filter(|_| rng.random_bool(share)).collect::<Vec<_>>())
    };
    LabeledScans { clouds: set.clouds.iter().map(thin).collect(), truth: set.truth.clone(), ..*set }
}

/// Throws some points off the surface, by up to half the distance to another of the object's.
fn with_strays(set: &LabeledScans, rng: &mut ChaCha8Rng) -> LabeledScans {
    let spoil = |cloud: &Cloud| {
        let mut points = cloud.points().to_vec();
        for point in &mut points {
            if let Some(&other) = cloud.points().choose(rng).filter(|_| rng.random_bool(0.02)) {
                let reach = objdisc::geometry::vector::distance_squared(*point, other).sqrt();
                *point = point.map(|value| value + reach * rng.random_range(-0.5..0.5));
            }
        }
        Cloud::from(points)
    };
    LabeledScans {
        clouds: set.clouds.iter().map(spoil).collect(),
        truth: set.truth.clone(),
        ..*set
    }
}
