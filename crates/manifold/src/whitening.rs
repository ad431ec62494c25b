//! A learnt metric that shrinks the directions in which one thing varies.

use nalgebra::{DMatrix, DMatrixView};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::items::Items;
use crate::progress::{Progress, Stage};
use crate::rows::Rows;
use crate::{Distance, Error, NeighborGraph};

/// The widest rows that can be whitened. Fitting takes time cubic in the width.
pub const MAX_WHITENED_WIDTH: usize = 2048;

/// Each round finds its neighbours under the metric of the one before.
const ROUNDS: usize = 3;
const NEIGHBORS: usize = 10;
/// The steps of the random walk over which an item's surroundings are averaged.
const STEPS: usize = 5;
/// The least share of the total variance that is added to every direction.
const LEAST_PRIOR: f64 = 5e-4;
/// Rows are multiplied in blocks of one size, so a row's result does not depend on its company.
const BLOCK: usize = 32;

/// A linear map after which the differences within one thing are equally large in all directions.
///
/// Views of a turning object differ widely along a few directions, and little along those that tell
/// it from other objects. After whitening, Euclidean distance is led by the second kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whitening {
    width: usize,
    /// Column by column.
    matrix: Vec<f32>,
}

impl Whitening {
    /// Learns without labels, from how each row differs from the mean of its surroundings in the
    /// neighbour graph. The order of the rows does not matter.
    ///
    /// # Errors
    /// The values do not make whole rows or are not finite, the rows are wider than
    /// [`MAX_WHITENED_WIDTH`], or `progress` breaks.
    pub fn along_manifolds(
        values: &[f32],
        width: usize,
        seed: u64,
        progress: Progress,
    ) -> Result<Self, Error> {
        let distinct = checked(values, width)?.distinct();
        Self::learn(Rows { values: &distinct.values, width }, seed, Stage::whole(progress))
    }

