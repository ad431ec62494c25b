//! Parts a post from what stands at its foot, such as a bicycle or a hedge.
//!
//! Merging cannot: by the time that the post has formed, its foot has joined its neighbour.

use std::ops::Range;

use super::piece::Piece;
use crate::Point;
use crate::extent::Extent;
use crate::segmentation::Role;
use crate::segmentation::voxels::Voxels;
use crate::vector::centroid;

/// As shares of its height: where a post is bare, and its greatest radius there. A bottle is wider.
const SHAFT: Range<f32> = 0.45..0.7;
const RADIUS: f32 = 0.09;

/// What stands at the foot reaches from below this share of the height to above. A base is lower.
const KNEE: f32 = 0.18;

/// The fewest voxels in the height of a post, and in what stands at its foot.
const LEAST: usize = 10;

/// Gives what stands at the foot of each post a piece of its own.
pub(super) fn free(voxels: &Voxels, piece_of: &mut [u32], pieces: &mut Vec<Piece>) {
    let mut members = vec![Vec::new(); pieces.len()];
    for (voxel, &piece) in piece_of.iter().enumerate() {
        if pieces[piece as usize].role == Role::Object {
            members[piece as usize].push(voxel);
        }
    }
    for (piece, members) in members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
        let standing = |&at: &usize| {
            [voxels.graph.points[at][0], voxels.graph.points[at][1], voxels.list[at].height]
        };
        let points: Vec<_> = members.iter().map(standing).collect();
        if let Some(flags) = at_foot(&points, voxels.list[members[0]].size) {
            for (&voxel, _) in members.iter().zip(flags).filter(|(_, at_foot)| *at_foot) {
                piece_of[voxel] = pieces.len() as u32;
            }
            pieces.push(pieces[piece]);
        }
    }
}

/// Which of a piece's `voxels` stand at the foot of a post, if it is one. Their z is their height.
fn at_foot(voxels: &[Point], size: f32) -> Option<Vec<bool>> {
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
