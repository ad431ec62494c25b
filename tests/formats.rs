//! Ordinary files from other projects' tests, against what independent readers found in them.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use objdisc::geometry::{Cloud, Intrinsics};
use objdisc::io::{
    DepthCamera, ReadOptions, find_clouds, find_views, read_records, read_view, read_with,
};
use objdisc_tests::shared_data;

type Row<'a> = HashMap<&'a str, &'a str>;

fn options(folder: &Path, row: &Row) -> ReadOptions {
    let quirk = row["quirk"];
    let color = quirk.split_once("colour from ").and_then(|(_, rest)| rest.split(';').next());
    let camera = DepthCamera {
        intrinsics: Intrinsics { fx: 525.0, fy: 525.0, cx: 319.5, cy: 239.5 },
        units_per_metre: if quirk.contains("5000 units") { 5000.0 } else { 1000.0 },
        color: color.map(|name| folder.join(name)),
    };
    ReadOptions { camera: Some(camera), ..ReadOptions::default() }
}

fn check(cloud: &Cloud, row: &Row) {
    let name = row["path"];
    let expected = |column: &str| row[column].parse::<f64>().unwrap();
    let positions: Vec<_> = cloud.positions().collect();
    let finite: Vec<_> =
        (0..cloud.len()).filter(|&at| positions[at].iter().all(|v| v.is_finite())).collect();
    assert_eq!(cloud.len() as f64, expected("total_points"), "{name}");
    assert_eq!(finite.len() as f64, expected("finite_points"), "{name}");
    assert_eq!(cloud.colors().is_some(), row["has_colour"] == "1", "{name}");
    if finite.is_empty() {
        return;
    }
    let mean = |value: &dyn Fn(usize) -> f64| {
        finite.iter().map(|&at| value(at)).sum::<f64>() / finite.len() as f64
    };
    for (axis, column) in ["centroid_x", "centroid_y", "centroid_z"].into_iter().enumerate() {
        let (found, expected) = (mean(&|at| positions[at][axis]), expected(column));
        assert!((found - expected).abs() <= 1e-6 * expected.abs().max(0.1), "{name}: {found}");
    }
    for (channel, column) in ["mean_r", "mean_g", "mean_b"].into_iter().enumerate() {
        if let Some(colors) = cloud.colors() {
            let found = mean(&|at| f64::from(colors[at][channel]));
            assert!((found - expected(column)).abs() <= 0.01, "{name}: {column} is {found}");
        }
    }
}

#[test]
fn every_file_matches_an_independent_reader() {
    let Some(folder) = shared_data("formats") else { return };
    let records = read_records(folder.join("expected.tsv")).unwrap();
    assert!(records.len() > 1);
    for record in &records[1..] {
        let row: Row = records[0].iter().zip(record).map(|(k, v)| (&k[..], &v[..])).collect();
        check(&read_with(folder.join(row["path"]), &options(&folder, &row)).unwrap().cloud, &row);
    }
}

/// The files that each `<set>.labels.csv` in a folder lists.
fn labelled(folder: &Path) -> BTreeSet<PathBuf> {
    let mut files = BTreeSet::new();
    for entry in folder.read_dir().unwrap() {
        let table = entry.unwrap().path();
        if let Some(set) = table.to_str().unwrap().strip_suffix(".labels.csv") {
            let records = read_records(&table).unwrap();
            files.extend(records[1..].iter().map(|record| Path::new(set).join(&record[0])));
        }
    }
    files
}

#[test]
fn a_search_finds_the_labelled_files_and_not_the_labels() {
    let (Some(objects), Some(views)) = (shared_data("objects"), shared_data("views")) else {
        return;
    };
    let found = find_clouds(std::slice::from_ref(&objects), None).unwrap();
    assert_eq!(BTreeSet::from_iter(found), labelled(&objects));
    let found = find_views(std::slice::from_ref(&views), None).unwrap();
    assert_eq!(BTreeSet::from_iter(found), labelled(&views));
    let view = read_view(labelled(&views).last().unwrap()).unwrap();
    assert!(view.colors().is_some() && view.depth().is_some() && view.mask().is_some());
}
