//! Manifold growing as it was published: labels spread from item to item along the best
//! continuations.

mod branching;
mod continuity;

pub use branching::Branching;
pub use continuity::{Continuity, Patch};

use std::collections::VecDeque;

use rayon::prelude::*;

use crate::NeighborGraph;
use crate::items::Items;

/// The weight of the scaled projected distance in the continuity score. Erai gives none.
const ALPHA: f32 = 0.5;

/// The neighbours that make an item's patch, with the item itself. Erai gives no number.
const PATCH_NEIGHBORS: usize = 8;

/// The degree of the graph that growing needs.
pub(crate) fn degree(branching: Branching) -> usize {
    branching.limits().1.max(PATCH_NEIGHBORS)
}

/// The cluster of each item, numbered in the order in which they were started.
///
/// Erai starts each cluster at any unlabelled item. Here it is the one with the closest neighbours,
/// so that the order of the input does not matter.
pub(crate) fn grow(items: &Items, graph: &NeighborGraph, branching: Branching) -> Vec<usize> {
    const UNLABELED: usize = usize::MAX;
    let (wanted, looked_at) = branching.limits();
    let ranked: Vec<Vec<u32>> =
        (0..items.count).into_par_iter().map(|item| by_continuity(items, graph, item)).collect();
    let spread: Vec<f32> = (0..items.count)
        .map(|item| graph.neighbors(item).iter().map(|neighbor| neighbor.distance).sum())
        .collect();
    let mut starts: Vec<usize> = (0..items.count).collect();
    starts.sort_by(|&a, &b| spread[a].total_cmp(&spread[b]));

    let mut labels = vec![UNLABELED; items.count];
    let mut clusters = 0;
    let mut queue = VecDeque::new();
    for start in starts {
        if labels[start] != UNLABELED {
            continue;
        }
        labels[start] = clusters;
        queue.push_back(start);
        while let Some(item) = queue.pop_front() {
            let waiting = queue.len();
            let candidates = ranked[item].iter().take(looked_at).map(|&next| next as usize);
            queue.extend(candidates.filter(|&next| labels[next] == UNLABELED).take(wanted));
            queue.range(waiting..).for_each(|&next| labels[next] = clusters);
        }
        clusters += 1;
    }
    labels
}

/// An item's neighbours, best continuation of its patch first. Items without coordinates have no
/// patch, and their neighbours stay in order of distance.
fn by_continuity(items: &Items, graph: &NeighborGraph, item: usize) -> Vec<u32> {
    let mut neighbors: Vec<u32> =
        graph.neighbors(item).iter().map(|neighbor| neighbor.index).collect();
    if let Some((rows, _)) = items.rows {
        let nearest = neighbors.iter().take(PATCH_NEIGHBORS).map(|&index| index as usize);
        let patch = Patch::of_members(rows, &nearest.chain([item]).collect::<Vec<_>>());
        let score = |index: u32| {
            patch.continuity(rows.row(index as usize)).map(|fit| fit.score(ALPHA).to_bits())
        };
        neighbors.sort_by_cached_key(|&index| score(index));
    }
    neighbors
}
