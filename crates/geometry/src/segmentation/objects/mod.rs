//! From voxels to objects: patches merge into faces, faces into convex parts, and parts into objects.

mod affinity;
mod border;
mod bounds;
mod freestanding;
mod merging;
mod orientation;
mod patches;
mod piece;
mod posts;
mod region;
mod structure;
mod surfaces;
mod surroundings;

use self::border::{Border, combine};
use self::merging::Partition;
pub(super) use self::piece::Piece;
use self::region::Region;
use self::structure::Structure;
pub(super) use self::surroundings::Surroundings;
use super::Role;
use super::graph::Graph;
use super::voxels::Voxels;

/// The log-odds that the first rounds of merging parts ask for.
const SCHEDULE: [f32; 8] = [3.0, 2.5, 2.0, 1.5, 1.0, 0.7, 0.4, 0.2];

/// How far a face may lie from a wall or the ceiling and be part of it, in voxels.
const FLUSH: f32 = 0.9;

/// A part is bridged to this many of its nearest, across at most this many voxels.
const BRIDGES: usize = 6;
const LONGEST_BRIDGE: f32 = 16.0;

/// The piece of each voxel, and the pieces.
pub(super) fn find(voxels: &Voxels, surroundings: &Surroundings) -> (Vec<u32>, Vec<Piece>) {
    let (patch_of, mut patches, mut borders) = patches::grow(voxels, surroundings.oriented);
    let mut partition = Partition::of_patches(patches.clone(), borders.clone());
    partition.merge(&[0.5], surfaces::coplanar);
    if !surroundings.oriented {
        orientation::orient(&mut patches, &borders, &partition, surroundings.eye);
    }

    let mut structure = Structure::default();
    structure.extend(&partition.regions, surroundings);
    let roles: Vec<_> =
        partition.regions.iter().map(|face| structure.holding(face, FLUSH)).collect();
    let role_of: Vec<_> = partition.region_of.iter().map(|&face| roles[face as usize]).collect();
    borders.retain(|border| border.ends.iter().all(|&patch| role_of[patch as usize].is_none()));
    judge(&mut partition, &patches, borders);
    partition.merge(&[0.1, 0.05], surfaces::convex);

    bridge(&mut partition, &role_of);
    let (detail, has_sensor) = (affinity::detail(voxels), surroundings.eye.is_some());
    partition.merge(&SCHEDULE, |small, large, border| {
        affinity::one_object(small, large, border, detail, has_sensor)
    });

    // In a coarse scan, a person under a tree would pass for its trunk.
    if detail > 0.5 {
        freestanding::join(&mut partition, &structure);
    }

    // A wall that is too noisy to have been one face has come together by now.
    structure.extend(&partition.regions, surroundings);
    let piece = |(region, role): (&Region, Option<Role>)| match role {
        Some(role) => Piece { role, ..Piece::default() },
        None => Piece::of(region, &structure, surroundings, detail),
    };
    let mut pieces = partition.regions.iter().zip(partition.spread(&role_of)).map(piece).collect();
    let mut piece_of: Vec<_> =
        patch_of.iter().map(|&patch| partition.region_of[patch as usize]).collect();
    posts::free(voxels, &mut piece_of, &mut pieces);
    (piece_of, pieces)
}

/// Gives a partition the borders of its patches, with the shape of the surface across each.
fn judge(partition: &mut Partition, patches: &[Region], borders: Vec<Border>) {
    let judged = borders.into_iter().map(|mut border| {
        let [a, b] = border.ends.map(|patch| patch as usize);
        border.judge(&patches[a], &patches[b]);
        Border { ends: [a, b].map(|patch| partition.region_of[patch]), ..border }
    });
    partition.borders = combine(judged, partition.regions.len());
}

/// Adds borders between parts that are near but do not touch, as when a thing hides some of itself.
fn bridge(partition: &mut Partition, role_of: &[Option<Role>]) {
    let (regions, roles) = (&partition.regions, partition.spread(role_of));
    let parts: Vec<_> =
        (0..regions.len()).filter(|&at| roles[at].is_none() && regions[at].voxels >= 4.0).collect();
    let graph = Graph::new(parts.iter().map(|&at| regions[at].mean).collect());
    let pairs = (0..parts.len()).flat_map(|a| graph.around(a).take(BRIDGES).map(move |b| [a, b]));
    let bridges = pairs.filter_map(|pair| {
        let [a, b] = pair.map(|at| parts[at]);
        let apart = regions[a].bounds.apart(&regions[b].bounds) / regions[a].size();
        let gap = (apart + 1.0).max(3.0);
        (apart < LONGEST_BRIDGE).then(|| Border::new([a as u32, b as u32], 0.0, gap))
    });
    partition.borders = combine(partition.borders.iter().copied().chain(bridges), regions.len());
}
