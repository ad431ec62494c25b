//! Discovery among objects that are already cut out.

use std::convert::identity;

use objdisc::Cloud;
use objdisc::scans::{Method, Params};
use objdisc_benches::LabeledScans;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::corpus::{OBJECT_SETS, accuracies, nmis, object_sets, objects_by, run, runs};
use crate::{Result, SEEDS};
use objdisc_benches::table::{header, least_cell, mean_cell, row};

pub fn defaults() -> Result<()> {
    header(&["Set", "Classes", "Accuracy", "Worst seed", "NMI"]);
    let categories = ("tableware by category", objects_by("tableware", 2)?);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?).chain([categories]) {
        let runs = runs(&set, identity)?;
        let scores =
            [mean_cell(accuracies(&runs)), least_cell(accuracies(&runs)), mean_cell(nmis(&runs))];
        row(name, [set.labels().len().to_string()].into_iter().chain(scores));
    }
    Ok(())
}

pub fn count() -> Result<()> {
    header(&["Set", "True classes", "Chosen, by seed", "NMI when given", "NMI when chosen"]);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?) {
        let given = runs(&set, identity)?;
        let chosen = runs(&set, |params| Params { classes: None, ..params })?;
        let counts: Vec<_> = chosen.iter().map(|run| run.clusters.to_string()).collect();
        let truth = set.labels().len().to_string();
        row(name, [truth, counts.join(", "), mean_cell(nmis(&given)), mean_cell(nmis(&chosen))]);
    }
    Ok(())
}

pub fn methods() -> Result<()> {
    header(&[&["Method"], &OBJECT_SETS[..]].concat());
    let sets = object_sets()?;
    for (name, method, paper) in [
        ("default", Method::Lda, false),
        ("hierarchy", Method::Hierarchy, false),
        ("manifold", Method::Manifold, false),
        ("published LDA", Method::Lda, true),
        ("published hierarchy", Method::Hierarchy, true),
    ] {
        let cell = |set| {
            Ok(mean_cell(accuracies(&runs(set, |params| Params { method, paper, ..params })?)))
        };
        row(name, sets.iter().map(cell).collect::<Result<Vec<_>>>()?);
    }
    Ok(())
}

type Variation = fn(&LabeledScans, &mut ChaCha8Rng) -> LabeledScans;

/// Random variations of the sets, four for each seed.
pub fn variations() -> Result<()> {
    header(&[&["Variation: mean (worst of 20)"], &OBJECT_SETS[..]].concat());
    let sets = object_sets()?;
    let variations: [(&str, Variation); 5] = [
        ("30% to 100% of each class", rebalanced),
        ("a random choice of classes", some_classes),
        ("a quarter of the objects", |set, rng| set.filter(|_, _| rng.random_bool(0.25))),
        ("20% to 100% of each object's points", thinned),
        ("2% of stray points", with_strays),
    ];
    for (name, vary) in variations {
        let cell = |set| {
            let trial = |trial| {
                let set = vary(set, &mut ChaCha8Rng::seed_from_u64(trial));
                run(&set, &set.params(trial))
            };
            let runs = (0..4 * SEEDS.end).map(trial).collect::<Result<Vec<_>>>()?;
            Ok(format!("{} ({})", mean_cell(accuracies(&runs)), least_cell(accuracies(&runs))))
        };
        row(name, sets.iter().map(cell).collect::<Result<Vec<_>>>()?);
    }
    let no_up =
        |set| Ok(mean_cell(accuracies(&runs(set, |params| Params { up: None, ..params })?)));
    row("up not given", sets.iter().map(no_up).collect::<Result<Vec<_>>>()?);
    Ok(())
}

fn rebalanced(set: &LabeledScans, rng: &mut ChaCha8Rng) -> LabeledScans {
    let labels = set.labels();
    let shares: Vec<f64> = labels.iter().map(|_| rng.random_range(0.3..1.0)).collect();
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
