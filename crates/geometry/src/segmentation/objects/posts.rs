//! Parts a post from what stands at its foot, such as a bicycle or a hedge.
//!
//! Merging cannot: by the time that the post has formed, its foot has joined its neighbour.

use std::ops::Range;

use crate::Point;
use crate::extent::Extent;
use crate::vector::centroid;

/// As shares of its height: where a post is bare, and its greatest radius there. A bottle is wider.
const SHAFT: Range<f32> = 0.45..0.7;
const RADIUS: f32 = 0.09;

/// What stands at the foot reaches from below this share of the height to above. A base is lower.
const KNEE: f32 = 0.18;

/// The fewest voxels in the height of a post, and in what stands at its foot.
const LEAST: usize = 10;

/// Which of a piece's `voxels` stand at the foot of a post, if it is one. Their z is their height.
pub(super) fn at_foot(voxels: &[Point], size: f32) -> Option<Vec<bool>> {
    let top = Extent::of_slice(voxels).high[2];
    let shaft = voxels.iter().copied().filter(|point| SHAFT.contains(&(point[2] / top)));
    let axis = centroid(shaft.clone()).filter(|_| top > LEAST as f32 * size)?;
    let from_axis =
        |point: Point| ((point[0] - axis[0]).powi(2) + (point[1] - axis[1]).powi(2)).sqrt();
    let radius = shaft.map(from_axis).reduce(f32::max).filter(|&radius| radius < RADIUS * top)?;
    let is_beside =
        |point: &Point| point[2] < SHAFT.start * top && from_axis(*point) > radius + 0.4 * size;
    let beside = voxels.iter().copied().filter(is_beside);
    let Extent { low, high } = Extent::of(beside.clone());
    let is_wide = (high[0] - low[0]).hypot(high[1] - low[1]) > 0.25 * top;
    let stands = beside.count() >= LEAST && (low[2]..high[2]).contains(&(KNEE * top));
    (is_wide && stands).then(|| voxels.iter().map(is_beside).collect())
}
