//! Finds the pairs of patches that one patch describes more briefly.

use rayon::prelude::*;

use super::fitting::fit;
use super::patches::{Mixture, united};
use super::sample::Sample;
use super::shape::Shape;

/// What a Gaussian loses on evenly spread points, in nats for each point and dimension: half of
/// ln(πe/6), rounded up. It is forgiven along a manifold, or even a straight line would stay in
/// many pieces.
pub(super) const EVENNESS_LOSS: f32 = 0.2;

/// The loss for each point that is forgiven otherwise, since refining the merged patch wins about
/// that much back.
pub(super) const SLACK: f32 = 0.05;

/// A merged patch follows the same manifold as its parts if it is at most this much noisier.
const MAX_NOISE_GROWTH: f32 = 1.2;

/// Curves of this many points are also tried with those beyond their neighbours, which lie across a
/// crossing.
const POINTS_TO_JUMP: f32 = 30.0;

/// For each patch, the one that it merges into, or itself. The best savings go first, and at least
/// `fewest` are left.
pub(super) fn pairs<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    fewest: usize,
) -> Vec<usize> {
    let Mixture { shapes, members, .. } = mixture;
    let saving = |&(a, b): &(usize, usize)| {
        let (both, entropy) = united(&members[a], &members[b]);
        let merged = fit(sample, &both);
        let saving = shapes[a].cost() + shapes[b].cost() - entropy - merged.cost()
            + forgiven(&shapes[a], &shapes[b], &merged);
        (saving > 0.0).then_some((saving, a, b))
    };
    let mut savings: Vec<_> = candidates(mixture).par_iter().filter_map(saving).collect();
    savings.sort_by(|a, b| b.0.total_cmp(&a.0));

    let mut target: Vec<usize> = (0..shapes.len()).collect();
    let mut taken = vec![false; shapes.len()];
    let mut left = shapes.len();
    for (_, a, b) in savings {
        if left > fewest && !taken[a] && !taken[b] && !mixture.parted(sample, &[a], &[b]) {
            (taken[a], taken[b], target[b]) = (true, true, a);
            left -= 1;
        }
    }
    target
}

fn candidates<const D: usize>(mixture: &Mixture<D>) -> Vec<(usize, usize)> {
    let Mixture { shapes, adjacent, .. } = mixture;
    let jumps = |patch: usize| {
        shapes[patch].dimension == 1
            && shapes[patch].is_thin()
            && shapes[patch].mass > POINTS_TO_JUMP
    };
    let mut pairs = Vec::new();
    for (a, next) in adjacent.iter().enumerate() {
        let beyond = next
            .iter()
            .filter(|_| jumps(a))
            .flat_map(|&between| &adjacent[between])
            .filter(|&&b| jumps(b));
        pairs.extend(next.iter().chain(beyond).filter(|&&b| a < b).map(|&b| (a, b)));
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

fn forgiven<const D: usize>(a: &Shape<D>, b: &Shape<D>, merged: &Shape<D>) -> f32 {
    let noise_before = || a.deviation(merged.dimension).max(b.deviation(merged.dimension));
    let continues = merged.is_thin() && merged.noise() < MAX_NOISE_GROWTH * noise_before();
    2.0 * a.mass.min(b.mass)
        * if continues { EVENNESS_LOSS * merged.dimension as f32 } else { SLACK }
}
