//! Bare little-endian floats, as KITTI and nuScenes store their scans.

mod period;

use std::path::Path;

use objdisc_geometry::Viewpoint;

use self::period::RUN_POINTS;
use crate::builder::{Builder, Field};
use crate::error::{Fault, Place, refuse};
use crate::limits::check_points;
use crate::scalar::{ByteOrder, Scalar};
use crate::source::Source;
use crate::{CloudFile, MAX_COLUMNS, ReadOptions};

const NAMES: [&str; 5] = ["x", "y", "z", "intensity", "ring"];

const SAMPLED_RUNS: usize = 24;

const ADVICE: &str = "KITTI's .bin has four 32-bit floats a point and nuScenes' .pcd.bin has \
                      five: name the file accordingly, or set the floats per point";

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
    if !size.is_multiple_of(stride) {
        refuse!(
            at Place::Byte(size - size % stride),
            "{size} bytes are no whole number of points of {floats} floats, so the file is cut \
             short or has another layout. {ADVICE}"
        );
    }

    let fields = (0..floats).map(|index| Field {
        name: NAMES.get(index).map_or_else(|| format!("column{}", index + 1), |&name| name.into()),
        scalar: Scalar::F32,
        at: index * 4,
    });
    let mut builder = Builder::new(&fields.collect::<Vec<_>>(), &options.keep)?;
    let sample = read_and_sample(&mut source, &mut builder, check_points(size / stride)?, floats)?;
    if let Err(problem) = period::check(&sample, floats, options.floats_per_point.is_some()) {
        refuse!(at Place::Byte(0), "the file has another layout: {problem}. {ADVICE}");
    }
    let file = builder.finish()?;
    Ok(CloudFile { cloud: file.cloud.with_viewpoint(Viewpoint::at([0.0; 3])), ..file })
}

/// Reads `count` points, and returns runs of them from all over the file.
fn read_and_sample(
    source: &mut Source,
    builder: &mut Builder,
    count: usize,
    floats: usize,
) -> Result<Vec<f32>, Fault> {
    builder.reserve(count)?;
    let mut sample = Vec::new();
    let step = (count / SAMPLED_RUNS).max(1).next_multiple_of(RUN_POINTS);
    for first in (0..count).step_by(step) {
        let run = source.peek(RUN_POINTS * floats * 4)?.as_chunks().0;
        sample.extend(run.iter().map(|&bytes| f32::from_le_bytes(bytes)));
        builder.read_records(source, step.min(count - first), floats * 4, ByteOrder::Little)?;
    }
    Ok(sample)
}
