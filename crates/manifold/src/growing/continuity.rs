//! Erai's local patch, and the continuity score that is measured against it.

use nalgebra::{DMatrix, DVector};

use crate::Error;
use crate::rows::Rows;

/// A patch keeps the fewest leading directions that hold this share of its variance.
const VARIANCE_KEPT: f64 = 0.9;

/// A flat piece of a manifold: the mean and leading principal components of a few neighbouring
/// items.
#[derive(Clone, Debug, PartialEq)]
pub struct Patch {
    mean: DVector<f64>,
    /// Unit directions with the standard deviation along each, widest first.
    axes: Vec<(DVector<f64>, f64)>,
}

/// How well an item continues a [`Patch`]. Both parts are lengths, and lower is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Continuity {
    /// The scaled projected distance: the sum over the patch's axes of the offset along each,
    /// stretched by how much narrower the patch is there than along its widest axis.
    pub scaled_projected_distance: f32,
    /// The distance from the flat that the patch spans.
    pub embedding_error: f32,
}

impl Continuity {
    /// The continuity score: `alpha` of the scaled projected distance and `1 - alpha` of the
    /// embedding error.
    pub fn score(self, alpha: f32) -> f32 {
        alpha * self.scaled_projected_distance + (1.0 - alpha) * self.embedding_error
    }
}

impl Patch {
    /// Fits a patch to the rows of a row-major matrix. It costs the square of the smaller side
    /// times the larger.
    ///
    /// # Errors
    /// There are no rows, or the values do not make whole rows or are not finite.
    pub fn fit(values: &[f32], width: usize) -> Result<Self, Error> {
        let rows = Rows::new(values, width)?;
        Error::check_count("the number of rows", rows.count(), rows.count() > 0, "at least 1")?;
        Ok(Self::of_members(rows, &(0..rows.count()).collect::<Vec<_>>()))
    }

    pub(crate) fn of_members(rows: Rows, members: &[usize]) -> Self {
        let values =
            members.iter().flat_map(|&member| rows.row(member)).map(|&value| f64::from(value));
        let mut offsets = DMatrix::from_iterator(rows.width, members.len(), values);
        let mean = offsets.column_mean();
        offsets.column_iter_mut().for_each(|mut offset| offset -= &mean);

        // The scatter matrix and the Gram matrix share their eigenvalues, so the smaller one
        // serves.
        let by_gram = members.len() < rows.width;
        let eigen = if by_gram { offsets.tr_mul(&offsets) } else { &offsets * offsets.transpose() }
            .symmetric_eigen();
        let mut pairs: Vec<_> =
            eigen.eigenvectors.column_iter().zip(eigen.eigenvalues.iter().copied()).collect();
        pairs.sort_by(|a, b| b.1.total_cmp(&a.1));

        let mut missing = VARIANCE_KEPT * eigen.eigenvalues.sum();
        let mut axes = Vec::new();
        for (vector, scatter) in pairs {
            if missing <= 0.0 || scatter <= 0.0 {
                break;
            }
            let direction =
                if by_gram { &offsets * vector / scatter.sqrt() } else { vector.into_owned() };
            axes.push((direction, (scatter / members.len() as f64).sqrt()));
            missing -= scatter;
        }
        Self { mean, axes }
    }

    /// The estimated dimension of the manifold here: the fewest directions that hold 90% of the
    /// variance. It is 0 when the rows are all the same.
    pub fn dimension(&self) -> usize {
        self.axes.len()
    }

    /// How well `item` continues the patch, or `None` if it is not as wide as the patch's rows.
    pub fn continuity(&self, item: &[f32]) -> Option<Continuity> {
        if item.len() != self.mean.len() {
            return None;
        }
        let offset = DVector::from_iterator(item.len(), item.iter().map(|&value| f64::from(value)))
            - &self.mean;
        let (mut scaled, mut squared_error) = (0.0, offset.norm_squared());
        for (direction, deviation) in &self.axes {
            let along = direction.dot(&offset);
            scaled += along.abs() * self.axes[0].1 / deviation;
            squared_error -= along * along;
        }
        Some(Continuity {
            scaled_projected_distance: scaled as f32,
            embedding_error: squared_error.max(0.0).sqrt() as f32,
        })
    }
}
