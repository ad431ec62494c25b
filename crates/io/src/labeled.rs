//! A cloud with labels, in a format that the usual programs open.

use std::path::{Path, PathBuf};

use objdisc_geometry::Cloud;

use crate::write::needs_doubles;
use crate::{Error, write_pcd, write_ply};

/// Writes a cloud that was read from `input` with `labels`, and returns the file's path: `path`
/// with the extension of the format that was chosen.
///
/// | Input | Written |
/// |---|---|
/// | a LAS or LAZ file | a copy of it with the labels added, as by `write_las`. The cloud's colours are not used |
/// | coordinates that `f32` would round, as those of a map | PLY of doubles, since Open3D reads such a PCD as zeros |
/// | anything else | PCD |
///
/// # Errors
/// As [`write_pcd`], and if a LAS file can no longer be read.
pub fn write_labeled(
    path: impl AsRef<Path>,
    input: impl AsRef<Path>,
    cloud: &Cloud,
    labels: &[(&str, &[i32])],
) -> Result<PathBuf, Error> {
    let (path, input) = (path.as_ref(), input.as_ref());
    #[cfg(feature = "las")]
    if let Some(extension) = crate::las::extension_of(input) {
        let path = path.with_extension(extension);
        return crate::write_las(&path, input, labels).map(|()| path);
    }
    #[cfg(not(feature = "las"))]
    let _ = input;
    if needs_doubles(cloud) {
        let path = path.with_extension("ply");
        return write_ply(&path, cloud, labels).map(|()| path);
    }
    let path = path.with_extension("pcd");
    write_pcd(&path, cloud, labels).map(|()| path)
}
