//! Finds the neighbours of all the points of a leaf at once, one point to a lane.

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;

use super::Neighborhood;
use super::moments::Moments;
use super::totals::NodeTotals;
use crate::lanes::{LANES, Lanes, length_squared, offsets};
use crate::tree::{Node, Tree};

/// Candidates that share one pass over the least distances.
const TOGETHER: usize = 4;

/// A [`Neighborhood`], with what its search needs beside the tree.
pub(super) enum Search {
    Radius(f32, NodeTotals),
    Nearest(usize),
}

impl Search {
    pub fn new(tree: &Tree, neighborhood: Neighborhood) -> Self {
        match neighborhood {
            Neighborhood::Radius(radius) => {
                Self::Radius(radius, dispatch!(Level::new(), simd => NodeTotals::new(simd, tree)))
            }
            Neighborhood::Nearest(count) => Self::Nearest(count),
        }
    }
}

/// Scratch memory that serves one leaf after another.
#[derive(Default)]
pub(super) struct Gatherer {
    pending: Vec<Node>,
    /// For each lane, the least squared distances so far, ascending.
    least: Vec<[f32; LANES]>,
    /// The points that have been among some lane's nearest.
    candidates: Vec<crate::Point>,
}

impl Gatherer {
    #[inline(always)]
    pub fn moments<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        leaf: usize,
        search: &Search,
    ) -> Moments<S> {
        let queries = tree.leaves[leaf].load(simd);
        self.pending.clear();
        self.pending.extend(tree.around(leaf));
        self.pending.push(Node { level: 0, index: leaf });
        match *search {
            Search::Radius(radius, ref totals) => {
                self.within(simd, tree, totals, queries, radius * radius)
            }
            Search::Nearest(count) => {
                self.find_nearest(simd, tree, queries, count.min(tree.order.len()));
                self.of_nearest(simd, queries)
            }
        }
    }

    #[simd]
    fn within<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree,
        totals: &NodeTotals,
        queries: Lanes<S>,
        limit: f32,
    ) -> Moments<S> {
        let mut moments = Moments::new(simd);
        while let Some(node) = self.pending.pop() {
            let Some(extent) = tree.extent(node) else { continue };
            let reached = extent.distances_squared(queries).simd_le(limit);
            if !reached.any_true() {
                continue;
            }
            if !(reached & extent.farthest_squared(queries).simd_gt(limit)).any_true() {
                moments.add_total(offsets(queries, extent.low), reached, totals.of(node));
            } else if node.level > 0 {
                self.pending.extend(node.children());
            } else {
                let leaf = &tree.leaves[node.index];
                for lane in 0..LANES {
                    let offset = offsets(queries, leaf.point(lane));
                    moments.add(offset, length_squared(offset).simd_le(limit));
                }
            }
        }
        moments
    }

    #[simd]
    fn find_nearest<S: Simd>(&mut self, simd: S, tree: &Tree, queries: Lanes<S>, count: usize) {
        self.candidates.clear();
        self.least.clear();
        self.least.resize(count, [f32::INFINITY; LANES]);
        while let Some(node) = self.pending.pop() {
            let Some(extent) = tree.extent(node) else { continue };
            let limit = f32x16::simd_from(simd, self.least[count - 1]);
            if !extent.distances_squared(queries).simd_lt(limit).any_true() {
                continue;
            }
            if node.level > 0 {
                self.pending.extend(node.children());
                continue;
            }
            // Every point is written and only a useful one kept, as a branch would be mispredicted.
            let (mut useful, mut kept) = ([[f32::INFINITY; LANES]; LANES + TOGETHER], 0);
            let known = self.candidates.len();
            self.candidates.resize(known + LANES, [0.0; 3]);
            for lane in 0..LANES {
                let point = tree.leaves[node.index].point(lane);
                let distances = length_squared(offsets(queries, point));
                (useful[kept], self.candidates[known + kept]) = (distances.into(), point);
                kept += usize::from(distances.simd_lt(limit).any_true());
            }
            self.candidates.truncate(known + kept);
            useful[kept] = [f32::INFINITY; LANES];
            for distances in &useful.as_chunks::<TOGETHER>().0[..kept.div_ceil(TOGETHER)] {
                self.insert(simd, distances);
            }
        }
    }

    /// Sorts distances into each lane's least. They order as their bits do, which compare faster.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, simd: S, distances: &[[f32; LANES]; TOGETHER]) {
        let mut sinking = [u32x16::splat(simd, 0); TOGETHER];
        for (bits, &distances) in sinking.iter_mut().zip(distances) {
            *bits = f32x16::simd_from(simd, distances).to_bits();
        }
        for rank in &mut self.least {
            let mut held = f32x16::simd_from(simd, *rank).to_bits();
            for bits in &mut sinking {
                (held, *bits) = (held.min(*bits), held.max(*bits));
            }
            *rank = f32x16::from_bits(held).into();
        }
    }

    #[simd]
    fn of_nearest<S: Simd>(&self, simd: S, queries: Lanes<S>) -> Moments<S> {
        let limit = f32x16::simd_from(simd, self.least[self.least.len() - 1]);
        // Of the points that tie for last place, only as many count as there is room for.
        let mut room = f32x16::splat(simd, 0.0);
        for &rank in &self.least {
            room = limit.simd_eq(rank).select(room + 1.0, room);
        }
        let mut moments = Moments::new(simd);
        for &point in &self.candidates {
            let offset = offsets(queries, point);
            let distances = length_squared(offset);
            let tied = distances.simd_eq(limit) & room.simd_gt(0.0);
            room = tied.select(room - 1.0, room);
            moments.add(offset, distances.simd_lt(limit) | tied);
        }
        moments
    }
}
