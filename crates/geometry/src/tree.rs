//! A k-d tree whose leaves are one vector wide.

use fearless_simd::{Level, dispatch, i32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::cells::CHUNK;
use crate::extent::Extent;
use crate::lanes::{Block, LANES};
use crate::quantile::ordered;
use crate::{Error, Point, is_finite};

/// Up to this many points, comparing all pairs is faster than selecting the median.
const RANKED: usize = 128;

/// The finite points of a cloud in full leaves, under a binary tree that needs no pointers.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub leaves: Vec<Block>,
    /// The index of the point in each lane of each leaf.
    pub order: Vec<u32>,
    /// The box of each node, level by level from the leaves up to the root.
    levels: Vec<Vec<Extent>>,
}

/// The subtree over the `2^level` leaves from `index * 2^level` on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub level: usize,
    pub index: usize,
}

impl Node {
    #[inline(always)]
    pub fn children(self) -> [Self; 2] {
        [0, 1].map(|side| Self { level: self.level - 1, index: 2 * self.index + side })
    }
}

impl Tree {
    pub fn new(points: &[Point]) -> Self {
        let entries = arranged(points);
        let leaves = entries.par_chunks(LANES).with_min_len(CHUNK / LANES).map(|leaf| {
            let points = leaf.iter().map(|entry| entry.0);
            (Block::new(points.clone()), Extent::of(points))
        });
        let (leaves, extents): (Vec<_>, Vec<_>) = leaves.unzip();
        let join = |pair: &[Extent]| pair[0].join(pair[pair.len() - 1]);
        let above =
            |level: &Vec<Extent>| (level.len() > 1).then(|| level.chunks(2).map(join).collect());
        let levels = std::iter::successors(Some(extents), above).collect();
        Self { leaves, order: entries.iter().map(|entry| entry.1).collect(), levels }
    }

    pub fn root(&self) -> Node {
        Node { level: self.levels.len() - 1, index: 0 }
    }

    /// `None` for a node past the last leaf.
    #[inline(always)]
    pub fn extent(&self, node: Node) -> Option<&Extent> {
        self.levels[node.level].get(node.index)
    }

    /// The subtrees that hold everything but one leaf, farthest in the tree first.
    #[inline(always)]
    pub fn around(&self, leaf: usize) -> impl Iterator<Item = Node> {
        (0..self.root().level).rev().map(move |level| Node { level, index: (leaf >> level) ^ 1 })
    }
}

/// The indices of the finite points, in an order that keeps near points together.
///
/// It is the order of a k-d tree's leaves: a run of 16, 32, 64... that starts at a multiple of its
/// length fills one box. Lay your own data out in it to rule out whole runs at a time.
pub fn compact_order(points: &[Point]) -> Result<Vec<u32>, Error> {
    Error::check_count(points)?;
    Ok(arranged(points).iter().map(|entry| entry.1).collect())
}

fn arranged(points: &[Point]) -> Vec<(Point, u32)> {
    let mut entries = Vec::with_capacity(points.len());
    entries.extend(points.iter().copied().zip(0..).filter(|(point, _)| is_finite(point)));
    arrange(&mut entries);
    entries
}

/// Splits across the widest axis, giving the lower side a power of two of leaves.
fn arrange(entries: &mut [(Point, u32)]) {
    if entries.len() <= LANES {
        return;
    }
    let middle = entries.len().next_power_of_two() / 2;
    let sample = (0..LANES).map(|at| entries[at * entries.len() / LANES].0);
    let extent = Extent::of(sample);
    let axis = extent.widest_axis();
    if entries.len() <= RANKED {
        dispatch!(Level::new(), simd => sort_by_rank(simd, entries, axis, extent.low[axis]));
    } else {
        entries.select_nth_unstable_by_key(middle, |entry| ordered(entry.0[axis]));
    }
    let (lower, upper) = entries.split_at_mut(middle);
    if middle >= CHUNK / 8 {
        rayon::join(|| arrange(lower), || arrange(upper));
    } else {
        arrange(lower);
        arrange(upper);
    }
}

/// Sorts a few entries along an axis with no branch, by counting those that come before each.
#[simd]
fn sort_by_rank<S: Simd>(simd: S, entries: &mut [(Point, u32)], axis: usize, from: f32) {
    let (mut keys, mut unsorted) = ([0; RANKED], [([0.0; 3], 0); RANKED]);
    for (at, entry) in entries.iter().enumerate() {
        // The place breaks ties, in bits that matter little once `from` is taken off.
        (keys[at], unsorted[at]) =
            (ordered(entry.0[axis] - from) & -(RANKED as i32) | at as i32, *entry);
    }
    let count = entries.len();
    for (own, unsorted) in keys.chunks_exact(LANES).zip(unsorted[..count].chunks(LANES)) {
        let (own, mut ranks) = (i32x16::from_slice(simd, own), i32x16::splat(simd, 0));
        for &other in &keys[..count] {
            ranks = own.simd_gt(other).select(ranks + 1, ranks);
        }
        for (&entry, rank) in unsorted.iter().zip(ranks.to_array()) {
            entries[rank as usize] = entry;
        }
    }
}
