//! Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few items drawn
//! in proportion to their squared distance from the centres so far.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::items::Items;
use crate::tile::{Lanes, TILE};

/// Candidates for each centre. All are measured in one pass over the items.
const CANDIDATES: usize = 8;

/// Squared distances are capped here, so that a tile's sum stays finite.
const FAR: f32 = f32::MAX / (2 * TILE) as f32;

/// For each item of a tile, the squared distance to its nearest centre.
#[derive(Clone, Copy)]
struct Gaps {
    of_item: Lanes,
    sum: f32,
}

/// The first centres, row after row: fewer than `clusters` only if the distinct items run out.
pub(crate) fn seed(items: &Items, clusters: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let mut gaps: Vec<Gaps> =
        (0..items.count()).step_by(TILE).map(|first| no_centers(items.count() - first)).collect();
    let mut trials = vec![[no_centers(0); CANDIDATES]; gaps.len()];
    let mut centers = Vec::with_capacity(clusters * items.width);
    let mut candidates = [rng.random_range(0..items.count()); CANDIDATES];
    for _ in 0..clusters {
        try_candidates(items, candidates, &gaps, &mut trials);
        let mut totals = [0.0; CANDIDATES];
        for trial in &trials {
            totals.iter_mut().zip(trial).for_each(|(total, gaps)| *total += f64::from(gaps.sum));
        }
        let best = (0..CANDIDATES).min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        centers.extend_from_slice(items.row(candidates[best]));
        if totals[best] == 0.0 {
            break;
        }
        gaps.iter_mut().zip(&trials).for_each(|(gaps, trial)| *gaps = trial[best]);
        candidates = draw(&gaps, rng);
    }
    centers
}

/// The gaps of a tile before there is any centre. Lanes that hold no item stay at zero.
fn no_centers(items: usize) -> Gaps {
    Gaps {
        of_item: Lanes(std::array::from_fn(|lane| if lane < items { FAR } else { 0.0 })),
        sum: 0.0,
    }
}

/// Items drawn in proportion to their gaps, which are not all zero.
fn draw(gaps: &[Gaps], rng: &mut ChaCha8Rng) -> [usize; CANDIDATES] {
    fn running_sums(weights: impl Iterator<Item = f32>) -> Vec<f64> {
        let mut sum = 0.0;
        let add = |weight| {
            sum += f64::from(weight);
            sum
        };
        weights.map(add).collect()
    }
    let mut pick = |sums: &[f64]| {
        let target = rng.random::<f64>() * sums[sums.len() - 1];
        sums.partition_point(|&sum| sum <= target)
    };
    let tile_sums = running_sums(gaps.iter().map(|gaps| gaps.sum));
    std::array::from_fn(|_| {
        let tile = pick(&tile_sums);
        tile * TILE + pick(&running_sums(gaps[tile].of_item.0.into_iter()))
    })
}

/// Writes what the gaps would become if each candidate were made a centre.
fn try_candidates(
    items: &Items,
    candidates: [usize; CANDIDATES],
    gaps: &[Gaps],
    trials: &mut [[Gaps; CANDIDATES]],
) {
    let columns: Vec<_> = (0..items.width)
        .map(|column| candidates.map(|item| items.row(item)[column] - items.origin[column]))
        .collect();
    let tiles = items.tiles.par_chunks(items.width).zip(gaps).zip(trials);
    tiles.with_min_len(items.tiles_a_task(CANDIDATES)).for_each(|((tile, gaps), trial)| {
        dispatch!(Level::new(), simd => try_on_tile(simd, tile, &columns, gaps, trial));
    });
}

#[simd]
fn try_on_tile<S: Simd>(
    simd: S,
    tile: &[Lanes],
    columns: &[[f32; CANDIDATES]],
    gaps: &Gaps,
    trial: &mut [Gaps; CANDIDATES],
) {
    let lanes = S::f32s::LEN;
    for start in (0..TILE).step_by(lanes) {
        let mut distances = [S::f32s::splat(simd, 0.0); CANDIDATES];
        for (column, candidates) in tile.iter().zip(columns) {
            let values = S::f32s::from_slice(simd, &column.0[start..][..lanes]);
            for (distance, &candidate) in distances.iter_mut().zip(candidates) {
                *distance = (values - candidate).mul_add(values - candidate, *distance);
            }
        }
        let before = S::f32s::from_slice(simd, &gaps.of_item.0[start..][..lanes]);
        for (after, distance) in trial.iter_mut().zip(distances) {
            distance.min_precise(before).store_slice(&mut after.of_item.0[start..][..lanes]);
        }
    }
    for after in trial {
        let (low, high) = after.of_item.0.split_at(TILE / 2);
        after.sum = (f32x16::from_slice(simd, low) + f32x16::from_slice(simd, high)).reduce_sum();
    }
}
