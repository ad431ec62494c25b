//! Voxel thinning.

use rayon::prelude::*;

use crate::cells::{CHUNK, Cells};
use crate::{Error, Point};

/// A cloud reduced to one point in each occupied voxel.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Thinned {
    /// The mean of each voxel's points, in order of the voxel's z, then y, then x.
    pub points: Vec<Point>,
    /// For each given point, its voxel's index in `points`, or `u32::MAX` if it is not finite.
    pub voxel_of: Vec<u32>,
}

/// Replaces the points in each cube of edge `size` by their mean. A cube has a corner at zero.
///
/// Time and memory follow the number of points, however small the voxels or wide the scene.
pub fn voxel_thin(points: &[Point], size: f32) -> Result<Thinned, Error> {
    Error::check_positive("the voxel size", size)?;
    Error::check_count(points)?;
    let cells = Cells::new(points, size.into());
    let means = || {
        let voxels = (0..cells.len()).into_par_iter().with_min_len(CHUNK / 4);
        voxels.map(|voxel| mean(points, cells.members(voxel))).collect()
    };
    let voxel_of = || {
        let mut voxel_of = vec![u32::MAX; points.len()];
        for voxel in 0..cells.len() {
            cells.members(voxel).iter().for_each(|&index| voxel_of[index as usize] = voxel as u32);
        }
        voxel_of
    };
    let (points, voxel_of) =
        if points.len() > CHUNK { rayon::join(means, voxel_of) } else { (means(), voxel_of()) };
    Ok(Thinned { points, voxel_of })
}

pub(crate) fn mean(points: &[Point], members: &[u32]) -> Point {
    let mut sum = [0.0; 3];
    for &index in members {
        sum = std::array::from_fn(|axis| sum[axis] + f64::from(points[index as usize][axis]));
    }
    let share = (members.len() as f64).recip();
    sum.map(|total| (total * share) as f32)
}
