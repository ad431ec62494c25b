//! The scans that the point-cloud rows run on.

use std::path::PathBuf;

use objdisc::geometry::{Point, is_finite};
use objdisc_benches::data_dir;

use crate::race::{Race, Result};

/// A scan, with the lengths in metres that someone would choose for it.
pub struct Scene {
    pub name: &'static str,
    file: &'static str,
    pub voxel: f32,
    pub normal_radius: f32,
    pub plane_tolerance: f32,
    pub gap: f32,
}

pub const SCENES: [Scene; 3] = [
    Scene {
        name: "depth frame",
        file: "scans/unlabelled/milk_cartoon_all_small_clorox.pcd",
        voxel: 0.01,
        normal_radius: 0.01,
        plane_tolerance: 0.01,
        gap: 0.02,
    },
    Scene {
        name: "street scan",
        file: "scans/streets/00.pcd",
        voxel: 0.2,
        normal_radius: 0.5,
        plane_tolerance: 0.15,
        gap: 0.5,
    },
    Scene {
        name: "room scan",
        file: "scans/unlabelled/room_scan1.pcd",
        voxel: 0.05,
        normal_radius: 0.05,
        plane_tolerance: 0.03,
        gap: 0.1,
    },
];

impl Scene {
    pub fn path(&self) -> PathBuf {
        data_dir().join(self.file)
    }

    /// Only the finite points, as most peers take no others.
    pub fn points(&self) -> Result<Vec<Point>> {
        Ok(objdisc::io::read(self.path())?.points().iter().copied().filter(is_finite).collect())
    }

    pub fn race(&self, peer: &'static str, ours: f64, theirs: f64, agreement: String) -> Race {
        Race { input: self.name.to_owned(), peer, ours, theirs, agreement }
    }
}

/// The races of every scene.
pub fn on_each_scene(mut races: impl FnMut(&Scene) -> Result<Vec<Race>>) -> Result<Vec<Race>> {
    let mut all = Vec::new();
    for scene in &SCENES {
        all.extend(races(scene).map_err(|error| format!("{}: {error}", scene.name))?);
    }
    Ok(all)
}
