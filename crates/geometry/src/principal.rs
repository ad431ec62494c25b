//! Principal axes of a set of points.

use nalgebra::{Matrix3, Vector3};

use crate::Point;
use crate::vector::{canonical, centroid, sub};

/// The directions in which points vary, most first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Principal {
    /// The points' centroid.
    pub mean: Point,
    /// Unit vectors at right angles, each with its largest component positive.
    pub axes: [Point; 3],
    /// The variance along each.
    pub variances: [f64; 3],
}

impl Principal {
    /// Of the finite points. `None` if there are none, or their offsets overflow.
    pub fn of(points: impl Iterator<Item = Point> + Clone) -> Option<Self> {
        let mean = centroid(points.clone())?;
        let (mut scatter, mut count) = (Matrix3::zeros(), 0.0);
        for point in points.filter(crate::is_finite) {
            let offset = Vector3::from(sub(point, mean).map(f64::from));
            scatter += offset * offset.transpose();
            count += 1.0;
        }
        let eigen = (scatter / count).try_symmetric_eigen(f64::EPSILON, 100)?;
        let mut ranks = [0, 1, 2];
        ranks.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
        let axes = ranks
            .map(|rank| canonical([0, 1, 2].map(|row| eigen.eigenvectors[(row, rank)] as f32)));
        let variances = ranks.map(|rank| eigen.eigenvalues[rank].max(0.0));
        axes.iter().all(crate::is_finite).then_some(Self { mean, axes, variances })
    }
}
