//! Search for the k nearest points.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::extent::Extent;
use crate::lanes::{LANES, length_squared, offsets, set_lanes};
use crate::tree::{Node, Tree};
use crate::{Error, Point, is_finite};

/// A point that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbor {
    /// Its index in the cloud that was searched.
    pub index: u32,
    /// The square of its distance from the query.
    pub distance_squared: f32,
}

/// Finds the points nearest to any position, exactly.
///
/// Building takes O(n log n) time and a query about O(log n + k²), so it suits k up to some
/// hundreds. Repeated points do not slow it. Non-finite points are never found.
#[derive(Clone, Debug)]
pub struct NearestSearch {
    tree: Tree,
}

impl NearestSearch {
    /// Indexes a copy of `points`.
    pub fn new(points: &[Point]) -> Result<Self, Error> {
        Error::check_count(points)?;
        Ok(Self { tree: Tree::new(points) })
    }

    /// The `count` points nearest to `query`, nearest first, or all if there are fewer.
    ///
    /// A query that is itself one of the points finds itself. A non-finite one finds nothing.
    pub fn nearest(&self, query: Point, count: usize) -> Vec<Neighbor> {
        let count = count.min(self.tree.order.len());
        let mut search = Search { query, count, found: Vec::with_capacity(count) };
        if count > 0 && is_finite(&query) {
            dispatch!(Level::new(), simd => search.descend(simd, &self.tree, self.tree.root()));
        }
        search.found
    }
}

struct Search {
    query: Point,
    count: usize,
    found: Vec<Neighbor>,
}

impl Search {
    #[inline(always)]
    fn wants(&self, distance_squared: f32) -> bool {
        self.found.get(self.count - 1).is_none_or(|last| distance_squared < last.distance_squared)
    }

    #[simd]
    fn descend<S: Simd>(&mut self, simd: S, tree: &Tree, node: Node) {
        if node.level == 0 {
            return self.scan(simd, tree, node.index);
        }
        let here = Extent { low: self.query, high: self.query };
        let mut children = node
            .children()
            .map(|child| (child, tree.extent(child).map(|extent| extent.gap_squared(&here))));
        if children[1].1 < children[0].1 {
            children.reverse();
        }
        for (child, distance) in children {
            if distance.is_some_and(|distance| self.wants(distance)) {
                self.descend(simd, tree, child);
            }
        }
    }

    #[inline(always)]
    fn scan<S: Simd>(&mut self, simd: S, tree: &Tree, leaf: usize) {
        let distances = length_squared(offsets(tree.leaves[leaf].load(simd), self.query));
        let limit = self.found.get(self.count - 1).map_or(f32::INFINITY, |n| n.distance_squared);
        for lane in set_lanes(distances.simd_le(limit).to_bitmask()) {
            let distance_squared = distances[lane];
            if self.wants(distance_squared) {
                self.found.truncate(self.count - 1);
                let at = self.found.partition_point(|n| n.distance_squared <= distance_squared);
                let index = tree.order[leaf * LANES + lane];
                self.found.insert(at, Neighbor { index, distance_squared });
            }
        }
    }
}
