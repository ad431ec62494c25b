//! What goes into a reader, and what comes out.

use std::path::PathBuf;

use objdisc_geometry::{Cloud, Intrinsics};

/// What a file cannot say about itself, and what else is wanted from it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// The camera behind a depth image. Other formats ignore it.
    pub camera: Option<DepthCamera>,
    /// The floats that each point of a `.bin` file has, x, y and z first. By default five for
    /// `.pcd.bin` (nuScenes) and four otherwise (KITTI).
    pub floats_per_point: Option<usize>,
    /// Fields to return in [`CloudFile::kept`], such as `intensity`. A missing one is an error.
    pub keep: Vec<String>,
}

/// A cloud with what else its file held.
#[derive(Clone, Debug, PartialEq)]
pub struct CloudFile {
    /// Every point in the file's order, finite or not.
    pub cloud: Cloud,
    /// The names of the fields that each point has in the file.
    pub fields: Vec<String>,
    /// For each name in [`ReadOptions::keep`], that field's value at each point.
    pub kept: Vec<Vec<f64>>,
}

/// What turns a depth image into points. Nothing is assumed, and no range is cut off.
#[derive(Clone, Debug, PartialEq)]
pub struct DepthCamera {
    /// The pinhole model.
    pub intrinsics: Intrinsics,
    /// The pixel value that means one metre: 1,000 for millimetres.
    pub units_per_metre: f64,
    /// A colour image of the same size, registered to the depth image. Or a folder that has one
    /// for each depth image, with the same stem.
    pub color: Option<PathBuf>,
}
