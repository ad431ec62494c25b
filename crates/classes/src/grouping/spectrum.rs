//! The leading eigenvectors of a graph.

use nalgebra::DMatrix;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Vectors iterated beyond those wanted: the last wanted one converges by its gap to the last
/// spare.
const SPARE_VECTORS: usize = 10;

/// Rounds of subspace iteration, each ending in an orthogonalisation.
const ROUNDS: usize = 8;

/// Multiplications in a round.
const STEPS: usize = 6;

/// Added to every eigenvalue, so that the negative ones do not compete with the small positive
/// ones.
const SHIFT: f32 = 0.3;

/// The leading eigenpairs of a graph's degree-normalised weights, largest first.
pub(super) struct Spectrum {
    /// Near 1 for each part that a random walk seldom leaves.
    pub values: Vec<f32>,
    vectors: DMatrix<f32>,
}

impl Spectrum {
    /// The first `count` pairs of symmetric `weights`, in which every node has an edge.
    pub fn new(weights: &DMatrix<f32>, count: usize, seed: u64) -> Self {
        let nodes = weights.nrows();
        let factors = weights.column_sum().map(|degree| degree.sqrt().recip());
        let walk = weights.map_with_location(|i, j, weight| {
            weight * factors[i] * factors[j] + if i == j { SHIFT } else { 0.0 }
        });
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let columns = nodes.min(count + SPARE_VECTORS);
        let mut basis = DMatrix::from_fn(nodes, columns, |_, _| rng.random_range(-1.0..1.0));
        for _ in 0..ROUNDS {
            basis = (0..STEPS).fold(basis, |basis, _| &walk * basis).qr().q();
        }
        let pairs = (basis.transpose() * (&walk * &basis)).cast::<f64>().symmetric_eigen();
        let mut order: Vec<usize> = (0..columns).collect();
        order.sort_by(|&a, &b| pairs.eigenvalues[b].total_cmp(&pairs.eigenvalues[a]));
        order.truncate(count);
        Self {
            values: order.iter().map(|&pair| pairs.eigenvalues[pair] as f32 - SHIFT).collect(),
            vectors: basis * pairs.eigenvectors.select_columns(&order).cast(),
        }
    }

    /// Each node as a unit vector of its first `width` coordinates, row after row. The nodes of a
    /// well separated part point the same way.
    pub fn embedding(&self, width: usize) -> Vec<f32> {
        let mut nodes = self.vectors.columns(0, width).transpose();
        for mut node in nodes.column_iter_mut() {
            node.try_normalize_mut(f32::MIN_POSITIVE);
        }
        nodes.data.into()
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn values_match_a_full_decomposition() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let mut weights = DMatrix::from_fn(90, 90, |i, j| {
            rng.random::<f32>().powi(4) * if i % 6 == j % 6 { 1.0 } else { 0.05 }
        });
        weights += weights.transpose();
        let degrees = weights.column_sum();
        let walk = weights.map_with_location(|i, j, w| w / (degrees[i] * degrees[j]).sqrt());
        let mut expected: Vec<f32> = walk.symmetric_eigenvalues().data.into();
        expected.sort_by(|a, b| b.total_cmp(a));
        assert_abs_diff_eq!(
            Spectrum::new(&weights, 6, 0).values[..],
            expected[..6],
            epsilon = 1e-4
        );
    }
}
