//! Discovery from whole scans, where clutter competes with the objects for the classes.

use std::collections::BTreeMap;
use std::path::Path;

use objdisc::geometry::Intrinsics;
use objdisc::io::{self, DepthCamera, ReadOptions};
use objdisc::scans::{Discovery, Label, Object, Params, Scan, discover_labeled};
use objdisc::{Cloud, UNWATCHED, eval};
use objdisc_benches::table::{header, least_cell, mean_cell, row};
use objdisc_benches::{Result, data_dir};
use rayon::prelude::*;

use crate::sets::{SEEDS, Set, range, rebuilt};

/// Objects and segments of fewer points are not scored.
const SMALLEST: usize = 50;

/// Whole scans, and the label and points of each true object in them.
pub struct Scenes {
    clouds: Vec<Cloud>,
    truth: Vec<Vec<(String, Vec<usize>)>>,
}

impl Scenes {
    /// A folder of scans with the field `label`, or of depth and colour images beside their masks.
    pub fn read(name: &str) -> Result<Self> {
        let folder = data_dir().join(name);
        let records = io::read_records(folder.with_extension("labels.csv"))?;
        let mut files: Vec<_> = records[1..].iter().map(|record| &record[0]).collect();
        files.dedup();
        let read = |file: &&String| {
            let (cloud, numbers) = if name.starts_with("frames") {
                read_frame(&folder, file)?
            } else {
                read_scan(&folder.join(file))?
            };
            let listed =
                records.iter().filter(|record| record[0] == **file && record[2] != "other");
            let object = |record: &Vec<String>| {
                let number = record[1].parse().ok();
                (
                    record[2].clone(),
                    Vec::from_iter((0..numbers.len()).filter(|&at| Some(numbers[at]) == number)),
                )
            };
            Ok((cloud, listed.map(object).filter(|object| object.1.len() >= SMALLEST).collect()))
        };
        let (clouds, truth) =
            files.par_iter().map(read).collect::<Result<Vec<_>>>()?.into_iter().unzip();
        Ok(Self { clouds, truth })
    }

    pub fn reduce(&self, params: &Params) -> Result<Vec<Scan>> {
        self.clouds.par_iter().map(|cloud| Ok(Scan::new(cloud, params)?)).collect()
    }

    /// The label of the true object that a segment overlaps by over half their union.
    pub fn label_of(&self, object: &Object) -> Option<&str> {
        let overlaps = |(_, points): &&(String, Vec<usize>)| {
            let inside = |point: &&usize| object.indices.binary_search(&(**point as u32)).is_ok();
            3 * points.iter().filter(inside).count() > points.len() + object.indices.len()
        };
        self.truth[object.scan].iter().find(overlaps).map(|(label, _)| &label[..])
    }

    /// Each label's F1 in a class of its own, weighted by the labels' sizes. Clutter in that class
    /// counts against it, and so does an object that was missed.
    pub fn class_f1(&self, objects: &[Object]) -> Result<f64> {
        let (mut sizes, mut members, mut hits) =
            (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        self.truth
            .iter()
            .flatten()
            .for_each(|(label, _)| *sizes.entry(&label[..]).or_insert(0.0) += 1.0);
        for (object, class) in objects.iter().filter_map(|object| Some((object, object.class?.0))) {
            let label = self.label_of(object);
            *members.entry(class).or_insert(0.0) +=
                f64::from(label.is_some() || object.indices.len() >= SMALLEST);
            label.into_iter().for_each(|label| *hits.entry((label, class)).or_insert(0.0) += 1.0);
        }
        // The best matching is that of a table whose counts are in proportion to the scores.
        const STEPS: f64 = 100.0;
        let votes = hits.iter().flat_map(|(&(label, class), hits)| {
            let score: f64 = sizes[label] * 2.0 * hits / (sizes[label] + members[&class]);
            std::iter::repeat_n((label, Some(class)), (score * STEPS).round() as usize)
        });
        let (labels, classes): (Vec<_>, Vec<_>) = votes.unzip();
        let matched = eval::agreement(&labels, &classes)?.accuracy * labels.len() as f64;
        Ok(matched / STEPS / sizes.values().sum::<f64>())
    }
}

fn read_scan(path: &Path) -> Result<(Cloud, Vec<u32>)> {
    let file =
        io::read_with(path, &ReadOptions { keep: vec!["label".into()], ..Default::default() })?;
    Ok((file.cloud, file.kept[0].iter().map(|&number| number as u32).collect()))
}

fn read_frame(folder: &Path, file: &str) -> Result<(Cloud, Vec<u32>)> {
    let camera: BTreeMap<String, f64> =
        serde_json::from_slice(&std::fs::read(folder.with_extension("camera.json"))?)?;
    let [fx, fy, cx, cy, units_per_metre] =
        ["fx", "fy", "cx", "cy", "depth_scale"].map(|key| camera[key]);
    let color = Some(folder.join("color"));
    let camera =
        Some(DepthCamera { intrinsics: Intrinsics { fx, fy, cx, cy }, units_per_metre, color });
    let depth = io::read_with(
        folder.join("depth").join(file),
        &ReadOptions { camera, ..Default::default() },
    )?;
    let mask = image::open(folder.with_extension("masks").join(file))?.into_luma8();
    Ok((depth.cloud, mask.into_raw().into_iter().map(u32::from).collect()))
}

pub fn discover(scans: &[Scan], labels: &[Label], seed: u64) -> Result<Discovery> {
    Ok(discover_labeled(scans, labels, &Params { seed, ..Params::default() }, UNWATCHED)?)
}

pub fn whole() -> Result<()> {
    header(&["Nothing set", "Class F1", "Worst seed", "Classes found"]);
    for name in ["scans/kitti", "frames/osd", "scans/drive07", "scans/sustech", "scans/streets"] {
        let scenes = Scenes::read(name)?;
        let run = |seed| {
            let found =
                discover(&scenes.reduce(&Params { seed, ..Params::default() })?, &[], seed)?;
            Ok((scenes.class_f1(&found.objects)?, found.model.catalogue().classes()))
        };
        let (scores, counts): (Vec<_>, Vec<_>) = SEEDS.map(run).collect::<Result<_>>()?;
        row(name, [mean_cell(scores.clone()), least_cell(scores), range(counts.into_iter())]);
    }
    Ok(())
}

/// The true objects of scans and frames, which had no part in choosing the cues or their weights.
pub fn cut_out() -> Result<()> {
    header(&["Cut out by their labels", "Objects", "Kinds", "Accuracy, K given", "No K"]);
    let z = Some(objdisc::Axis::Z);
    for (name, up) in [("scans/sunrgbd", z), ("frames/nyu", None)] {
        let Scenes { clouds, truth } = Scenes::read(name)?;
        let objects = clouds.iter().zip(&truth).flat_map(|(cloud, objects)| {
            objects
                .iter()
                .map(move |(label, points)| Ok((rebuilt(cloud, points, |at| at)?, label.clone())))
        });
        let (clouds, labels) = objects.collect::<Result<_>>()?;
        let set = Set::new(clouds, labels, up)?;
        let cell = |given| -> Result<String> {
            let scores = SEEDS.map(|seed| set.accuracy(&set.discover(given, seed)?.objects));
            Ok(mean_cell(scores.collect::<Result<Vec<_>>>()?))
        };
        row(
            name,
            [
                set.labels.len().to_string(),
                set.kinds().len().to_string(),
                cell(true)?,
                cell(false)?,
            ],
        );
    }
    Ok(())
}
