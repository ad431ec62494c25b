//! Files of poses, and poses between the times at which they are known.

use std::path::Path;

use objdisc_geometry::nalgebra::{
    Isometry3, Matrix3, Quaternion, Rotation3, Translation3, UnitQuaternion,
};

use crate::error::{Fault, refuse};
use crate::{Error, read_table};

/// How far a rotation may be from exact, which allows for two decimals.
const ROUNDING: f64 = 0.02;
/// The seconds for which a pose holds before the first time and after the last.
const SLACK: f64 = 0.02;
/// Poses are interpolated across this many seconds, or across this many of their usual steps.
const WIDEST_GAP: f64 = 1.0;
const WIDEST_STEPS: f64 = 5.0;

/// The content of a file of poses. Each takes the sensor's frame to the map's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Poses {
    /// In the file's order.
    pub poses: Vec<Isometry3<f64>>,
    /// The time of each in seconds, if the file has times.
    pub times: Option<Vec<f64>>,
}

/// Reads a pose a line: KITTI's 12 numbers (a 3 x 4 matrix by rows), the 16 of a 4 x 4 matrix, or
/// TUM's 8 (`time x y z qx qy qz qw`). The table may have any form that [`read_table`] takes.
///
/// # Errors
/// If the file is no such table, or a pose is not a rotation and a translation.
pub fn read_poses(path: impl AsRef<Path>) -> Result<Poses, Error> {
    let table = read_table(&path)?;
    let parse = || {
        if !matches!(table.width, 8 | 12 | 16) {
            refuse!(
                "a line has {} numbers, but a pose needs KITTI's 12 (a 3 x 4 matrix by rows) or \
                 TUM's 8 (time x y z qx qy qz qw)",
                table.width
            );
        }
        let rows = table.values.chunks_exact(table.width);
        let order = if table.width == 8 { tum_order(table.names.as_deref()) } else { [0; 4] };
        let poses = rows.clone().enumerate().map(|(at, row)| pose_of_row(row, order, at + 1));
        let times = (table.width == 8).then(|| rows.map(|row| row[0]).collect());
        Ok(Poses { poses: poses.collect::<Result<_, Fault>>()?, times })
    };
    parse().map_err(|fault| fault.in_file(path.as_ref()))
}

/// The columns of the quaternion's x, y, z and w. A header may say that w comes first.
fn tum_order(names: Option<&[String]>) -> [usize; 4] {
    let w_first =
        names.and_then(|names| names.get(4)).is_some_and(|name| name.contains(['w', 'W']));
    if w_first { [5, 6, 7, 4] } else { [4, 5, 6, 7] }
}

fn pose_of_row(row: &[f64], order: [usize; 4], number: usize) -> Result<Isometry3<f64>, Fault> {
    let pose = match row.split_first_chunk() {
        Some((matrix, [] | [0.0, 0.0, 0.0, 1.0])) => pose_from_matrix(matrix),
        Some(_) => refuse!("pose {number} does not end in 0 0 0 1: write its matrix row by row"),
        None => pose_from_parts([row[1], row[2], row[3]], order.map(|at| row[at])),
    };
    match pose {
        Some(pose) => Ok(pose),
        None if row.len() == 8 => {
            refuse!("the last four numbers of pose {number} are no unit quaternion")
        }
        None => refuse!(
            "pose {number} holds no rotation: it scales or mirrors, or is not written row by row"
        ),
    }
}

/// The pose with this 3 x 4 matrix, row by row, or `None` if it scales, shears or mirrors.
pub fn pose_from_matrix(rows: &[f64; 12]) -> Option<Isometry3<f64>> {
    let matrix = Matrix3::from_fn(|row, column| rows[4 * row + column]);
    let is_rigid = rows.iter().all(|value| value.is_finite())
        && (matrix * matrix.transpose()).is_identity(ROUNDING)
        && matrix.determinant() > 0.0;
    is_rigid.then(|| {
        let rough = UnitQuaternion::from_rotation_matrix(&Rotation3::from_matrix_unchecked(matrix));
        let rotation = UnitQuaternion::new_normalize(rough.into_inner());
        Isometry3::from_parts(Translation3::new(rows[3], rows[7], rows[11]), rotation)
    })
}

pub(crate) fn pose_from_parts(
    position: [f64; 3],
    [x, y, z, w]: [f64; 4],
) -> Option<Isometry3<f64>> {
    let quaternion = Quaternion::new(w, x, y, z);
    let is_rigid = position.iter().all(|value| value.is_finite())
        && (quaternion.norm() - 1.0).abs() < ROUNDING;
    is_rigid
        .then(|| Isometry3::from_parts(position.into(), UnitQuaternion::new_normalize(quaternion)))
}

/// Poses in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trajectory {
    samples: Vec<(f64, Isometry3<f64>)>,
    widest_gap: f64,
}

impl Trajectory {
    /// From poses with their times in seconds, in any order.
    pub fn new(mut samples: Vec<(f64, Isometry3<f64>)>) -> Self {
        samples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let steps = samples.windows(2).map(|pair| (pair[1].0 - pair[0].0) as f32);
        let usual = objdisc_geometry::quantile(steps, 0.5).map_or(0.0, f64::from);
        Self { samples, widest_gap: WIDEST_GAP.max(WIDEST_STEPS * usual) }
    }

    /// The interpolated pose. There is none over 0.02 s outside the times, nor in a gap of over a
    /// second that is also five times the usual step.
    pub fn at(&self, time: f64) -> Option<Isometry3<f64>> {
        let next = self.samples.partition_point(|sample| sample.0 < time);
        let (before, after) = (self.samples[..next].last(), self.samples.get(next));
        match before.zip(after) {
            Some(((start, from), (end, to))) if end - start <= self.widest_gap => {
                Some(from.try_lerp_slerp(to, (time - start) / (end - start), 1e-12).unwrap_or(*to))
            }
            _ => after
                .into_iter()
                .chain(before)
                .find(|it| (it.0 - time).abs() <= SLACK)
                .map(|it| it.1),
        }
    }
}
