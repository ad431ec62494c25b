//! The graph of nearest neighbours.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::Point;
use crate::lanes::{LANES, length_squared, offsets};
use crate::tree::{Node, Tree};
use crate::vector::distance_squared;

/// One more than the ring around a voxel on a flat surface, and the voxel itself.
pub(super) const DEGREE: usize = 10;

/// Points with their neighbours, however far away those are.
pub(super) struct Graph {
    pub points: Vec<Point>,
    /// Nearest first, starting with the voxel itself, which also fills the places left over.
    pub neighbors: Vec<[u32; DEGREE]>,
    /// The square of the distance to the last of them, which says how sparse the scan is there.
    pub reach_squared: Vec<f32>,
}

impl Graph {
    /// Of points that are finite.
    pub fn new(points: Vec<Point>) -> Self {
        let tree = Tree::new(&points);
        let leaves = (0..tree.leaves.len()).into_par_iter().with_min_len(16);
        let found = leaves.map_init(
            Vec::new,
            |pending, leaf| dispatch!(Level::new(), simd => nearest(simd, &tree, leaf, pending)),
        );
        let mut neighbors = vec![[0; DEGREE]; points.len()];
        for (ranks, voxels) in found.collect::<Vec<_>>().iter().zip(tree.order.chunks(LANES)) {
            for (lane, &voxel) in voxels.iter().enumerate() {
                let index = |rank: &[u32; LANES]| tree.order.get(rank[lane] as usize).copied();
                neighbors[voxel as usize] =
                    ranks.each_ref().map(|rank| index(rank).unwrap_or(voxel));
            }
        }
        let reach = |(around, &point): (&[u32; DEGREE], &Point)| {
            let last = around[DEGREE.min(points.len()) - 1];
            distance_squared(point, points[last as usize])
        };
        let reach_squared = neighbors.iter().zip(&points).map(reach).collect();
        Self { points, neighbors, reach_squared }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// The neighbours of a voxel other than itself, nearest first.
    #[inline]
    pub fn around(&self, voxel: usize) -> impl Iterator<Item = usize> + Clone {
        self.neighbors[voxel][1..].iter().map(|&other| other as usize)
    }
}

/// For each rank, the place in the tree of that neighbour of each of a leaf's points.
#[simd]
fn nearest<S: Simd>(
    simd: S,
    tree: &Tree,
    leaf: usize,
    pending: &mut Vec<Node>,
) -> [[u32; LANES]; DEGREE] {
    let queries = tree.leaves[leaf].load(simd);
    let mut least = [f32x16::splat(simd, f32::INFINITY); DEGREE];
    let mut places = [u32x16::splat(simd, u32::MAX); DEGREE];
    pending.extend(tree.around(leaf));
    pending.push(Node { level: 0, index: leaf });
    while let Some(node) = pending.pop() {
        let Some(extent) = tree.extent(node) else { continue };
        if !extent.distances_squared(queries).simd_lt(least[DEGREE - 1]).any_true() {
            continue;
        }
        if node.level > 0 {
            pending.extend(node.children());
            continue;
        }
        for lane in 0..LANES {
            let mut distance =
                length_squared(offsets(queries, tree.leaves[node.index].point(lane)));
            if !distance.simd_lt(least[DEGREE - 1]).any_true() {
                continue;
            }
            let mut place = u32x16::splat(simd, (node.index * LANES + lane) as u32);
            for (held, held_place) in least.iter_mut().zip(&mut places) {
                let nearer = distance.simd_lt(*held);
                (*held, distance) =
                    (nearer.select(distance, *held), nearer.select(*held, distance));
                (*held_place, place) =
                    (nearer.select(place, *held_place), nearer.select(*held_place, place));
            }
        }
    }
    places.map(Into::into)
}
