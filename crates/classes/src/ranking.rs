//! Each object's order of all the others, and the similarity that follows from it.

use objdisc_geometry::quantile;
use rayon::prelude::*;

use crate::square::Square;

/// The neighbour whose distance tells how near the objects of one kind usually are.
const TYPICAL_NEIGHBOR: usize = 5;
/// A neighbour this many times as far as the one before it lies across a gap.
const GAP: f32 = 1.1;
/// The neighbours before any gap counts. Fewer objects than this and one are outliers, not a kind.
const BEFORE_ANY_GAP: usize = 3;
/// What is left of a vote beyond the widest gaps, so that it is not lost to rounding.
const FAINTEST: f32 = 0.01;

/// For each of up to 65,536 objects, the others from the nearest to the farthest.
pub(crate) struct Ranking<'a> {
    pub distances: &'a Square,
    neighbors: Vec<Vec<u16>>,
}

impl<'a> Ranking<'a> {
    pub fn new(distances: &'a Square) -> Self {
        let order = |object: usize| {
            // Distances are not negative, so their bits sort as they do.
            let keyed = (0_u64..).zip(distances.row(object));
            let others = keyed.filter(|&(other, _)| other != object as u64);
            let mut keys: Vec<_> =
                others.map(|(other, far)| u64::from(far.to_bits()) << 16 | other).collect();
            keys.sort_unstable();
            keys.into_iter().map(|key| key as u16).collect()
        };
        Self { distances, neighbors: (0..distances.size).into_par_iter().map(order).collect() }
    }

    pub fn objects(&self) -> usize {
        self.neighbors.len()
    }

    pub fn neighbors(&self, object: usize) -> impl Iterator<Item = usize> + '_ {
        self.neighbors[object].iter().map(|&other| usize::from(other))
    }

    /// The distance to an object's `rank`-th neighbour, counted from 1, or else to its last.
    pub fn reach(&self, object: usize, rank: usize) -> f32 {
        let neighbor = self.neighbors(object).take(rank).last();
        neighbor.map_or(0.0, |neighbor| self.distances.at(object, neighbor))
    }

    /// From 0 to 1: the mean of the reciprocal ranks that two objects give each other.
    ///
    /// A rank means the same in a tight class and in a loose one. But it knows no gaps, and would
    /// tie a rare kind to whatever is next, so votes fade beyond a jump in distance.
    pub fn similarities(&self) -> Square {
        let reaches = (0..self.objects()).map(|object| self.reach(object, TYPICAL_NEIGHBOR));
        let typical = quantile(reaches, 0.5).unwrap_or(0.0);
        let votes = Square::from_rows(self.objects(), |object, votes| {
            let (mut trust, mut last) = (1.0_f32, 0.0);
            for (rank, other) in (1..).zip(self.neighbors(object)) {
                let distance = self.distances.at(object, other).max(typical);
                if rank > BEFORE_ANY_GAP && distance > GAP * last {
                    trust = FAINTEST.max(trust * (GAP * last / distance).powi(4));
                }
                votes[other] = 0.5 * trust / rank as f32;
                last = distance;
            }
        });
        votes.plus_transpose()
    }
}
