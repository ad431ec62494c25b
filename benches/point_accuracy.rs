//! How well manifold clustering separates point sets: with the number of clusters given, without
//! it, and by the published growing alone.

use std::path::Path;

use objdisc::eval::{Agreement, agreement};
use objdisc::io::read_table;
use objdisc::manifold::{Branching, Params, cluster_table};
use objdisc_benches::table::{header, mean_cell, row};
use objdisc_benches::{Result, data_dir, run_sections};

fn main() -> Result<()> {
    run_sections(&[("crossing", || folder("crossing")), ("apart", || folder("apart"))])
}

fn folder(name: &str) -> Result<()> {
    let folder = data_dir().join("points").join(name);
    let mut sets = Vec::new();
    for entry in folder.read_dir().map_err(|error| format!("{}: {error}", folder.display()))? {
        sets.extend(
            entry?.file_name().to_string_lossy().strip_suffix(".labels.csv").map(String::from),
        );
    }
    sets.sort();
    header(&[
        "Set",
        "Clusters",
        "Accuracy, number given",
        "NMI, number not given",
        "Found",
        "NMI, published",
        "Found",
    ]);
    let mut results = Vec::new();
    for set in &sets {
        let [given, free, paper] = scores(&folder, set)?;
        let share = |value: f64| format!("{value:.3}");
        let counts = [&given, &free, &paper].map(|result| result.clusters.to_string());
        let [truth, found, grown] = counts;
        row(set, [truth, share(given.accuracy), share(free.nmi), found, share(paper.nmi), grown]);
        results.push([given.accuracy, free.nmi, paper.nmi]);
    }
    let [given, free, paper] =
        [0, 1, 2].map(|column| mean_cell(results.iter().map(|row| row[column])));
    row("mean", [String::new(), given, free, String::new(), paper, String::new()]);
    Ok(())
}

fn scores(folder: &Path, set: &str) -> Result<[Agreement; 3]> {
    let table = read_table(folder.join(format!("{set}.csv")))?;
    let labels = read_table(folder.join(format!("{set}.labels.csv")))?;
    let truth: Vec<i64> = labels.values.iter().map(|&label| label as i64).collect();
    let clusters = truth.iter().collect::<std::collections::BTreeSet<_>>().len();
    let score = |clusters, paper| -> Result<Agreement> {
        let found = cluster_table(
            &table.values,
            table.width,
            &Params { clusters, paper, ..Params::default() },
        )?;
        Ok(agreement(&truth, &Vec::from_iter(found.labels.into_iter().map(Some)))?)
    };
    Ok([score(Some(clusters), None)?, score(None, None)?, score(None, Some(Branching::PUBLISHED))?])
}
