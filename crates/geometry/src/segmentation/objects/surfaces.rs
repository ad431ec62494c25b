//! The scores under which patches merge into flat faces, and faces into convex parts.

use super::border::Border;
use super::region::Region;
use crate::vector::{distance_squared, dot};

/// How far a face may lie from its plane: a share of a voxel, and for a bowed one, of its width.
const ROUGHNESS: f32 = 0.2;
const BOW: f32 = 0.02;

/// The sine of the angle by which one side may rise over the other within a convex part.
const CONVEX: f32 = 0.13;

/// Positive if the small region lies in the plane of the large one.
pub(super) fn coplanar(small: &Region, large: &Region, border: &Border) -> f32 {
    if border.contact < 1.0 || large.plane == [0.0; 3] || large.smoothness() < 0.5 {
        return 0.0;
    }
    let tolerance = ROUGHNESS * large.size() + BOW * large.bounds.width();
    let parallel =
        dot(small.plane, large.plane).abs() > 0.87 || small.voxels < 0.008 * large.voxels;
    let contrast = distance_squared(small.color(), large.color()).sqrt();
    f32::from(parallel)
        * (1.0 - small.distance_from_plane(large) / tolerance.min(1.5 * large.size()) - contrast)
}

/// Positive if the whole border is convex on balance, so that a leak in a seam is outvoted.
pub(super) fn convex(small: &Region, _: &Region, border: &Border) -> f32 {
    // A sliver along an edge has no normal of its own to be judged by.
    let known = border.judged > 0.4 * border.contact || border.contact > 3.0 * small.voxels;
    let firm = known && border.contact > 0.7 * small.voxels.sqrt();
    f32::from(firm) * (CONVEX * (border.judged + 1.0) - border.concave - 0.4 * border.contrast)
        / (border.judged + 4.0)
}
