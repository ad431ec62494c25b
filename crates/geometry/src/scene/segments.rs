//! From objects of voxels to segments of the caller's points.

use std::cmp::Reverse;

use super::Segment;
use super::background::{Background, Foreground};
use crate::Thinned;

/// A smaller piece has too little shape to tell what it is.
const LEAST_POINTS: usize = 30;
const LEAST_VOXELS: usize = 6;

/// The segments that are large enough, largest first.
pub(super) fn collect(
    foreground: &Foreground,
    voxels: &Thinned,
    object_of: &[u32],
    background: &Background,
    gap: f32,
) -> Vec<Segment> {
    let mut members = vec![Vec::new(); object_of.len()];
    for (&point, &object) in voxels.points.iter().zip(object_of) {
        members[object as usize].push(point);
    }
    let mut indices = vec![Vec::new(); object_of.len()];
    for (&index, &voxel) in foreground.indices.iter().zip(&voxels.voxel_of) {
        indices[object_of[voxel as usize] as usize].push(index);
    }
    let large = indices
        .into_iter()
        .zip(members)
        .filter(|(indices, voxels)| indices.len() >= LEAST_POINTS && voxels.len() >= LEAST_VOXELS);
    let mut segments: Vec<_> = large
        .map(|(indices, voxels)| {
            let heights = || voxels.iter().map(|&voxel| background.height(voxel));
            let (low, high) =
                (heights().fold(f32::INFINITY, f32::min), heights().fold(0.0, f32::max));
            let scrap = high < gap || voxels.iter().all(|&voxel| background.clearance(voxel) < gap);
            Segment {
                indices,
                clearance: if low.is_finite() { low.max(0.0) * background.spread } else { 0.0 },
                scrap,
            }
        })
        .collect();
    segments.sort_by_key(|segment| Reverse(segment.indices.len()));
    segments
}
