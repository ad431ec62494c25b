//! Agglomerative clustering: all distances, then the merges.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::matrix::Matrix;
use crate::merging::links;
use crate::metric::Items;
use crate::{Dendrogram, Error, Metric};

/// The most items that can be linked. Their distances then take 3.6 GB.
pub const MAX_ITEMS: usize = 30_000;

/// The largest distance, so that a sum over a cluster stays finite.
pub const MAX_DISTANCE: f32 = 1e33;

/// The distance between two clusters, from those between their items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Linkage {
    /// That of the nearest pair. Follows long, thin shapes.
    Single,
    /// That of the farthest pair. Gives compact clusters.
    Complete,
    /// The mean over all pairs.
    #[default]
    Average,
}

/// How to cluster. The default is average linkage on histogram intersection.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Params {
    /// The distance between items.
    pub metric: Metric,
    /// The distance between clusters.
    pub linkage: Linkage,
}

/// Clusters the rows of `values`, each `width` long, in time and memory quadratic in their number.
///
/// # Errors
/// If the values do not make whole rows or do not suit the metric, or there are too many rows.
pub fn cluster(values: &[f32], width: usize, params: &Params) -> Result<Dendrogram, Error> {
    cluster_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// [`cluster`], reporting the share of distances computed to a callback that can cancel the job.
///
/// # Errors
/// As [`cluster`], and [`Error::Cancelled`].
pub fn cluster_with_progress(
    values: &[f32],
    width: usize,
    params: &Params,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Dendrogram, Error> {
    if width == 0 || !values.len().is_multiple_of(width) {
        return Err(Error::Shape { values: values.len(), width });
    }
    let count = within_limit(values.len() / width)?;
    let items = Items::new(values, width, params.metric)?;
    let mut matrix = Matrix::new(count, &|first, rows| items.fill(first, rows), progress)?;
    Dendrogram::from_links(count, links(matrix.distances(), count, params.linkage))
}

/// Clusters items `0..items` under the caller's distance, which is asked once for each `i < j`.
///
/// # Errors
/// If there are too many items, or a distance is negative, NaN or above [`MAX_DISTANCE`].
pub fn cluster_by(
    items: usize,
    linkage: Linkage,
    distance: impl Fn(usize, usize) -> f32 + Sync,
) -> Result<Dendrogram, Error> {
    let fill = |first: usize, rows: &mut [&mut [f32]]| {
        for (item, row) in (first..).zip(rows) {
            (item + 1..)
                .zip(row.iter_mut())
                .for_each(|(other, slot)| *slot = distance(item, other));
        }
    };
    let mut matrix = Matrix::new(within_limit(items)?, &fill, &|_| ControlFlow::Continue(()))?;
    Dendrogram::from_links(items, links(matrix.distances(), items, linkage))
}

fn within_limit(items: usize) -> Result<usize, Error> {
    if items <= MAX_ITEMS { Ok(items) } else { Err(Error::TooManyItems(items)) }
}