    /// Learns from how each row differs from the mean of its cluster.
    ///
    /// # Errors
    /// As [`along_manifolds`](Self::along_manifolds), or there is not one label a row, each below
    /// the number of rows.
    pub fn within_clusters(values: &[f32], width: usize, labels: &[usize]) -> Result<Self, Error> {
        let rows = checked(values, width)?;
        let count = labels.len();
        Error::check_count(
            "the number of labels",
            count,
            count == rows.count(),
            "one for each row",
        )?;
        let last = labels.iter().copied().max().unwrap_or(0);
        Error::check_count("a label", last, last < count.max(1), "below the number of rows")?;
        let mut sums = vec![(0.0, vec![0.0; width]); last + 1];
        for (row, &label) in values.chunks_exact(width).zip(labels) {
            sums[label].0 += 1.0;
            sums[label].1.iter_mut().zip(row).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        let mean = |&label: &usize| {
            let (size, sums) = &sums[label];
            sums.iter().map(move |sum| (sum / size) as f32)
        };
        Ok(Self::about(rows, labels.iter().flat_map(mean).collect()))
    }

    /// The length of the rows that it maps, before and after.
    pub fn width(&self) -> usize {
        self.width
    }

    /// Maps each row of a row-major matrix.
    ///
    /// # Errors
    /// The values do not make whole rows of this width, or are not finite.
    pub fn apply(&self, values: &[f32]) -> Result<Vec<f32>, Error> {
        let width = Rows::new(values, self.width)?.width;
        let matrix = DMatrixView::from_slice(&self.matrix, width, width);
        let mut mapped = values.to_vec();
        mapped.par_chunks_mut(BLOCK * width).for_each(|rows| {
            let mut block = DMatrix::zeros(width, BLOCK);
            block.as_mut_slice()[..rows.len()].copy_from_slice(rows);
            rows.copy_from_slice(&(matrix * block).as_slice()[..rows.len()]);
        });
        Ok(mapped)
    }

    /// Checks a whitening that was decoded rather than learnt.
    ///
    /// # Errors
    /// Its matrix is not square or not finite.
    pub fn validate(&self) -> Result<(), Error> {
        let rows = checked(&self.matrix, self.width)?.count();
        Error::check_count(
            "the number of rows of a whitening",
            rows,
            rows == self.width,
            "its width",
        )
    }

    pub(crate) fn learn(rows: Rows, seed: u64, stage: Stage) -> Result<Self, Error> {
        let learn_round = |round: usize, values: &[f32]| {
            let items = Items::of_rows(Rows::new(values, rows.width)?, Distance::L2)?;
            let part = stage.part(round as f32 / ROUNDS as f32, (round + 1) as f32 / ROUNDS as f32);
            let graph = NeighborGraph::build(&items, NEIGHBORS, seed, part)?;
            Ok(Self::about(rows, surroundings(rows, &graph)))
        };
        (1..ROUNDS).try_fold(learn_round(0, rows.values)?, |last: Self, round| {
            learn_round(round, &last.apply(rows.values)?)
        })
    }

    /// Whitens the differences between the rows and their `centers`.
    fn about(rows: Rows, mut centers: Vec<f32>) -> Self {
        let width = rows.width;
        // Halves cannot overflow, and the scale is put back below.
        centers.iter_mut().zip(rows.values).for_each(|(at, value)| *at = 0.5 * value - 0.5 * *at);
        let mut covariance = scatter(&centers, width) * (4.0 / rows.count().max(1) as f64);
        // Few rows leave most directions unmeasured, and those must not be taken for steady.
        let prior = covariance.trace() * LEAST_PRIOR.max(1.0 / rows.count().max(1) as f64);
        covariance.set_diagonal(&covariance.diagonal().add_scalar(prior));
        let identity = DMatrix::identity(width, width);
        let inverse_root =
            covariance.cholesky().and_then(|root| root.l().solve_lower_triangular(&identity));
        let usable = |matrix: &DMatrix<f64>| matrix.iter().all(|&value| (value as f32).is_finite());
        let matrix = inverse_root.filter(usable).unwrap_or(identity);
        Self { width, matrix: matrix.iter().map(|&value| value as f32).collect() }
    }
}

pub(crate) fn checked(values: &[f32], width: usize) -> Result<Rows<'_>, Error> {
    Error::check_count("width", width, width <= MAX_WHITENED_WIDTH, "at most 2048 for whitening")?;
    Rows::new(values, width)
}

/// The sum of the rows' outer products.
fn scatter(values: &[f32], width: usize) -> DMatrix<f64> {
    const SHARES: usize = 8;
    let share = (values.len() / width).div_ceil(SHARES).max(256) * width;
    let of_share = |rows: &[f32]| {
        rows.chunks(256 * width).fold(DMatrix::zeros(width, width), |mut sum, rows| {
            let block = DMatrixView::from_slice(rows, width, rows.len() / width).map(f64::from);
            sum.gemm(1.0, &block, &block.transpose(), 1.0);
            sum
        })
    };
    let shares: Vec<DMatrix<f64>> = values.par_chunks(share).map(of_share).collect();
    shares.into_iter().fold(DMatrix::zeros(width, width), |sum, share| sum + share)
}

/// For each row, the mean of where a short random walk from it ends, along edges in either
/// direction.
fn surroundings(rows: Rows, graph: &NeighborGraph) -> Vec<f32> {
    let mut adjacent = vec![Vec::new(); rows.count()];
    for item in 0..rows.count() {
        for neighbor in graph.neighbors(item) {
            adjacent[item].push(neighbor.index as usize);
            adjacent[neighbor.index as usize].push(item);
        }
    }
    (0..STEPS).fold(rows.values.to_vec(), |before, _| {
        let before = Rows { values: &before, ..rows };
        let mut after = vec![0.0; rows.values.len()];
        after.par_chunks_exact_mut(rows.width).zip(&adjacent).for_each(|(mean, adjacent)| {
            let share = 1.0 / adjacent.len() as f32;
            for &other in adjacent {
                mean.iter_mut().zip(before.row(other)).for_each(|(mean, at)| *mean += share * at);
            }
        });
        after
    })
}
