//! Which joins of the tree are to be undone, and the evidence for each number of clusters.

use super::TWIN;
use crate::joining::{Candidate, Link};

/// Numbers are weighed up to this many times the best.
const HORIZON: usize = 3;

/// The run of joins that were made because two means were near.
#[derive(Default)]
pub(super) struct Twins {
    /// The number of joins before the first.
    pub first: usize,
    pub distances: Vec<f32>,
}

impl Twins {
    /// Parting twins loses, however few links they have.
    pub fn overrule(&self, gains: &mut [f32]) {
        for (gain, distance) in gains[self.first..].iter_mut().zip(&self.distances) {
            *gain = distance / TWIN - 1.0;
        }
    }
}

/// The same tree, with the joins last whose undoing gains most in all. A large cluster is joined up
/// more thinly than two small ones touch, so no one height of the tree as it grew need be right.
pub(super) fn weakest_last(links: &[Link], gains: &[f32]) -> (Vec<Link>, Vec<f32>) {
    let undone = undone(links, gains);
    let mut order: Vec<usize> = (0..links.len()).collect();
    order.sort_by_key(|&at| undone[at]);
    let mut height = 0.0;
    let raised = |at: usize| {
        height = links[at].2.max(height);
        ((links[at].0, links[at].1, height), gains[at])
    };
    order.into_iter().map(raised).unzip()
}

/// The joins that [`weakest_last`] puts first.
pub(super) fn kept(links: &[Link], gains: &[f32]) -> Vec<Link> {
    links
        .iter()
        .zip(undone(links, gains))
        .filter(|(_, undone)| !undone)
        .map(|(link, _)| *link)
        .collect()
}

/// Whether each join is among those whose undoing gains most in all.
fn undone(links: &[Link], gains: &[f32]) -> Vec<bool> {
    // The most that can be gained within each cluster, and by undoing each join and some below it.
    let mut within = vec![0.0; links.len() + 1];
    let total = |(&(kept, absorbed, _), gain): (&Link, &f32)| {
        within[kept] = f32::max(within[kept] + within[absorbed] + gain, 0.0);
        within[kept]
    };
    let totals: Vec<f32> = links.iter().zip(gains).map(total).collect();
    let mut whole = vec![false; links.len() + 1];
    let mut undone = vec![false; links.len()];
    for (at, &(kept, absorbed, _)) in links.iter().enumerate().rev() {
        undone[at] = !whole[kept] && totals[at] > 0.0;
        (whole[kept], whole[absorbed]) = (!undone[at], !undone[at]);
    }
    undone
}

/// Scores each number of clusters by the gains of the joins that it undoes.
pub(super) fn candidates(gains: &[f32]) -> Vec<Candidate> {
    let mut candidates = Candidate::summing(gains.iter().rev().copied());
    let best = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    candidates.truncate(best.map_or(1, |best| (HORIZON * best.clusters).max(10)));
    candidates
}
