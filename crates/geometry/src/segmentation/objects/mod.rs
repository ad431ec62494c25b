//! From voxels to objects: patches merge into faces, faces into convex parts, and parts into objects.

mod affinity;
mod border;
mod bounds;
mod merging;
mod orientation;
mod patches;
mod piece;
mod posts;
mod region;
mod structure;

use self::border::{Border, combine};
use self::merging::Partition;
pub(super) use self::piece::Piece;
use self::structure::Structure;
pub(super) use self::structure::Surroundings;
use super::graph::Graph;
use super::voxels::Voxels;

/// The piece of each voxel, and the pieces.
pub(super) fn find(voxels: &Voxels, surroundings: &Surroundings) -> (Vec<u32>, Vec<Piece>) {
    let (patch_of, mut patches, mut borders) = patches::grow(voxels, surroundings.oriented);
    let mut partition = Partition::of_patches(patches.clone(), borders.clone());
    partition.merge(&[0.5], affinity::coplanar);
    if !surroundings.oriented {
        orientation::orient(&mut patches, &borders, &partition, surroundings.eye);
    }
    let mut structure = Structure::find(&partition.regions, surroundings);
    let roles: Vec<_> = partition.regions.iter().map(|face| structure.holding(face, 0.9)).collect();
    let role_of: Vec<_> = partition.region_of.iter().map(|&face| roles[face as usize]).collect();
    borders.retain(|border| border.ends.iter().all(|&patch| role_of[patch as usize].is_none()));
    let judged = borders.into_iter().map(|mut border| {
        let [a, b] = border.ends.map(|patch| patch as usize);
        border.judge(&patches[a], &patches[b]);
        Border { ends: [a, b].map(|patch| partition.region_of[patch]), ..border }
    });
    partition.borders = combine(judged, partition.regions.len());
    partition.merge(&[0.1, 0.05], affinity::convex);
    let mut is_free = vec![true; partition.regions.len()];
    for (&part, role) in partition.region_of.iter().zip(&role_of) {
        is_free[part as usize] = role.is_none();
    }
    bridge(&mut partition, &is_free);
    let detail = affinity::detail(voxels);
    partition.merge(&[3.0, 2.5, 2.0, 1.5, 1.0, 0.7, 0.4, 0.2], |small, large, border| {
        affinity::one_object(small, large, border, detail)
    });
    structure.0.extend(Structure::find(&partition.regions, surroundings).0);
    let mut pieces: Vec<_> = partition
        .regions
        .iter()
        .map(|region| Piece::of(region, &structure, surroundings, detail))
        .collect();
    for (&piece, role) in partition.region_of.iter().zip(role_of) {
        pieces[piece as usize].role = role.unwrap_or(pieces[piece as usize].role);
    }
    let mut piece_of: Vec<_> =
        patch_of.iter().map(|&patch| partition.region_of[patch as usize]).collect();
    free_posts(voxels, &mut piece_of, &mut pieces);
    (piece_of, pieces)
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

fn free_posts(voxels: &Voxels, piece_of: &mut [u32], pieces: &mut Vec<Piece>) {
    let mut members = vec![Vec::new(); pieces.len()];
    for (voxel, &piece) in piece_of.iter().enumerate() {
        if pieces[piece as usize].role == crate::Role::Object {
            members[piece as usize].push(voxel);
        }
    }
    for (piece, members) in members.iter().enumerate().filter(|(_, members)| !members.is_empty()) {
        let standing = |&at: &usize| {
            [voxels.graph.points[at][0], voxels.graph.points[at][1], voxels.list[at].height]
        };
        let points: Vec<_> = members.iter().map(standing).collect();
        if let Some(at_foot) = posts::at_foot(&points, voxels.list[members[0]].size) {
            for (&voxel, _) in members.iter().zip(at_foot).filter(|(_, at_foot)| *at_foot) {
                piece_of[voxel] = pieces.len() as u32;
            }
            pieces.push(pieces[piece]);
        }
    }
}
