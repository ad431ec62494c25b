//! The evidence for each number of clusters.

use super::forest::sizes;
use super::weights::Weights;
use super::{KNIT, TWIN};
use crate::joining::{Candidate, Link};

/// A seam with less than this share of the votes of those on both sides of it is a bottleneck.
const BOTTLENECK: f32 = 0.4;
/// Numbers are weighed up to this many times the best.
const HORIZON: usize = 3;

/// The run of joins that were made because two means were near.
#[derive(Default)]
pub(super) struct Twins {
    /// The number of clusters before the first.
    pub from_clusters: usize,
    pub distances: Vec<f32>,
}

/// The links between the two sides of one join.
struct Seam {
    conductance: f32,
    /// Its votes against those of the strongest seam within the weaker side.
    share: f32,
}

/// Scores each number of clusters by the seams that it cuts: one gains for a seam with no links,
/// nothing at [`KNIT`], and loses for a stronger one or for parting twins.
pub(super) fn candidates(
    fragments: &[usize],
    links: &[Link],
    weights: Weights,
    twins: &Twins,
) -> Vec<Candidate> {
    let seams = seams(fragments, links, weights);
    // Any long curve or wide sheet can be cut at low conductance. If no seam is a bottleneck
    // either, that is all there is, and only the pieces of the graph are clusters.
    let is_break = |seam: &Seam| seam.conductance < KNIT && seam.share < BOTTLENECK;
    let unbroken = !seams.iter().any(|seam| is_break(seam) && seam.share > 1e-3);
    let gain = |seam: &Seam| {
        let gain = (1.0 - seam.conductance / KNIT).max(-1.0);
        if unbroken && !is_break(seam) { -1.0 } else { gain }
    };
    let mut candidates = vec![Candidate { clusters: 1, score: 0.0 }];
    for seam in seams.iter().rev() {
        let Candidate { clusters, score } = candidates[candidates.len() - 1];
        let twin =
            twins.from_clusters.checked_sub(clusters + 1).and_then(|at| twins.distances.get(at));
        let gain = twin.map_or_else(|| gain(seam), |distance| distance / TWIN - 1.0);
        candidates.push(Candidate { clusters: clusters + 1, score: score + gain });
    }
    let best = candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score));
    candidates.truncate(best.map_or(1, |best| (HORIZON * best.clusters).max(10)));
    candidates
}

fn seams(fragments: &[usize], links: &[Link], mut weights: Weights) -> Vec<Seam> {
    let mut sizes = sizes(fragments);
    // A lone fragment is held together by about one item's vote.
    let mut strongest = vec![1.0_f32; sizes.len()];
    let seam = |&(kept, absorbed, _): &Link| {
        let votes = weights.between(kept, absorbed).unwrap_or(0.0);
        let conductance = votes / sizes[kept] as f32 + votes / sizes[absorbed] as f32;
        let share = votes / strongest[kept].min(strongest[absorbed]);
        strongest[kept] = strongest[kept].max(strongest[absorbed]).max(votes);
        sizes[kept] += sizes[absorbed];
        weights.absorb(kept, absorbed, |_, _| ());
        Seam { conductance, share }
    };
    links.iter().map(seam).collect()
}
