//! The weighted graph over objects that the spectral cut divides.

use nalgebra::DMatrix;
use objdisc_hierarchy::l1;
use rayon::prelude::*;

/// The width of the broad kernel, as a share of the mean distance between objects.
const KERNEL_WIDTH: f32 = 1.0 / 3.0;

/// The weight of all the broad kernel's edges, against 1 for all the edges to neighbours.
const KERNEL_WEIGHT: f32 = 2.0;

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
/// outlier to something. Alone they know no distances, so a cut would halve a large, tight class
/// rather than part two small ones. A Gaussian kernel of one width for all objects makes that cut
/// expensive.
pub(super) fn affinity(distances: &DMatrix<f32>, neighbors: usize) -> DMatrix<f32> {
    let count = distances.nrows();
    let neighbors = neighbors.min(count - 1);
    let width = (KERNEL_WIDTH * (total(distances) / (count * count) as f64) as f32).max(1e-30);
    let mut weights = distances.map(|distance| gaussian(distance / width));
    weights.fill_diagonal(0.0);
    let edges = (count * neighbors) as f32;
    weights *= KERNEL_WEIGHT * edges / (total(&weights) as f32).max(1.0);

    for (object, distances) in distances.column_iter().enumerate() {
        let mut others: Vec<usize> = (0..count).filter(|&other| other != object).collect();
        others.select_nth_unstable_by(neighbors - 1, |&a, &b| {
            distances[a].total_cmp(&distances[b]).then(a.cmp(&b))
        });
        for &other in &others[..neighbors] {
            weights[(object, other)] += 0.5;
            weights[(other, object)] += 0.5;
        }
    }
    weights
}

/// Cut off where it no longer matters, because subnormal weights make every product slow.
fn gaussian(widths: f32) -> f32 {
    if widths < 5.0 { (-widths * widths).exp() } else { 0.0 }
}

fn total(matrix: &DMatrix<f32>) -> f64 {
    matrix.iter().copied().map(f64::from).sum()
}
