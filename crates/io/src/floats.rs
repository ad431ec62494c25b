//! Bare little-endian floats, as KITTI and nuScenes store their scans.

use std::path::Path;

use objdisc_geometry::Viewpoint;

use crate::builder::{Builder, Field};
use crate::error::{Fault, Place, refuse};
use crate::limits::check_points;
use crate::scalar::{ByteOrder, Scalar};
use crate::source::Source;
use crate::{CloudFile, MAX_COLUMNS, ReadOptions};

const NAMES: [&str; 5] = ["x", "y", "z", "intensity", "ring"];

pub(crate) fn read(
    mut source: Source,
    path: &Path,
    options: &ReadOptions,
) -> Result<CloudFile, Fault> {
    let nuscenes = path.to_string_lossy().to_ascii_lowercase().ends_with(".pcd.bin");
    let floats = options.floats_per_point.unwrap_or(if nuscenes { 5 } else { 4 });
    if !(3..=MAX_COLUMNS).contains(&floats) {
        refuse!("the floats per point are {floats}, but must be from 3 to {MAX_COLUMNS}");
    }
    if source.peek(3)? == b"CCB" {
        refuse!("this is a CloudCompare project, not a scan: export it as PLY, PCD or LAS");
    }
    let (size, stride) = (source.remaining(), floats as u64 * 4);
    let advice = "KITTI's .bin has four floats a point and nuScenes' .pcd.bin has five: \
                  name the file accordingly, or set the floats per point";
    if !size.is_multiple_of(stride) {
        refuse!(
            at Place::Byte(size - size % stride),
            "{size} bytes are no whole number of points of {floats} floats, so the file is cut \
             short or has another layout. {advice}"
        );
    }
    let unsettled = options.floats_per_point.is_none() && !nuscenes && size.is_multiple_of(20);
    if unsettled && has_rings(source.peek(20 * 64)?) {
        refuse!("the name says four floats a point, but the content looks like five. {advice}");
    }

    let fields = (0..floats).map(|index| Field {
        name: NAMES.get(index).map_or_else(|| format!("column{}", index + 1), |&name| name.into()),
        scalar: Scalar::F32,
        at: index * 4,
    });
    let mut builder = Builder::new(&fields.collect::<Vec<_>>(), &options.keep)?;
    let count = check_points(size / stride)?;
    builder.read_records(&mut source, count, floats * 4, ByteOrder::Little)?;
    let file = builder.finish()?;
    Ok(CloudFile { cloud: file.cloud.with_viewpoint(Viewpoint::at([0.0; 3])), ..file })
}

/// Whether every fifth float is a small whole number, as a laser's index is, and most others are
/// not.
fn has_rings(start: &[u8]) -> bool {
    let floats = start.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    let whole: Vec<_> = floats.map(|value| value == f32::from(value as u8)).collect();
    let (rows, _) = whole.as_chunks::<5>();
    let measured = rows.iter().filter(|row| row[..3] == [false; 3]).count();
    rows.len() >= 8 && rows.iter().all(|row| row[4]) && measured * 2 > rows.len()
}
