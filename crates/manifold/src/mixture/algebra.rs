//! Vectors and symmetric matrices of a few dimensions, on the stack. nalgebra's decompositions
//! cannot be called for a generic size without allocating, and the mixture needs thousands of them.

use std::array::from_fn;

pub(super) type Vector<const D: usize> = [f32; D];

#[inline]
pub(super) fn dot<const D: usize>(a: &Vector<D>, b: &Vector<D>) -> f32 {
    (1..D).fold(a[0] * b[0], |sum, axis| sum + a[axis] * b[axis])
}

#[inline]
pub(super) fn minus<const D: usize>(a: &Vector<D>, b: &Vector<D>) -> Vector<D> {
    from_fn(|axis| a[axis] - b[axis])
}

#[inline]
pub(super) fn scaled<const D: usize>(factor: f32, vector: &Vector<D>) -> Vector<D> {
    from_fn(|axis| factor * vector[axis])
}

/// The sum of the vectors, each times its weight.
pub(super) fn combined<const D: usize, const N: usize>(
    weights: &Vector<N>,
    vectors: &[Vector<D>; N],
) -> Vector<D> {
    (0..N).fold([0.0; D], |sum, at| plus_scaled(&sum, weights[at], &vectors[at]))
}

/// What is left of a vector when its parts along some orthonormal ones are taken away.
pub(super) fn rejected<const D: usize>(vector: &Vector<D>, basis: &[Vector<D>]) -> Vector<D> {
    basis.iter().fold(*vector, |rest, along| plus_scaled(&rest, -dot(&rest, along), along))
}

/// `a + factor * b`.
#[inline]
pub(super) fn plus_scaled<const D: usize>(a: &Vector<D>, factor: f32, b: &Vector<D>) -> Vector<D> {
    from_fn(|axis| a[axis] + factor * b[axis])
}

#[inline]
pub(super) fn squared_distance<const D: usize>(a: &Vector<D>, b: &Vector<D>) -> f32 {
    let offset = minus(a, b);
    dot(&offset, &offset)
}

/// The vector at unit length, or zero if it is zero.
pub(super) fn unit<const D: usize>(vector: Vector<D>) -> Vector<D> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.map(|value| value / length)
}

/// The eigenvalues and unit eigenvectors of a symmetric matrix, largest first, by Jacobi's
/// rotations.
pub(super) fn eigen<const D: usize>(mut matrix: [[f64; D]; D]) -> [(f32, Vector<D>); D] {
    const MAX_SWEEPS: usize = 12;
    let mut vectors: [[f64; D]; D] = from_fn(|row| from_fn(|column| f64::from(row == column)));
    for _ in 0..MAX_SWEEPS {
        let mut diagonal = true;
        for (p, q) in (0..D).flat_map(|q| (0..q).map(move |p| (p, q))) {
            if matrix[p][q].powi(2) <= 1e-8 * (matrix[p][p] * matrix[q][q]).abs() {
                continue;
            }
            diagonal = false;
            let cotangent = (matrix[q][q] - matrix[p][p]) / (2.0 * matrix[p][q]);
            let tangent =
                cotangent.signum() / (cotangent.abs() + (cotangent * cotangent + 1.0).sqrt());
            let cosine = 1.0 / (tangent * tangent + 1.0).sqrt();
            let rotate = |a: f64, b: f64| (cosine * (a - tangent * b), cosine * (tangent * a + b));
            for row in &mut matrix {
                (row[p], row[q]) = rotate(row[p], row[q]);
            }
            for rows in [&mut matrix, &mut vectors] {
                let rotated: [_; D] = from_fn(|axis| rotate(rows[p][axis], rows[q][axis]));
                (rows[p], rows[q]) = (rotated.map(|pair| pair.0), rotated.map(|pair| pair.1));
            }
        }
        if diagonal {
            break;
        }
    }
    let mut pairs = from_fn(|axis| {
        (matrix[axis][axis].max(0.0) as f32, vectors[axis].map(|value| value as f32))
    });
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

/// Solves `matrix * x = right` for a positive definite matrix, in its first `size` rows and
/// columns.
pub(super) fn solve<const N: usize>(
    mut matrix: [[f32; N]; N],
    mut right: Vector<N>,
    size: usize,
) -> Vector<N> {
    for pivot in 0..size {
        for row in pivot + 1..size {
            let factor = matrix[row][pivot] / matrix[pivot][pivot];
            matrix[row] = plus_scaled(&matrix[row], -factor, &matrix[pivot]);
            right[row] -= factor * right[pivot];
        }
    }
    let mut solution = [0.0; N];
    for row in (0..size).rev() {
        solution[row] = (right[row] - dot(&matrix[row], &solution)) / matrix[row][row];
    }
    solution
}

/// A number from 0 to 1 for each index, such that those of any run of indices cover the range
/// evenly.
pub(super) fn evenly_spread(index: usize) -> f32 {
    const GOLDEN_RATIO: u32 = 0x9E37_79B9;
    ((index as u32).wrapping_mul(GOLDEN_RATIO) >> 8) as f32 / (1 << 24) as f32
}
