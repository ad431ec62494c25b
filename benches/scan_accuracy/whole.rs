//! Discovery from whole scans, where an object that segmentation misses counts as wrong.

use objdisc::scans::{Params, discover};
use objdisc::sim::{CorpusParams, Sensor};
use objdisc_benches::LabeledScans;

use crate::corpus::{self, OBJECT_SETS, accuracies, object_sets, runs};
use crate::{Result, SEEDS};
use objdisc_benches::table::{header, least_cell, mean, mean_cell, row};

const COLUMNS: [&str; 6] =
    ["Scans", "Accuracy", "Worst seed", "Objects found", "Other segments", "Classes if chosen"];

pub fn rooms() -> Result<()> {
    header(&COLUMNS);
    let usual = Sensor::default();
    for (name, sensor) in [
        ("default sensor", usual),
        ("rings 1° apart", Sensor { tilt_step: 1.0, ..usual }),
        ("beams 0.6° apart", Sensor { pan_step: 0.6, tilt_step: 0.6, ..usual }),
        ("2 cm of noise", Sensor { noise: 0.02, ..usual }),
        ("sensor at 0.5 m", Sensor { height: 0.5, ..usual }),
        ("sensor at 1.7 m", Sensor { height: 1.7, ..usual }),
    ] {
        report(name, |seed| corpus::rooms(sensor, seed))?;
    }
    report("31 objects of 2 classes", |seed| {
        LabeledScans::rooms(&CorpusParams { seed, ..CorpusParams::paper_a() })
    })
}

pub fn streets() -> Result<()> {
    header(&COLUMNS);
    let streets = corpus::streets()?;
    report("streets", |_| Ok(streets.clone()))
}

fn report(name: &str, scans: impl Fn(u64) -> Result<LabeledScans>) -> Result<()> {
    let (mut scores, mut recalls, mut extras, mut counts) = (vec![], vec![], vec![], vec![]);
    for seed in SEEDS {
        let set = scans(seed)?;
        let objects = discover(&set.clouds, &set.params(seed))?.objects;
        scores.push(set.score(&objects)?.accuracy);
        let matches = set.matches(&objects);
        let found =
            matches.iter().filter_map(|(_, object)| object.and_then(|each| each.class)).count();
        recalls.push(found as f64 / matches.len() as f64);
        extras.push((objects.iter().filter_map(|object| object.class).count() - found) as f64);
        let chosen = discover(&set.clouds, &Params { classes: None, ..set.params(seed) })?;
        counts.push(chosen.model.catalogue().classes().to_string());
    }
    let extras = format!("{:.1}", mean(extras));
    row(
        name,
        [
            mean_cell(scores.clone()),
            least_cell(scores),
            mean_cell(recalls),
            extras,
            counts.join(", "),
        ],
    );
    Ok(())
}

/// The same scans in another unit, place and heading.
pub fn moved() -> Result<()> {
    header(&["Set", "As given", "In millimetres", "In UTM", "Turned 40° about the vertical"]);
    let whole = [("rooms", corpus::rooms(Sensor::default(), 0)?), ("streets", corpus::streets()?)];
    for (name, set) in OBJECT_SETS.into_iter().zip(object_sets()?).chain(whole) {
        let vertical = set.up as usize % 3;
        let (a, b) = ((vertical + 1) % 3, (vertical + 2) % 3);
        let (sin, cos) = 40_f64.to_radians().sin_cos();
        let turned = set.moved(|mut point| {
            (point[a], point[b]) =
                (cos * point[a] - sin * point[b], sin * point[a] + cos * point[b]);
            point
        })?;
        let millimetres = set.moved(|point| point.map(|value| value * 1000.0))?;
        let utm = set.moved(|[x, y, z]| [x + 334_567.891, y + 6_251_234.567, z + 42.0])?;
        let cell = |set| Ok(mean_cell(accuracies(&runs(set, std::convert::identity)?)));
        row(
            name,
            [&set, &millimetres, &utm, &turned]
                .map(cell)
                .into_iter()
                .collect::<Result<Vec<_>>>()?,
        );
    }
    Ok(())
}
