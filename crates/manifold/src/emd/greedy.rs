//! Greedy transport: mass always takes the cheapest route that is still open.
//!
//! Sorting all routes for each pair of histograms would cost too much. But two bins that are each
//! other's cheapest partner will be matched whatever happens elsewhere, and following cheapest
//! partners from any bin soon reaches such a pair.

use fearless_simd::{Level, dispatch, prelude::*, u16x32};
use fearless_simd_macros::simd;

/// Rows are padded to whole vectors of this many ranks.
const LANES: usize = 32;

/// Marks a bin that has nothing to give, or no room. It outranks every other.
const CLOSED: u16 = u16::MAX;

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Ranks([u16; LANES]);

/// For each bin, the order of all bins by the cost of reaching them.
#[derive(Clone, Debug)]
pub(super) struct Ranking {
    width: usize,
    /// For each bin, the bins from cheapest to dearest.
    partners: Vec<u16>,
    /// For each bin, each bin's place among those.
    ranks: Vec<Ranks>,
}

impl Ranking {
    /// `cost` is symmetric and not negative. Ties go to the lower bin, which keeps a walk from
    /// circling.
    pub(super) fn new(width: usize, cost: impl Fn(usize, usize) -> f32) -> Self {
        let vectors = width.div_ceil(LANES);
        let mut partners = Vec::with_capacity(width * width);
        let mut ranks = vec![Ranks([CLOSED; LANES]); width * vectors];
        for (from, ranks) in ranks.chunks_exact_mut(vectors).enumerate() {
            let mut keys: Vec<u64> = (0..width)
                .map(|to| u64::from(cost(from, to).to_bits()) << 16 | to as u64)
                .collect();
            keys.sort_unstable();
            for (rank, to) in (0..).zip(keys.into_iter().map(|key| key as u16)) {
                partners.push(to);
                ranks[usize::from(to) / LANES].0[usize::from(to) % LANES] = rank;
            }
        }
        Self { width, partners, ranks }
    }

    /// Mass times cost, summed over the greedy plan. What `a` and `b` share in a bin stays there at
    /// no cost.
    pub(super) fn work(&self, a: &[f32], b: &[f32], cost: impl Fn(usize, usize) -> f32) -> f64 {
        let moves = dispatch!(Level::new(), simd => plan(simd, self, a, b));
        // An empty `sum` would be -0.0.
        moves.iter().fold(0.0, |work, &(from, to, mass)| work + mass * f64::from(cost(from, to)))
    }

    /// The cheapest partner of `bin` that is not closed.
    #[inline(always)]
    fn partner<S: Simd>(&self, simd: S, bin: usize, closed: &[Ranks]) -> Option<usize> {
        let mut least = u16x32::splat(simd, CLOSED);
        for (ranks, closed) in self.ranks[bin * closed.len()..].iter().zip(closed) {
            least = least.min(u16x32::simd_from(simd, ranks.0) | u16x32::simd_from(simd, closed.0));
        }
        self.partners[bin * self.width..][..self.width]
            .get(usize::from(least.reduce_min()))
            .map(|&to| to.into())
    }
}

/// Zero for each bin in which `more` exceeds `less`, and [`CLOSED`] for the rest.
#[inline(always)]
fn closed_bins(more: &[f32], less: &[f32]) -> Vec<Ranks> {
    let mut closed = vec![Ranks([CLOSED; LANES]); more.len().div_ceil(LANES)];
    for (closed, (more, less)) in closed.iter_mut().zip(more.chunks(LANES).zip(less.chunks(LANES)))
    {
        for (closed, (more, less)) in closed.0.iter_mut().zip(more.iter().zip(less)) {
            *closed = if more > less { 0 } else { CLOSED };
        }
    }
    closed
}

/// The two bins and the mass of each move.
#[simd]
fn plan<S: Simd>(simd: S, ranking: &Ranking, a: &[f32], b: &[f32]) -> Vec<(usize, usize, f64)> {
    let mut left: Vec<f64> =
        a.iter().zip(b).map(|(&a, &b)| (f64::from(a) - f64::from(b)).abs()).collect();
    // Side 0 takes mass and side 1 gives it.
    let mut closed = [closed_bins(b, a), closed_bins(a, b)];
    let mut moves = Vec::with_capacity(a.len());
    // Each bin on the path is the cheapest partner of the one before it.
    let mut path = Vec::with_capacity(LANES);
    for start in 0..a.len() {
        while left[start] > 0.0 {
            let bin = path.pop().unwrap_or(start);
            let side = usize::from(a[bin] > b[bin]);
            let Some(partner) = ranking.partner(simd, bin, &closed[1 - side]) else { return moves };
            if path.last() != Some(&partner) {
                path.extend([bin, partner]);
                continue;
            }
            let mass = left[bin].min(left[partner]);
            moves.push((bin, partner, mass));
            for (side, bin) in [(side, bin), (1 - side, partner)] {
                left[bin] -= mass;
                closed[side][bin / LANES].0[bin % LANES] = if left[bin] > 0.0 { 0 } else { CLOSED };
            }
            path.truncate(path.len() - usize::from(left[partner] == 0.0));
        }
    }
    moves
}
