//! Agglomerative clustering: all distances, then the merges.

use std::ops::ControlFlow;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::merging::links;
use crate::metric::Items;
use crate::{Dendrogram, Error, Metric};

/// The most items that can be linked. Their distances then take 2.1 GB.
pub const MAX_ITEMS: usize = 32_768;

/// The largest distance, so that a sum over a cluster stays finite.
pub const MAX_DISTANCE: f32 = 1e33;

/// Rows of the distance matrix in one task: few enough that their items stay in the cache.
const ROWS_A_TASK: usize = 32;

/// Rows of the distance matrix between two reports of progress.
const ROWS_A_REPORT: usize = 32 * ROWS_A_TASK;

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
pub fn cluster(values: &[f32], width: usize, params: &Params) -> Result<Dendrogram, Error> {
    cluster_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// [`cluster`], reporting the share of distances computed to a callback that can cancel the job.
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
    let distances = all_distances(count, &|first, rows| items.fill(first, rows), progress)?;
    Dendrogram::from_links(count, links(distances, count, params.linkage))
}

/// Clusters items `0..items` under the caller's distance, which is asked once for each `i < j`.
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
    let distances = all_distances(within_limit(items)?, &fill, &|_| ControlFlow::Continue(()))?;
    Dendrogram::from_links(items, links(distances, items, linkage))
}

fn within_limit(items: usize) -> Result<usize, Error> {
    if items <= MAX_ITEMS { Ok(items) } else { Err(Error::TooManyItems(items)) }
}

/// Fills consecutive rows of the distance matrix, given the first one's item.
type Fill<'a> = &'a (dyn Fn(usize, &mut [&mut [f32]]) + Sync);

/// The upper triangle of the distance matrix, row after row.
fn all_distances(
    items: usize,
    fill: Fill,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Vec<f32>, Error> {
    let mut distances = vec![0.0; items * items.saturating_sub(1) / 2];
    let mut rest = distances.as_mut_slice();
    let mut rows: Vec<_> =
        (1..items).rev().filter_map(|length| rest.split_off_mut(..length)).collect();
    for (start, rows) in (0..).step_by(ROWS_A_REPORT).zip(rows.chunks_mut(ROWS_A_REPORT)) {
        if progress(1.0 - (1.0 - start as f32 / items as f32).powi(2)).is_break() {
            return Err(Error::Cancelled);
        }
        let fault = rows.par_chunks_mut(ROWS_A_TASK).enumerate().find_map_first(|(task, rows)| {
            let first = start + task * ROWS_A_TASK;
            fill(first, rows);
            (first..).zip(rows).find_map(|(item, row)| bad_distance(item, row))
        });
        fault.map_or(Ok(()), Err)?;
    }
    Ok(distances)
}

fn bad_distance(item: usize, row: &[f32]) -> Option<Error> {
    let is_bad = |distance: &f32| !(0.0..=MAX_DISTANCE).contains(distance);
    // Counting has no early exit, so it is vectorised.
    if row.iter().filter(|distance| is_bad(distance)).count() == 0 {
        return None;
    }
    let place = row.iter().position(is_bad)?;
    Some(Error::Distance { first: item, second: item + 1 + place, value: row[place] })
}
