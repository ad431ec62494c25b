//! Discovery among objects that are already cut out.

use std::convert::identity;
use std::time::Instant;

use objdisc::Cloud;
use objdisc::scans::{Method, Object, Params, discover};
use objdisc_benches::LabeledScans;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::corpus::{OBJECT_SETS, accuracies, nmis, object_sets, objects_by, run, runs};
use crate::{Result, SEEDS};
use objdisc_benches::table::{header, least_cell, mean_cell, row};

pub fn defaults() -> Result<()> {
    header(&["Set", "Classes", "Accuracy", "Worst seed", "NMI", "Heaviest topic is the class"]);
    let categories = ("tableware by category", objects_by("tableware", 2)?);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?).chain([categories]) {
        let runs = runs(&set, identity)?;
        let scores =
            [mean_cell(accuracies(&runs)), least_cell(accuracies(&runs)), mean_cell(nmis(&runs))];
        let objects = discover(&set.clouds, &set.params(0))?.objects;
        let agreeing = objects.iter().map(|Object { class, mixture, .. }| {
            f64::from(
                class.is_some_and(|class| mixture.iter().all(|&share| share <= mixture[class.0])),
            )
        });
        let classes = set.labels().len().to_string();
        row(name, [classes].into_iter().chain(scores).chain([mean_cell(agreeing)]));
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

/// Many copies of the first set, each with its own noise of 2 cm on every point.
pub fn large() -> Result<()> {
    header(&["Objects", "Accuracy", "Seconds"]);
    let once = objects_by(OBJECT_SETS[0], 1)?;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for copies in [5, 50] {
        let mut set = once.filter(|_, _| false);
        for _ in 0..copies {
            let copy =
                once.moved(|point| point.map(|value| value + rng.random_range(-0.02..0.02)))?;
            set.clouds.extend(copy.clouds);
            set.truth.extend(copy.truth);
        }
        let start = Instant::now();
        let objects = discover(&set.clouds, &set.params(0))?.objects;
        let seconds = format!("{:.2}", start.elapsed().as_secs_f64());
        row(&objects.len().to_string(), [mean_cell([set.score(&objects)?.accuracy]), seconds]);
    }
    Ok(())
}

type Variation = fn(&LabeledScans, &mut ChaCha8Rng) -> LabeledScans;

/// Random variations of the sets, four for each seed.
pub fn variations() -> Result<()> {
    header(&[&["Variation: mean (worst of 20)"], &OBJECT_SETS[..]].concat());
    let sets = object_sets()?;
    let variations: [(&str, Variation); 6] = [
        ("30% to 100% of each class", |set, rng| rebalanced(set, 0.3, rng)),
        ("5% to 100% of each class", |set, rng| rebalanced(set, 0.05, rng)),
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
