//! Discovery among objects that are already cut out.

use std::convert::identity;
use std::time::Instant;

use objdisc::scans::{Method, Object, Params, discover};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::Result;
use crate::corpus::{OBJECT_SETS, accuracies, joined, nmis, object_sets, objects_by, runs};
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
            set = joined(set, copy);
        }
        let start = Instant::now();
        let objects = discover(&set.clouds, &set.params(0))?.objects;
        let seconds = format!("{:.2}", start.elapsed().as_secs_f64());
        row(&objects.len().to_string(), [mean_cell([set.score(&objects)?.accuracy]), seconds]);
    }
    Ok(())
}
