//! ASTM E57, through the `e57` crate. A file's scans make one cloud, each moved by its pose.

use std::io::Cursor;

use e57::{CartesianCoordinate, E57Reader, Point, PointCloud, Transform};
use objdisc_geometry::Viewpoint;

use crate::CloudFile;
use crate::builder::{Builder, Field};
use crate::error::{Fault, Place, contain, refuse};
use crate::limits::check_points;
use crate::scalar::Scalar;
use crate::source::Source;

const NAMES: [&str; 7] = ["x", "y", "z", "intensity", "red", "green", "blue"];

/// The points that are handed to the builder at a time.
const BATCH: usize = 2048;

pub(crate) fn read(mut source: Source, keep: &[String]) -> Result<CloudFile, Fault> {
    let bytes = source.take_rest()?;
    match contain(|| Some(decode(bytes, keep))) {
        Some(file) => file.map_err(|fault| fault.at(Place::Byte(0))),
        None => refuse!(at Place::Byte(0), "the E57 file is damaged"),
    }
}

fn decode(bytes: &[u8], keep: &[String]) -> Result<CloudFile, Fault> {
    let mut reader = E57Reader::new(Cursor::new(bytes))?;
    let scans = reader.pointclouds();
    check_points(scans.iter().fold(0, |sum, scan| scan.records.saturating_add(sum)))?;
    let mut builder = Builder::new(&fields(&scans), keep)?;
    let columns: Vec<_> = (0..NAMES.len()).collect();
    let mut rows = Vec::new();
    for scan in scans.iter().filter(|scan| scan.records > 0) {
        let mut points = reader.pointcloud_simple(scan)?;
        points.intensity_to_color(false);
        points.normalize_intensity(false);
        for point in points {
            rows.push(row(&point?));
            if rows.len() == BATCH {
                builder.push_rows(rows.as_flattened(), &columns)?;
                rows.clear();
            }
        }
    }
    builder.push_rows(rows.as_flattened(), &columns)?;
    let mut file = builder.finish()?;
    // Several scans have no one viewpoint, and a cloud without a pose may be many merged.
    if let [PointCloud { transform: Some(Transform { rotation, translation }), .. }] = &scans[..] {
        file.cloud = file.cloud.with_viewpoint(Viewpoint {
            position: [translation.x, translation.y, translation.z],
            orientation: [rotation.w, rotation.x, rotation.y, rotation.z],
        });
    }
    Ok(file)
}

/// Intensity and colour count only if every scan has them.
fn fields(scans: &[PointCloud]) -> Vec<Field> {
    let is_present = |at: usize| match at {
        0..3 => true,
        3 => scans.iter().all(PointCloud::has_intensity),
        _ => scans.iter().all(PointCloud::has_color),
    };
    let field = |at: usize| Field {
        name: NAMES[at].into(),
        scalar: if at < 4 { Scalar::F64 } else { Scalar::U8 },
        at,
    };
    (0..NAMES.len()).filter(|&at| is_present(at)).map(field).collect()
}

fn row(point: &Point) -> [f64; NAMES.len()] {
    let [x, y, z] = match point.cartesian {
        CartesianCoordinate::Valid { x, y, z } => [x, y, z],
        _ => [f64::NAN; 3],
    };
    let color = point.color.as_ref().map_or([0.0; 3], |it| [it.red, it.green, it.blue]);
    let [red, green, blue] = color.map(|share| f64::from(share * 255.0 + 0.5).floor());
    [x, y, z, point.intensity.map_or(f64::NAN, f64::from), red, green, blue]
}

impl From<e57::Error> for Fault {
    fn from(cause: e57::Error) -> Self {
        Self::Invalid(None, format!("the E57 file is damaged or cut short: {cause}"))
    }
}
