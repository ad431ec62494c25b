//! Each item's nearest neighbours, found without an n-by-n matrix.

mod blocks;
mod descent;
pub(crate) mod kd_tree;
mod neighbor;

pub use neighbor::Neighbor;

use rayon::prelude::*;

use crate::items::Items;
use crate::progress::Stage;
use crate::rows::Rows;
use crate::{Distance, Error};

/// The most neighbours that an item may have in a graph.
pub const MAX_NEIGHBORS: usize = 1024;

/// Up to this many items, every pair is measured and the graph is exact.
pub const EXACT_ITEMS: usize = 4096;

/// Rows up to this wide are points: they are searched exactly with a k-d tree, however many there
/// are.
pub const POINT_WIDTH: usize = 8;

/// CEMD ranks this many times as many L1 neighbours as it keeps.
const SHORTLIST_FACTOR: usize = 2;

/// The same number of nearest neighbours for every item.
#[derive(Clone, Debug, PartialEq)]
pub struct NeighborGraph {
    lists: Vec<Neighbor>,
    items: usize,
    degree: usize,
    recall: f32,
}

impl NeighborGraph {
    /// The number of items.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The number of neighbours that each item has: as many as were asked for, or all the other
    /// items if that is fewer.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// An item's neighbours, nearest first and never itself. An item that does not exist has none.
    #[inline]
    pub fn neighbors(&self, item: usize) -> &[Neighbor] {
        if item < self.items { &self.lists[item * self.degree..][..self.degree] } else { &[] }
    }

    /// The share of the true nearest neighbours that were found: 1 for an exact search, and
    /// otherwise measured on a sample of the items. Under CEMD it is the recall of the L1
    /// shortlist.
    pub fn recall(&self) -> f32 {
        self.recall
    }

    pub(crate) fn build(
        items: &Items,
        neighbors: usize,
        seed: u64,
        stage: Stage,
    ) -> Result<Self, Error> {
        let degree = neighbors.min(items.count.saturating_sub(1));
        let exact = |lists| Self { lists, items: items.count, degree, recall: 1.0 };
        Ok(match items.rows {
            _ if degree == 0 => exact(Vec::new()),
            Some((rows, Distance::Cemd)) => {
                let under_l1 = Items::of_rows(rows, Distance::L1)?;
                let shortlist =
                    Self::build(&under_l1, SHORTLIST_FACTOR * degree, seed, stage.part(0.0, 0.5))?;
                shortlist.reranked(items, degree, stage.part(0.5, 1.0))?
            }
            Some((rows, distance)) if rows.width <= POINT_WIDTH => {
                exact(kd_tree::all_nearest(rows, distance, degree))
            }
            _ if items.count <= EXACT_ITEMS => exact(blocks::all_nearest(items, degree, stage)?),
            _ => {
                let mut graph = exact(descent::all_nearest(items, degree, seed, stage)?);
                graph.recall = descent::recall(items, &graph);
                graph
            }
        })
    }

    /// The nearest `degree` of each list under another distance.
    fn reranked(&self, items: &Items, degree: usize, stage: Stage) -> Result<Self, Error> {
        const BATCH: usize = 256;
        let mut lists = vec![Neighbor::NONE; self.items * degree];
        for (batch, batch_lists) in lists.chunks_mut(BATCH * degree).enumerate() {
            stage.report((batch * BATCH) as f32 / self.items as f32)?;
            batch_lists.par_chunks_mut(degree).enumerate().for_each(|(offset, list)| {
                let item = batch * BATCH + offset;
                for &Neighbor { index, .. } in self.neighbors(item) {
                    Neighbor { index, distance: items.distance(item, index as usize) }
                        .enter_once(list);
                }
            });
        }
        Ok(Self { lists, degree, ..*self })
    }
}

/// The `neighbors` nearest rows to each row of a row-major matrix.
///
/// The search is exact for rows up to [`POINT_WIDTH`] wide or up to [`EXACT_ITEMS`] of them. Beyond
/// that it is approximate, takes about n log n distances, follows `seed`, and reports its
/// [recall](NeighborGraph::recall).
///
/// # Errors
/// The values do not make whole rows or are not finite, or `neighbors` is 0 or above
/// [`MAX_NEIGHBORS`].
pub fn neighbor_graph(
    values: &[f32],
    width: usize,
    distance: Distance,
    neighbors: usize,
    seed: u64,
) -> Result<NeighborGraph, Error> {
    check_neighbors("neighbors", neighbors)?;
    NeighborGraph::build(
        &Items::of_rows(Rows::new(values, width)?, distance)?,
        neighbors,
        seed,
        Stage::silent(),
    )
}

/// As [`neighbor_graph`], for `count` items of any kind. `distance(a, b)` is called only with
/// `a < b`, and need not obey the triangle inequality.
///
/// # Errors
/// A distance is negative or not finite, or `neighbors` is 0 or above [`MAX_NEIGHBORS`].
pub fn neighbor_graph_by(
    count: usize,
    distance: impl Fn(usize, usize) -> f32 + Sync,
    neighbors: usize,
    seed: u64,
) -> Result<NeighborGraph, Error> {
    check_neighbors("neighbors", neighbors)?;
    Items::under(count, distance, |items| {
        NeighborGraph::build(items, neighbors, seed, Stage::silent())
    })
}

pub(crate) fn check_neighbors(name: &'static str, neighbors: usize) -> Result<(), Error> {
    Error::check_count(name, neighbors, (1..=MAX_NEIGHBORS).contains(&neighbors), "from 1 to 1024")
}
