//! The tally of a 3x3 image, whose nodes all fit in registers.

use fearless_simd::{f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::voters::Sight;
use super::votes::Totals;

/// Fills `totals` and returns the number of voters.
#[simd]
pub(super) fn tally<S: Simd, const NORMALS: bool>(
    simd: S,
    sight: Sight,
    totals: &mut Totals,
) -> u32 {
    let zero = f32x16::splat(simd, 0.0);
    let (mut weights, mut angles, mut voters) = ([zero; 9], [zero; 9], 0);
    for &block in sight.blocks {
        let (votes, counted) = sight.votes(simd, block, NORMALS);
        voters += counted.to_bitmask().count_ones();
        let rows = shares(votes.radial() * 2.0 - 1.0);
        let columns = shares(votes.height);
        let angle = votes.angle();
        for node in 0..9 {
            let weight = rows[node / 3] * columns[node % 3];
            weights[node] = counted.select(weights[node] + weight, weights[node]);
            if NORMALS {
                angles[node] = counted.select(angles[node] + weight * angle, angles[node]);
            }
        }
    }
    for node in 0..9 {
        totals.weights[node] = weights[node].reduce_sum();
        if NORMALS {
            totals.angles[node] = angles[node].reduce_sum();
        }
    }
    voters
}

/// How a vote between -1 and 1 is shared among nodes at -1, 0 and 1.
#[inline(always)]
fn shares<S: Simd>(at: f32x16<S>) -> [f32x16<S>; 3] {
    let above = at.max(0.0);
    [above - at, -at.abs() + 1.0, above]
}
