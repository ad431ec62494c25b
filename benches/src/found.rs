//! Whole scans with every object that is known in them, and how many of those come out as segments.

use objdisc::geometry::{Scene, SceneParams, segment};
use objdisc::sim::{RoomParams, Sensor, TableParams, scan_room, scan_table};
use objdisc::{Axis, Cloud, io};

use crate::labeled_scans::{SMALLEST_OBJECT, members};
use crate::{LabeledScans, Result, TrueObject, data_dir};

/// What segmentation made of some scans.
#[derive(Clone, Copy, Debug, Default)]
pub struct Found {
    /// The share of the objects that a segment overlaps by over half of their union.
    pub found: f64,
    /// The share that one overlaps by over 0.8.
    pub whole: f64,
    /// Segments a scan, scraps included.
    pub segments: f64,
    /// Segments a scan that are neither a known object nor marked as scraps.
    pub extra: f64,
}

impl Found {
    /// Segments every scan and scores it.
    pub fn of(scans: &LabeledScans, up: Option<Axis>, seed: u64) -> Result<Self> {
        let mut sums = Self::default();
        for (cloud, truth) in scans.clouds.iter().zip(&scans.truth) {
            sums.add(&segment(cloud, &SceneParams { up, seed, ..SceneParams::default() })?, truth);
        }
        let objects = scans.truth.iter().flatten().count() as f64;
        let count = scans.clouds.len() as f64;
        Ok(Self {
            found: sums.found / objects,
            whole: sums.whole / objects,
            segments: sums.segments / count,
            extra: sums.extra / count,
        })
    }

    fn add(&mut self, scene: &Scene, truth: &[TrueObject]) {
        for segment in &scene.segments {
            let overlap = |object: &TrueObject| {
                let inside = |index: &&u32| segment.indices.binary_search(index).is_ok();
                let shared = object.indices.iter().filter(inside).count();
                shared as f64 / (object.indices.len() + segment.indices.len() - shared) as f64
            };
            let best = truth.iter().map(overlap).fold(0.0, f64::max);
            self.found += f64::from(best > 0.5);
            self.whole += f64::from(best > 0.8);
            self.segments += 1.0;
            self.extra += f64::from(best <= 0.5 && !segment.scrap);
        }
    }
}

/// The real street scans, with the objects of every class.
pub fn streets() -> Result<LabeledScans> {
    read("streets", 1, Axis::NegZ)
}

/// The real table frames, whose labels number an object's parts from 10n to 10n + 9.
pub fn tables() -> Result<LabeledScans> {
    read("tables", 10, Axis::NegY)
}

/// Simulated tables, each with two to four piles.
pub fn crowded_tables(count: u64) -> Result<LabeledScans> {
    let scan = |seed| {
        let table = scan_table(&TableParams { piles: 2 + seed as usize % 3, seed })?;
        Ok((table.cloud, table.object_of))
    };
    labeled((0..count).map(scan), Axis::NegY)
}

/// Five very different lasers, with their names.
pub fn sensors() -> [(&'static str, Sensor); 5] {
    let usual = Sensor::default();
    let round = Sensor { pan_range: 360.0, ..usual };
    [
        ("pan-tilt laser", usual),
        ("noisy, all round", Sensor { pan_step: 0.5, tilt_step: 0.5, noise: 0.02, ..round }),
        (
            "31 rings",
            Sensor {
                pan_step: 0.2,
                tilt_step: 1.33,
                tilt_min: -30.0,
                tilt_max: 10.0,
                noise: 0.015,
                ..round
            },
        ),
        (
            "narrow and dense",
            Sensor {
                pan_range: 70.0,
                pan_step: 0.15,
                tilt_step: 0.15,
                tilt_min: -35.0,
                tilt_max: 20.0,
                height: 1.4,
                noise: 0.01,
                ..usual
            },
        ),
        (
            "low and sparse",
            Sensor {
                pan_step: 0.8,
                tilt_step: 0.8,
                height: 0.5,
                tilt_max: 60.0,
                dropout: 0.1,
                ..usual
            },
        ),
    ]
}

/// A simulated room with one object of each kind for each seed.
pub fn rooms(sensor: Sensor, seeds: std::ops::Range<u64>) -> Result<LabeledScans> {
    let scan = |seed| {
        let room = scan_room(&RoomParams { sensor, seed, ..RoomParams::default() })?;
        Ok((room.cloud, room.object_of))
    };
    labeled(seeds.map(scan), Axis::Z)
}

fn read(set: &str, parts: u32, up: Axis) -> Result<LabeledScans> {
    let options = io::ReadOptions { keep: vec!["label".into()], ..Default::default() };
    let scan = |path| {
        let file = io::read_with(path, &options)?;
        let object = |&label: &f64| (label as u32 / parts).checked_sub(1);
        Ok((file.cloud, file.kept[0].iter().map(object).collect()))
    };
    labeled(io::find_clouds(&[data_dir().join("scans").join(set)], None)?.into_iter().map(scan), up)
}

/// From clouds with the object of each point.
fn labeled(
    scans: impl Iterator<Item = Result<(Cloud, Vec<Option<u32>>)>>,
    up: Axis,
) -> Result<LabeledScans> {
    let (mut clouds, mut truth) = (Vec::new(), Vec::new());
    for scan in scans {
        let (cloud, object_of) = scan?;
        let objects = members(object_of.into_iter()).into_values();
        let scored = objects.filter(|indices| indices.len() >= SMALLEST_OBJECT);
        truth.push(scored.map(|indices| TrueObject { label: String::new(), indices }).collect());
        clouds.push(cloud);
    }
    Ok(LabeledScans { clouds, truth, up, segmented: false })
}
