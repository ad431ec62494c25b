//! Tells the objects from the leftovers of ground and walls.

use super::region::Region;
use super::structure::Structure;
use super::surroundings::Surroundings;
use crate::segmentation::Role;
use crate::vector::dot;

/// The greatest height of a bump in the ground, in voxels.
const BUMP: f32 = 2.5;

/// The fewest well filled voxels that show what a thing is, in a coarse scan and in a fine one.
const LEAST_VOXELS: [f32; 2] = [4.0, 20.0];

/// How far a whole piece may lie from a wall and be part of it, in voxels.
const CLINGING: f32 = 1.6;

/// A finished region, and what it is taken for.
#[derive(Clone, Copy, Default)]
pub(in crate::segmentation) struct Piece {
    pub role: Role,
    pub clearance: f32,
    pub scrap: bool,
}

impl Piece {
    pub(super) fn of(
        region: &Region,
        structure: &Structure,
        surroundings: &Surroundings,
        detail: f32,
    ) -> Self {
        let Surroundings { has_ground, coarsening, .. } = *surroundings;
        let [coarse, fine] = LEAST_VOXELS;
        let role = if has_ground && (is_bump(region, coarsening) || is_ring(region)) {
            Role::Ground
        } else if has_ground && region.bounds.top() < 0.0 {
            Role::Background
        } else if let Some(role) = structure.holding(region, CLINGING) {
            role
        } else if region.voxels * region.density() * coarsening * coarsening
            < coarse + detail * (fine - coarse)
        {
            Role::None
        } else {
            Role::Object
        };
        let clearance =
            if has_ground { (region.bounds.bottom() + region.size() / 2.0).max(0.0) } else { 0.0 };
        Self { role, clearance, scrap: structure.includes(region) }
    }
}

/// Whether it hardly rises from the ground, and is too small or too rough to be a flat thing on it.
fn is_bump(region: &Region, coarsening: f32) -> bool {
    (0.0..BUMP * (region.size() / coarsening).sqrt()).contains(&region.bounds.top())
        && (region.voxels < 60.0 || region.smoothness() < 0.3)
}

/// Whether it is a lone scan line on the ground, as a second lidar that is out of line leaves.
fn is_ring(region: &Region) -> bool {
    let (size, bounds) = (region.size(), &region.bounds);
    let length = bounds.width() / size;
    let is_line = length > 16.0 && region.voxels < 2.4 * length;
    let range = dot(region.mean, region.mean).sqrt();
    let middle = bounds.bottom().midpoint(bounds.top());
    is_line && middle < BUMP * size && bounds.top() < 2.0 * size + 0.06 * range
}
