//! The nearest centre of each item in a tile.
//!
//! Centres are ranked by `|c|² / 2 - x·c`, one multiply-add a column. That form cancels badly, so an
//! item whose two best centres are within its rounding error is settled by true distances in `f64`.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::tile::{Lanes, TILE, squared_distance};

/// Centres scored together. With two vectors of items, their sums fit in 16 registers.
const GROUP: usize = 6;

/// Centres laid out for the search.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    /// For each group and column, the origin less the centres.
    negated: Vec<[f32; GROUP]>,
    /// For each group, half the centres' squared distances from the origin; infinite for padding.
    half_norms: Vec<[f32; GROUP]>,
}

/// The outcome for each item of a tile, before doubtful ones are settled.
#[derive(Default)]
struct Ranking {
    labels: [u32; TILE],
    best: Lanes,
    second: Lanes,
    squared_norms: Lanes,
}

impl Search {
    pub(crate) fn new(centers: &[f32], origin: &[f32]) -> Self {
        let width = origin.len();
        let groups = (centers.len() / width).div_ceil(GROUP);
        let mut negated = vec![[0.0; GROUP]; groups * width];
        let mut half_norms = vec![[f32::INFINITY; GROUP]; groups];
        for (index, center) in centers.chunks_exact(width).enumerate() {
            half_norms[index / GROUP][index % GROUP] =
                (squared_distance(center, origin) / 2.0) as f32;
            for ((column, value), origin) in
                negated[index / GROUP * width..].iter_mut().zip(center).zip(origin)
            {
                column[index % GROUP] = origin - value;
            }
        }
        Self { negated, half_norms }
    }

    /// Labels `rows`, which `tile` holds too. `centers` are those that the search was made from.
    pub(crate) fn label(
        &self,
        centers: &[f32],
        tile: &[Lanes],
        rows: &[f32],
        labels: &mut [usize],
    ) {
        dispatch!(Level::new(), simd => {
            let width = tile.len();
            let ranking = rank(simd, self, tile);
            // Rounding errors add up as a random walk over the columns; the factor leaves a wide margin.
            let relative_error = 2.0 * f32::EPSILON * ((width as f32).sqrt() + 4.0);
            for (lane, label) in labels.iter_mut().enumerate() {
                let (best, norm) = (ranking.best.0[lane], ranking.squared_norms.0[lane]);
                let squared_distance = (norm + 2.0 * best).abs();
                // Overflow makes the error infinite or NaN, and underflow leaves the gap below the floor.
                let error = 8.0 * (norm + squared_distance) * (relative_error / 8.0) + f32::MIN_POSITIVE;
                *label = if ranking.second.0[lane] - best > error {
                    ranking.labels[lane] as usize
                } else {
                    settle(simd, centers, &rows[lane * width..][..width])
                };
            }
        });
    }
}

#[simd]
fn rank<S: Simd>(simd: S, search: &Search, tile: &[Lanes]) -> Ranking {
    let lanes = S::f32s::LEN;
    let mut ranking = Ranking::default();
    for start in (0..TILE).step_by(2 * lanes) {
        let halves = [start..start + lanes, start + lanes..start + 2 * lanes];
        let mut best = [S::f32s::splat(simd, f32::INFINITY); 2];
        let mut second = best;
        let mut labels = [S::u32s::splat(simd, 0); 2];
        let groups = search.negated.chunks_exact(tile.len()).zip(&search.half_norms);
        for (first, (group, half_norms)) in (0u32..).step_by(GROUP).zip(groups) {
            let scores = score_group(simd, group, half_norms, tile, start);
            for (index, scores) in (first..).zip(scores) {
                for half in 0..2 {
                    let score = scores[half];
                    labels[half] =
                        score.simd_lt(best[half]).select(S::u32s::splat(simd, index), labels[half]);
                    second[half] = second[half].min(best[half].max(score));
                    best[half] = score.min(best[half]);
                }
            }
        }
        for (half, range) in halves.into_iter().enumerate() {
            labels[half].store_slice(&mut ranking.labels[range.clone()]);
            best[half].store_slice(&mut ranking.best.0[range.clone()]);
            second[half].store_slice(&mut ranking.second.0[range]);
        }
    }
    for column in tile {
        ranking
            .squared_norms
            .0
            .iter_mut()
            .zip(&column.0)
            .for_each(|(norm, value)| *norm += value * value);
    }
    ranking
}

/// The scores of a group's centres for the two vectors of items from lane `start` on.
#[inline(always)]
fn score_group<S: Simd>(
    simd: S,
    group: &[[f32; GROUP]],
    half_norms: &[f32; GROUP],
    tile: &[Lanes],
    start: usize,
) -> [[S::f32s; 2]; GROUP] {
    let lanes = S::f32s::LEN;
    let mut scores = [[S::f32s::splat(simd, 0.0); 2]; GROUP];
    for (scores, &half_norm) in scores.iter_mut().zip(half_norms) {
        *scores = [S::f32s::splat(simd, half_norm); 2];
    }
    for (column, centers) in tile.iter().zip(group) {
        let low = S::f32s::from_slice(simd, &column.0[start..][..lanes]);
        let high = S::f32s::from_slice(simd, &column.0[start + lanes..][..lanes]);
        for (scores, &center) in scores.iter_mut().zip(centers) {
            *scores = [low.mul_add(center, scores[0]), high.mul_add(center, scores[1])];
        }
    }
    scores
}

/// The first of the truly nearest centres.
#[simd]
fn settle<S: Simd>(_: S, centers: &[f32], row: &[f32]) -> usize {
    let (mut nearest, mut least) = (0, f64::INFINITY);
    for (index, center) in centers.chunks_exact(row.len()).enumerate() {
        let distance = squared_distance(row, center);
        if distance < least {
            (nearest, least) = (index, distance);
        }
    }
    nearest
}
