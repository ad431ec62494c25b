//! What a model makes of objects that it was not trained on.

use objdisc::eval::Confusion;
use objdisc::scans::{Model, Object, Params, Scan, discover};
use objdisc::{ClassId, UNWATCHED};
use objdisc_benches::LabeledScans;

use crate::corpus::{OBJECT_SETS, object_sets, run};
use crate::{Result, SEEDS};
use objdisc_benches::table::{header, least_cell, mean_cell, row};

/// Trains on half of a set and classifies the other half, then with each class left out in turn.
pub fn novelty() -> Result<()> {
    header(&["Set", "Training half", "Other half", "Left-out class unknown", "Others unknown"]);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?) {
        let mut columns = [const { Vec::new() }; 4];
        for seed in SEEDS {
            let [train, test] = set.deal(seed);
            let found = discover(&train.clouds, &train.params(seed))?;
            columns[0].push(train.score(&found.objects)?.accuracy);
            columns[1].push(test.score(&classify(&found.model, &test)?)?.accuracy);
            for absent in set.labels() {
                let train = train.filter(|_, label| label != absent);
                let model = discover(&train.clouds, &train.params(seed))?.model;
                columns[2].push(unknown(&model, &set.filter(|_, label| label == absent))?);
                columns[3].push(unknown(&model, &test.filter(|_, label| label != absent))?);
            }
        }
        row(name, columns.map(mean_cell));
    }
    Ok(())
}

/// How often the nearest class of a held-out object is right, by the confidence given to it.
pub fn confidence() -> Result<()> {
    const BANDS: [f32; 5] = [0.0, 0.5, 0.7, 0.9, 0.99];
    header(&["Set", "Under 0.5", "From 0.5", "From 0.7", "From 0.9", "From 0.99"]);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?) {
        let mut bands = [const { Vec::new() }; BANDS.len()];
        for seed in SEEDS {
            let [train, test] = set.deal(seed);
            let model = discover(&train.clouds, &train.params(seed))?.model;
            let (mut labels, mut found) = (Vec::new(), Vec::new());
            for (object, truth) in classify(&model, &test)?.iter().zip(&test.truth) {
                labels.push(&truth[0].label);
                found.push(model.catalogue().recognize(&object.descriptor)?);
            }
            let nearest: Vec<_> = found.iter().map(|each| Some(each.nearest.0)).collect();
            let confusion = Confusion::new(&labels, &nearest)?;
            for (label, each) in labels.iter().zip(found) {
                let column =
                    confusion.matching()[confusion.labels().partition_point(|l| l < label)];
                let right = column.is_some_and(|at| confusion.clusters()[at] == each.nearest.0);
                bands[BANDS.partition_point(|&least| least <= each.confidence) - 1].push(right);
            }
        }
        let cell =
            |band: Vec<bool>| format!("{:.2} of {}", share(band.iter().copied()), band.len());
        row(name, bands.map(cell));
    }
    Ok(())
}

/// Feeds a set in five batches, with each class in turn absent from the first two.
pub fn learning() -> Result<()> {
    header(&["Set", "At once", "In batches", "Worst", "Newcomer has a class", "Classes kept"]);
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?) {
        let [mut at_once, mut batched, mut welcomed, mut kept] = [const { Vec::new() }; 4];
        for seed in SEEDS {
            at_once.push(run(&set, &set.params(seed))?.accuracy);
            for late in set.labels() {
                let others = set.filter(|_, label| label != late).deal::<5>(seed);
                let newcomers = set.filter(|_, label| label == late).deal::<3>(seed);
                let first = discover(&others[0].clouds, &others[0].params(seed))?;
                let mut model = first.model.clone();
                model.learn(&others[1].clouds)?;
                for (others, newcomers) in others[2..].iter().zip(&newcomers) {
                    model.learn(&[&others.clouds[..], &newcomers.clouds[..]].concat())?;
                }
                let objects = classify(&model, &set)?;
                batched.push(set.score(&objects)?.accuracy);
                let late_classes = (set.matches(&objects).into_iter())
                    .filter_map(|(label, object)| (label == late).then_some(object?.class));
                let first_new = Some(ClassId(first.model.catalogue().classes()));
                welcomed.push(f64::from(share(late_classes.map(|class| class >= first_new)) > 0.5));
                let again = classify(&model, &others[0])?;
                kept.push(share(again.iter().zip(&first.objects).map(|(a, b)| a.class == b.class)));
            }
        }
        let scores = [mean_cell(at_once), mean_cell(batched.clone()), least_cell(batched)];
        row(name, scores.into_iter().chain([welcomed, kept].map(mean_cell)));
    }
    Ok(())
}

fn classify(model: &Model, set: &LabeledScans) -> Result<Vec<Object>> {
    let params: &Params = model.params();
    let scans = set.clouds.iter().map(|cloud| Ok(Scan::new(cloud, params)?));
    Ok(model.classify_scans(&scans.collect::<Result<Vec<_>>>()?, UNWATCHED)?)
}

fn unknown(model: &Model, set: &LabeledScans) -> Result<f64> {
    Ok(share(classify(model, set)?.iter().map(|object| object.class.is_none())))
}

fn share(answers: impl Iterator<Item = bool>) -> f64 {
    objdisc_benches::table::mean(answers.map(f64::from))
}
