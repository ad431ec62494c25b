//! Clouds and views from files, and from the simulator.

use std::path::PathBuf;
use std::sync::Arc;

use objdisc::io::{self, DepthCamera, ReadOptions};
use objdisc::sim::{self, CorpusParams};
use pyo3::prelude::*;

use crate::cloud::Cloud;
use crate::errors::invalid;
use crate::jobs;
use crate::views::{View, camera};

/// Reads a cloud from any file that the command reads.
///
/// A 16-bit depth image needs `intrinsics` (fx, fy, cx and cy in pixels) and `depth_scale` (its value
/// for one metre), and may have a `color` image. `floats_per_point` gives the layout of a .bin file.
#[pyfunction]
#[pyo3(signature = (path, *, intrinsics=None, depth_scale=None, color=None, floats_per_point=None))]
pub fn read(
    py: Python<'_>,
    path: PathBuf,
    intrinsics: Option<[f64; 4]>,
    depth_scale: Option<f64>,
    color: Option<PathBuf>,
    floats_per_point: Option<usize>,
) -> PyResult<Cloud> {
    let camera = match (intrinsics, depth_scale, color) {
        (Some(intrinsics), Some(units_per_metre), color) => {
            Some(DepthCamera { intrinsics: camera(intrinsics), units_per_metre, color })
        }
        (None, None, None) => None,
        _ => return Err(invalid("a depth image needs both intrinsics and depth_scale")),
    };
    let options = ReadOptions { camera, floats_per_point, ..ReadOptions::default() };
    jobs::run(py, move |_| Ok(io::read_with(path, &options)?.cloud.into()))
}

/// Reads a PNG or JPEG image as a view, with the depth and mask that lie beside it.
#[pyfunction]
pub fn read_view(py: Python<'_>, path: PathBuf) -> PyResult<View> {
    jobs::run(py, |_| Ok(View(Arc::new(io::read_view(path)?))))
}

/// Laser scans of simulated rooms with five kinds of object, to try the other calls on.
#[pyfunction]
#[pyo3(signature = (scans=39, objects=82, *, seed=0))]
pub fn simulate_rooms(
    py: Python<'_>,
    scans: usize,
    objects: usize,
    seed: u64,
) -> PyResult<Vec<Cloud>> {
    let params = CorpusParams { scans, objects, seed, ..CorpusParams::default() };
    jobs::run(py, move |_| {
        Ok(sim::scan_corpus(&params)?.into_iter().map(|room| room.cloud.into()).collect())
    })
}
