//! The weighted graph over objects that the spectral cut divides.

use nalgebra::DMatrix;
use objdisc_hierarchy::l1;
use rayon::prelude::*;

/// The width of the broad kernel, as a share of the mean distance between objects.
const KERNEL_WIDTH: f32 = 1.0 / 3.0;

/// The weight of all the broad kernel's edges, against 1 for all the edges to neighbours.
const KERNEL_WEIGHT: f32 = 2.0;

/// The neighbours whose edges have full weight, however long they are.
const FULL_EDGES: usize = 3;

/// The L1 distance between every two objects.
pub(super) fn distances(objects: &[&[f32]]) -> DMatrix<f32> {
    let rows = objects.par_iter().flat_map_iter(|a| objects.iter().map(|b| l1(a, b)));
    // Finite descriptors can still be too far apart for their sum to be.
    let rows = rows.map(|distance| distance.min(f32::MAX));
    DMatrix::from_vec(objects.len(), objects.len(), rows.collect())
}

/// Symmetric weights between at least two objects, the sum of two graphs.
///
/// Edges to each object's nearest `neighbors` follow a class however far it spreads, and tie an
/// outlier to something. Alone they know no common scale, so a cut would halve a large, tight class
/// rather than part two small ones. A Gaussian kernel of one width for all objects makes that cut
/// expensive.
pub(super) fn affinity(distances: &DMatrix<f32>, neighbors: usize) -> DMatrix<f32> {
    let count = distances.nrows();
    let neighbors = neighbors.min(count - 1);
    let width = (KERNEL_WIDTH * (total(distances) / (count * count) as f64) as f32).max(1e-30);
    let mut weights = distances.map(|distance| gaussian(distance / width));
    weights.fill_diagonal(0.0);
    let edges: Vec<_> = (0..count).flat_map(|object| edges(distances, object, neighbors)).collect();
    let edge_total: f32 = edges.iter().map(|edge| edge.2).sum();
    weights *= KERNEL_WEIGHT * edge_total / (total(&weights) as f32).max(1.0);
    for (object, other, weight) in edges {
        weights[(object, other)] += weight / 2.0;
        weights[(other, object)] += weight / 2.0;
    }
    weights
}

/// The weighted edges from an object to its nearest. Those that are much longer than its first few
/// fade, or a class of fewer members than `neighbors` would be tied to another.
fn edges(distances: &DMatrix<f32>, object: usize, neighbors: usize) -> Vec<(usize, usize, f32)> {
    let distances = distances.column(object);
    let nearer = |a: &usize, b: &usize| distances[*a].total_cmp(&distances[*b]).then(a.cmp(b));
    let mut others: Vec<usize> = (0..distances.len()).filter(|&other| other != object).collect();
    others.select_nth_unstable_by(neighbors - 1, nearer);
    others.truncate(neighbors);
    others.sort_unstable_by(nearer);
    let near = distances[others[FULL_EDGES.min(neighbors) - 1]];
    let weight = |distance: f32| if distance <= near { 1.0 } else { (near / distance).powi(4) };
    others.into_iter().map(|other| (object, other, weight(distances[other]))).collect()
}

/// Cut off where it no longer matters, because subnormal weights make every product slow.
fn gaussian(widths: f32) -> f32 {
    if widths < 5.0 { (-widths * widths).exp() } else { 0.0 }
}

fn total(matrix: &DMatrix<f32>) -> f64 {
    matrix.iter().copied().map(f64::from).sum()
}
