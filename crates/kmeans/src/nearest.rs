//! The nearest centre of each item in a tile.
//!
//! Centres are ranked by `|c|² / 2 - x·c`, one multiply-add a column. That form cancels badly, so
//! an item whose best centres are within rounding of each other is settled by true distances in
//! `f64`.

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

/// The best centre for each item of a tile, before doubtful ones are settled.
#[derive(Default)]
struct Ranking {
    centers: [u32; TILE],
    scores: Lanes,
    /// The best score of any other centre.
    runner_up: Lanes,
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

    /// The nearest centre of each of `rows`, which `tile` holds too. `centers` are those that the
    /// search was made from.
    pub(crate) fn nearest(&self, centers: &[f32], tile: &[Lanes], rows: &[f32]) -> [u32; TILE] {
        dispatch!(Level::new(), simd => nearest(simd, self, centers, tile, rows))
    }
}

#[simd]
fn nearest<S: Simd>(
    simd: S,
    search: &Search,
    centers: &[f32],
    tile: &[Lanes],
    rows: &[f32],
) -> [u32; TILE] {
    let width = tile.len();
    let Ranking { centers: mut found, scores, runner_up } = rank(simd, search, tile);
    // Rounding errors add up as a random walk over the columns, and this leaves them a wide margin.
    let relative_error = f32::EPSILON / 4.0 * ((width as f32).sqrt() + 4.0);
    let norms = squared_norms(simd, tile);
    let mut sure = [false; TILE];
    for (lane, sure) in sure.iter_mut().enumerate() {
        let (score, norm) = (scores.0[lane], norms.0[lane]);
        let squared_distance = (norm + 2.0 * score).abs();
        // The factor 8 overflows before any score does, and the floor catches underflow.
        let error = 8.0 * (norm + squared_distance) * relative_error + f32::MIN_POSITIVE;
        *sure = runner_up.0[lane] - score > error;
    }
    for lane in (0..rows.len() / width).filter(|&lane| !sure[lane]) {
        found[lane] = settle(simd, centers, &rows[lane * width..][..width]);
    }
    found
}

#[inline(always)]
fn squared_norms<S: Simd>(simd: S, tile: &[Lanes]) -> Lanes {
    let mut norms = Lanes::default();
    for column in tile {
        for (norms, values) in
            norms.0.chunks_exact_mut(S::f32s::LEN).zip(column.0.chunks_exact(S::f32s::LEN))
        {
            let values = S::f32s::from_slice(simd, values);
            (values * values + S::f32s::from_slice(simd, norms)).store_slice(norms);
        }
    }
    norms
}

#[inline(always)]
fn rank<S: Simd>(simd: S, search: &Search, tile: &[Lanes]) -> Ranking {
    let lanes = S::f32s::LEN;
    let mut ranking = Ranking::default();
    for start in (0..TILE).step_by(2 * lanes) {
        let mut runner_up = [S::f32s::splat(simd, f32::INFINITY); 2];
        let (mut best, mut centers) = (runner_up, [S::u32s::splat(simd, 0); 2]);
        let groups = search.negated.chunks_exact(tile.len()).zip(&search.half_norms);
        for (index, (group, half_norms)) in groups.enumerate() {
            let scores = score_group(simd, group, half_norms, tile, start);
            for (member, scores) in scores.iter().enumerate() {
                let center = S::u32s::splat(simd, (index * GROUP + member) as u32);
                for (half, &score) in scores.iter().enumerate() {
                    centers[half] = score.simd_lt(best[half]).select(center, centers[half]);
                    runner_up[half] = runner_up[half].min(score.max(best[half]));
                    best[half] = score.min(best[half]);
                }
            }
        }
        for half in 0..2 {
            let range = start + half * lanes..start + (half + 1) * lanes;
            best[half].store_slice(&mut ranking.scores.0[range.clone()]);
            centers[half].store_slice(&mut ranking.centers[range.clone()]);
            runner_up[half].store_slice(&mut ranking.runner_up.0[range]);
        }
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

/// The truly nearest centre; of two equally near, the first.
#[simd]
fn settle<S: Simd>(_: S, centers: &[f32], row: &[f32]) -> u32 {
    let mut best = (f64::INFINITY, 0);
    for (index, center) in (0..).zip(centers.chunks_exact(row.len())) {
        let distance = squared_distance(row, center);
        if distance < best.0 {
            best = (distance, index);
        }
    }
    best.1
}
