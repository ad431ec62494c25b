//! The mean and covariance of a weighted set of points.

use std::array::from_fn;

use super::algebra::{Vector, minus, plus_scaled};
use super::sample::Sample;
use super::shape::Member;

#[derive(Clone, Copy)]
pub(super) struct Moments<const D: usize> {
    pub mass: f32,
    pub mean: Vector<D>,
    /// The covariance matrix.
    pub scatter: [[f64; D]; D],
    /// The members' mean blur.
    pub blur: f32,
}

impl<const D: usize> Moments<D> {
    pub fn of(sample: &Sample<D>, members: &[Member]) -> Self {
        let origin = sample.points[members[0].0 as usize];
        let (mut mass, mut blur, mut sum, mut products) = (0.0, 0.0, [0.0; D], [[0.0; D]; D]);
        for &(point, share) in members {
            let (offset, weight) =
                (minus(&sample.points[point as usize], &origin).map(f64::from), f64::from(share));
            mass += weight;
            blur += share * sample.blur(point as usize);
            for row in 0..D {
                sum[row] += weight * offset[row];
                products[row] =
                    from_fn(|column| products[row][column] + weight * offset[row] * offset[column]);
            }
        }
        let shift = sum.map(|sum: f64| sum / mass);
        let scatter = from_fn(|row| {
            from_fn(|column| products[row][column] / mass - shift[row] * shift[column])
        });
        Self {
            mass: mass as f32,
            mean: from_fn(|axis| origin[axis] + shift[axis] as f32),
            scatter,
            blur: blur / mass as f32,
        }
    }

    /// The moments of both sets together.
    pub fn with(&self, other: &Self) -> Self {
        let mass = self.mass + other.mass;
        let (step, share) = (minus(&other.mean, &self.mean), other.mass / mass);
        let between = |row: usize, column: usize| {
            f64::from(share * (1.0 - share)) * f64::from(step[row]) * f64::from(step[column])
        };
        let mixed = |a: f64, b: f64| a + f64::from(share) * (b - a);
        Self {
            mass,
            mean: plus_scaled(&self.mean, share, &step),
            scatter: from_fn(|row| {
                from_fn(|column| {
                    mixed(self.scatter[row][column], other.scatter[row][column])
                        + between(row, column)
                })
            }),
            blur: self.blur + share * (other.blur - self.blur),
        }
    }

    /// The length of the points' description under their Gaussian in `width` dimensions, up to a
    /// constant for each.
    pub fn entropy(&self, width: usize) -> f32 {
        let mut matrix = self.scatter;
        let mut determinant = 1.0;
        for pivot in 0..width {
            let variance = matrix[pivot][pivot].max(0.0) + f64::from(self.blur);
            determinant *= variance;
            for row in pivot + 1..width {
                let factor = matrix[row][pivot] / variance;
                matrix[row] =
                    from_fn(|column| matrix[row][column] - factor * matrix[pivot][column]);
            }
        }
        0.5 * self.mass * determinant.ln() as f32
    }
}
