//! Joins voxels into objects.

use super::background::Background;
use super::graph::Graph;
use crate::sets::DisjointSets;
use crate::vector::distance_squared;

/// The object of each voxel, named by one of its voxels.
pub(super) fn join(graph: &Graph, _: &Background, gap: f32) -> Vec<u32> {
    let mut sets = DisjointSets::new(graph.len());
    let (tight, wide) = ((0.9 * gap).powi(2), (3.0 * gap).powi(2));
    for voxel in 0..graph.len() {
        for other in graph.around(voxel) {
            let distance = distance_squared(graph.points[voxel], graph.points[other]);
            if distance <= tight
                || (distance <= wide && graph.around(other).any(|back| back == voxel))
            {
                sets.join(voxel, other);
            }
        }
    }
    (0..graph.len()).map(|voxel| sets.find(voxel) as u32).collect()
}
