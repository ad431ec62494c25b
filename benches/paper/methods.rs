//! The published method and the default, each through the public pipeline.

use objdisc::UNWATCHED;
use objdisc::scans::{Method, Params, Scan, discover, discover_scans};
use objdisc_benches::table::{header, least_cell, mean_cell, row};
use objdisc_benches::{LabeledScans, Result};

use crate::sets;

const SEEDS: std::ops::Range<u64> = 0..3;

/// Table I: LDA against hierarchical clustering.
pub fn compare() -> Result<()> {
    header(&["Data", "Paper's hierarchy", "Paper's LDA", "Worst seed", "Default", "Worst seed"]);
    let report = |name: &str, runs: Vec<[f64; 3]>| {
        let [hierarchy, lda, default] = [0, 1, 2].map(|at| runs.iter().map(move |run| run[at]));
        let cells = [mean_cell(hierarchy), mean_cell(lda.clone()), least_cell(lda)];
        row(name, cells.into_iter().chain([mean_cell(default.clone()), least_cell(default)]));
    };
    for set in sets::available() {
        let runs = SEEDS.map(|seed| three_methods(&set.cut_out(seed)?, seed));
        report(&format!("{}, cut out", set.name()), runs.collect::<Result<_>>()?);
        let runs = SEEDS
            .filter_map(|seed| Some(set.whole(seed)?.and_then(|data| three_methods(&data, seed))));
        let runs = runs.collect::<Result<Vec<_>>>()?;
        if !runs.is_empty() {
            report(&format!("{}, whole scans", set.name()), runs);
        }
    }
    Ok(())
}

/// The accuracy of the paper's hierarchy, of its LDA, and of the default.
fn three_methods(data: &LabeledScans, seed: u64) -> Result<[f64; 3]> {
    let paper = Params { paper: true, ..data.params(seed) };
    let scans = reduce(data, &paper)?;
    let published = |method| -> Result<f64> {
        let found = discover_scans(&scans, &Params { method, ..paper }, UNWATCHED)?;
        Ok(data.score(&found.objects)?.accuracy)
    };
    let default = data.score(&discover(&data.clouds, &data.params(seed))?.objects)?.accuracy;
    Ok([published(Method::Hierarchy)?, published(Method::Lda)?, default])
}

/// Classifies objects that discovery never saw, with the topics fixed.
pub fn held_out() -> Result<()> {
    header(&["Data", "Paper's LDA, seen", "Unseen", "Default, seen", "Unseen"]);
    for set in sets::available() {
        let mut columns = [const { Vec::new() }; 4];
        for seed in SEEDS {
            let [seen, unseen] = match set {
                sets::Set::Simulated(..) => [set.cut_out(seed)?, set.cut_out(seed + SEEDS.end)?],
                sets::Set::Real(..) => set.cut_out(seed)?.deal(seed),
            };
            let scores = [true, false].map(|paper| {
                seen_and_unseen(&seen, &unseen, Params { paper, ..seen.params(seed) })
            });
            let scores = scores.into_iter().collect::<Result<Vec<_>>>()?.concat();
            columns.iter_mut().zip(scores).for_each(|(column, score)| column.push(score));
        }
        row(set.name(), columns.map(mean_cell));
    }
    Ok(())
}

/// The unseen objects are scored under the pairing of classes with labels that the seen ones gave.
fn seen_and_unseen(seen: &LabeledScans, unseen: &LabeledScans, params: Params) -> Result<[f64; 2]> {
    let found = discover(&seen.clouds, &params)?;
    let table = objdisc::eval::Confusion::new(&labels(seen), &classes(&found.objects))?;
    let paired = |label: &str| {
        let row = table.labels().iter().position(|&known| known == label)?;
        Some(table.clusters()[table.matching()[row]?])
    };
    let answers = classes(&found.model.classify_scans(&reduce(unseen, &params)?, UNWATCHED)?);
    let pairs = labels(unseen).into_iter().zip(answers);
    let right = pairs.filter(|&(label, class)| class.is_some() && class == paired(label)).count();
    Ok([table.agreement().accuracy, right as f64 / unseen.clouds.len() as f64])
}

pub fn labels(cut_out: &LabeledScans) -> Vec<&str> {
    cut_out.truth.iter().flatten().map(|object| object.label.as_str()).collect()
}

fn classes(objects: &[objdisc::scans::Object]) -> Vec<Option<usize>> {
    objects.iter().map(|object| Some(object.class?.0)).collect()
}

fn reduce(data: &LabeledScans, params: &Params) -> Result<Vec<Scan>> {
    data.clouds.iter().map(|cloud| Ok(Scan::new(cloud, params)?)).collect()
}
