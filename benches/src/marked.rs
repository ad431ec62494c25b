//! Whole scans in which each point is marked with its true object, real and simulated.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use objdisc::Cloud;
use objdisc::geometry::{Intrinsics, spread_sample, voxel_thin};
use objdisc::io::{self, DepthCamera, ReadOptions};
use objdisc::sim::{self, FurnishedParams, RoomParams, Sensor, TableParams};

use crate::{Result, data_dir};

/// A scan with its ground truth.
#[derive(Clone, Debug, Default)]
pub struct Marked {
    /// The scan.
    pub cloud: Cloud,
    /// The object of each point, from 1, or 0 for none.
    pub truth: Vec<usize>,
    /// SemanticKITTI's class of each point. Empty if the set has none.
    pub semantic: Vec<u32>,
}

impl Marked {
    fn simulated(cloud: Cloud, object_of: &[Option<u32>]) -> Self {
        let truth = object_of.iter().map(|object| object.map_or(0, |at| at as usize + 1)).collect();
        Self { cloud, truth, semantic: Vec::new() }
    }

    /// The scan with each point moved, or left out for `None`. It has no viewpoint, grid or colour.
    pub fn edited(&self, mut edit: impl FnMut([f64; 3]) -> Option<[f64; 3]>) -> Self {
        let kept = self
            .cloud
            .positions()
            .zip(&self.truth)
            .filter_map(|(at, &object)| Some((edit(at)?, object)));
        let (positions, truth): (Vec<_>, _) = kept.unzip();
        Self { cloud: positions.into(), truth, semantic: Vec::new() }
    }

    /// Several scans as one cloud with no viewpoint. Objects of one number are one object.
    pub fn joined(scans: &[Self]) -> Self {
        let cloud = scans.iter().flat_map(|scan| scan.cloud.positions()).collect();
        let truth = scans.iter().flat_map(|scan| scan.truth.iter().copied()).collect();
        Self { cloud, truth, semantic: Vec::new() }
    }

    /// One point of each voxel of 2 cm, and of those an even sample of 50,000, as in a room's mesh.
    pub fn thinned(&self) -> Result<Self> {
        let voxels = voxel_thin(self.cloud.points(), 0.02)?;
        let mut truth = vec![0; voxels.points.len()];
        for (&voxel, &object) in voxels.voxel_of.iter().zip(&self.truth) {
            truth.get_mut(voxel as usize).into_iter().for_each(|own| *own = object);
        }
        let kept = spread_sample(&voxels.points, 50_000).into_iter().map(|at| at as usize);
        let (points, truth): (Vec<_>, _) = kept.map(|at| (voxels.points[at], truth[at])).unzip();
        Ok(Self { cloud: points.into(), truth, semantic: Vec::new() })
    }
}

/// A set under `scans/` or `frames/` of the evaluation data, with its colours.
pub fn read(set: &str) -> Result<Vec<Marked>> {
    let folder = data_dir().join(set);
    let mut options = ReadOptions { camera: camera(&folder)?, ..ReadOptions::default() };
    let paths = io::find_clouds_with(std::slice::from_ref(&folder), None, &options)?;
    let fields =
        BTreeSet::from_iter(io::read_with(paths.first().ok_or("no scans")?, &options)?.fields);
    options.keep = ["label", "semantic"].map(String::from).to_vec();
    options.keep.retain(|field| fields.contains(field));
    // The table scans number the parts of an object from 10n to 10n + 9.
    let parts = if fields.contains("rgba") { 10 } else { 1 };
    let read = |path: PathBuf| {
        let file = io::read_with(&path, &options)?;
        let truth = match file.kept.first() {
            Some(labels) => labels.iter().map(|&label| label as usize / parts).collect(),
            None => {
                mask(&folder.with_extension("masks").join(path.file_name().unwrap_or_default()))?
            }
        };
        let semantic = file.kept.iter().skip(1).flatten().map(|&class| class as u32).collect();
        Ok(Marked { cloud: file.cloud, truth, semantic })
    };
    paths.into_iter().map(read).collect()
}

/// The frames of a set that has poses, fused into one thinned cloud without colour.
pub fn fused(set: &str) -> Result<Marked> {
    let poses = io::read_poses(data_dir().join(set).with_extension("poses.txt"))?.poses;
    let placed = |(scan, pose): (Marked, _)| Marked { cloud: scan.cloud.transformed(pose), ..scan };
    Marked::joined(&read(set)?.into_iter().zip(&poses).map(placed).collect::<Vec<_>>()).thinned()
}

fn camera(folder: &Path) -> Result<Option<DepthCamera>> {
    let Ok(text) = std::fs::read(folder.with_extension("camera.json")) else { return Ok(None) };
    let camera: BTreeMap<String, f64> = serde_json::from_slice(&text)?;
    let [fx, fy, cx, cy, units_per_metre] =
        ["fx", "fy", "cx", "cy", "depth_scale"].map(|key| camera[key]);
    let intrinsics = Intrinsics { fx, fy, cx, cy };
    Ok(Some(DepthCamera { intrinsics, units_per_metre, color: Some(folder.join("color")) }))
}

fn mask(path: &Path) -> Result<Vec<usize>> {
    Ok(match image::open(path)? {
        image::DynamicImage::ImageLuma16(mask) => mask.iter().map(|&it| it.into()).collect(),
        mask => mask.into_luma8().iter().map(|&it| it.into()).collect(),
    })
}

/// A simulated cluttered place for each seed.
pub fn furnished(params: FurnishedParams, seeds: Range<u64>) -> Result<Vec<Marked>> {
    let scan = |seed| {
        let scan = sim::scan_furnished(&FurnishedParams { seed, ..params })?;
        Ok(Marked::simulated(scan.cloud, &scan.object_of))
    };
    seeds.map(scan).collect()
}

/// Simulated tables, each with two to four piles.
pub fn crowded_tables(seeds: Range<u64>) -> Result<Vec<Marked>> {
    let scan = |seed| {
        let table = sim::scan_table(&TableParams { piles: 2 + seed as usize % 3, seed })?;
        Ok(Marked::simulated(table.cloud, &table.object_of))
    };
    seeds.map(scan).collect()
}

/// A simulated bare room with one object of each kind, for each seed.
pub fn rooms(sensor: Sensor, seeds: Range<u64>) -> Result<Vec<Marked>> {
    let scan = |seed| {
        let room = sim::scan_room(&RoomParams { sensor, seed, ..RoomParams::default() })?;
        Ok(Marked::simulated(room.cloud, &room.object_of))
    };
    seeds.map(scan).collect()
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
