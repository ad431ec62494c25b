//! Binary little-endian PLY.

use std::io::{self, Write};
use std::path::Path;

use objdisc_geometry::{Cloud, Grid};

use super::camera::{POSE_NAMES, pose_values};
use crate::Error;
use crate::write::{Records, write_cloud};

/// Writes a binary PLY file, whole or not at all, with every point in order.
///
/// Colours are `red green blue`, and the viewpoint is a `camera` element. Labels and the precision
/// of coordinates are as for [`write_pcd`](crate::write_pcd).
///
/// # Errors
/// If a label has a bad name or not one value for each point, or the file cannot be written.
pub fn write_ply(
    path: impl AsRef<Path>,
    cloud: &Cloud,
    labels: &[(&str, &[i32])],
) -> Result<(), Error> {
    write_cloud(path.as_ref(), cloud, labels, |records, file| {
        write_header(records, file)?;
        records.write(file, |color| color)?;
        for value in cloud.viewpoint().into_iter().flat_map(pose_values) {
            if records.doubles {
                file.write_all(&value.to_le_bytes())?;
            } else {
                file.write_all(&(value as f32).to_le_bytes())?;
            }
        }
        Ok(())
    })
}

fn write_header(records: &Records, file: &mut dyn Write) -> io::Result<()> {
    let Records { cloud, labels, doubles } = *records;
    let real = if doubles { "double" } else { "float" };
    writeln!(file, "ply\nformat binary_little_endian 1.0")?;
    if let Some(Grid { width, height }) = cloud.grid() {
        writeln!(file, "obj_info num_cols {width}\nobj_info num_rows {height}")?;
    }
    writeln!(file, "element vertex {}", cloud.len())?;
    writeln!(file, "property {real} x\nproperty {real} y\nproperty {real} z")?;
    if cloud.colors().is_some() {
        writeln!(file, "property uchar red\nproperty uchar green\nproperty uchar blue")?;
    }
    labels.iter().try_for_each(|(name, _)| writeln!(file, "property int {name}"))?;
    if cloud.viewpoint().is_some() {
        writeln!(file, "element camera 1")?;
        POSE_NAMES.iter().try_for_each(|name| writeln!(file, "property {real} {name}"))?;
    }
    writeln!(file, "end_header")
}
