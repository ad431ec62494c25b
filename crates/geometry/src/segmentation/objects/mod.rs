//! From voxels to objects: patches merge into faces, faces into convex parts, and parts into objects.

mod affinity;
mod border;
mod bounds;
mod merging;
mod orientation;
mod patches;
mod region;
mod structure;

use self::border::{Border, combine};
use self::merging::Partition;
use self::region::Region;
use self::structure::Structure;
pub(super) use self::structure::Surroundings;
use super::Role;
use super::graph::Graph;
use super::voxels::Voxels;

/// A set of voxels, and what it is taken for.
pub(super) struct Piece {
    pub role: Role,
    pub clearance: f32,
    pub scrap: bool,
}

/// The piece of each voxel, and the pieces.
pub(super) fn find(voxels: &Voxels, surroundings: &Surroundings) -> (Vec<u32>, Vec<Piece>) {
    let (patch_of, mut patches, mut borders) = patches::grow(voxels);
    let mut partition = Partition::of_patches(patches.clone(), borders.clone());
    partition.merge(&[0.5], affinity::coplanar);
    if surroundings.eye.is_none() {
        orientation::orient(&mut patches, &borders, &partition);
    }
    let structure = Structure::find(&partition.regions, surroundings);
    let roles: Vec<_> = partition.regions.iter().map(|face| structure.holding(face, 0.9)).collect();
    let role_of: Vec<_> = partition.region_of.iter().map(|&face| roles[face as usize]).collect();
    borders.retain(|border| border.ends.iter().all(|&patch| role_of[patch as usize].is_none()));
    let judged = borders.into_iter().map(|mut border| {
        let [a, b] = border.ends.map(|patch| patch as usize);
        border.judge(&patches[a], &patches[b], surroundings.eye);
        Border { ends: [a, b].map(|patch| partition.region_of[patch]), ..border }
    });
    partition.borders = combine(judged, partition.regions.len());
    partition.merge(&[0.1, 0.05], affinity::convex);
    let mut is_free = vec![true; partition.regions.len()];
    for (&part, role) in partition.region_of.iter().zip(&role_of) {
        is_free[part as usize] = role.is_none();
    }
    bridge(&mut partition, &is_free);
    partition.merge(&[3.0, 2.5, 2.0, 1.5, 1.0, 0.7, 0.4, 0.2], affinity::one_object);
    let mut structure = structure;
    structure.0.extend(Structure::find(&partition.regions, surroundings).0);
    let mut pieces: Vec<_> = partition
        .regions
        .iter()
        .map(|region| Piece::of(region, &structure, surroundings))
        .collect();
    for (&piece, role) in partition.region_of.iter().zip(role_of) {
        pieces[piece as usize].role = role.unwrap_or(pieces[piece as usize].role);
    }
    (patch_of.iter().map(|&patch| partition.region_of[patch as usize]).collect(), pieces)
}

/// Adds borders between parts that are near but do not touch, as when an object hides some of itself.
fn bridge(partition: &mut Partition, is_free: &[bool]) {
    let regions = &partition.regions;
    let parts: Vec<_> =
        (0..regions.len()).filter(|&at| is_free[at] && regions[at].voxels >= 4.0).collect();
    let graph = Graph::new(parts.iter().map(|&at| regions[at].mean).collect());
    let pairs =
        (0..parts.len()).flat_map(|a| graph.around(a).take(6.0_f32 as usize).map(move |b| [a, b]));
    let bridges = pairs.filter_map(|pair| {
        let [a, b] = pair.map(|at| parts[at]);
        let apart = regions[a].bounds.apart(&regions[b].bounds) / regions[a].size();
        (apart < 10.0).then(|| Border::new([a as u32, b as u32], 0.0, (apart + 1.0).max(3.0)))
    });
    partition.borders = combine(partition.borders.iter().copied().chain(bridges), regions.len());
}

impl Piece {
    fn of(region: &Region, structure: &Structure, surroundings: &Surroundings) -> Self {
        let size = region.size();
        let is_flat = region.variance([0.0, 0.0, 1.0]).sqrt()
            < 0.4 * size + 0.02 * region.bounds.width()
            && region.smoothness() < 0.3;
        let range = crate::vector::dot(region.mean, region.mean).sqrt();
        let role = if surroundings.has_ground
            && is_flat
            && region.bounds.top().abs() < 0.05 * range + 2.0 * size
            && region.voxels >= 8.0
        {
            Role::Ground
        } else if surroundings.has_ground && region.bounds.top() < 0.0 {
            Role::Background
        } else if let Some(role) = structure.holding(region, 1.3) {
            role
        } else if region.voxels < 8.0 {
            Role::None
        } else {
            Role::Object
        };
        let clearance = if surroundings.has_ground {
            (region.bounds.bottom() + size / 2.0).max(0.0)
        } else {
            0.0
        };
        Self { role, clearance, scrap: false }
    }
}
