//! The exact search: every pair is measured once, a tile at a time so that both sets of rows stay
//! in the cache.

use rayon::prelude::*;

use super::Neighbor;
use crate::Error;
use crate::items::Items;
use crate::progress::Stage;

/// Items in a band. Only one band's distances are held at a time.
const BAND: usize = 128;

/// Later items that one thread compares with a band.
const BLOCK: usize = 64;

/// Rows of a band that are compared with a later item in one go: few enough for the first-level
/// cache.
const TILE: usize = 4;

pub(super) fn all_nearest(
    items: &Items,
    degree: usize,
    stage: Stage,
) -> Result<Vec<Neighbor>, Error> {
    let mut lists = vec![Neighbor::NONE; items.count * degree];
    let mut distances = vec![0.0; items.count * BAND];
    for start in (0..items.count).step_by(BAND) {
        stage.report(1.0 - (1.0 - start as f32 / items.count as f32).powi(2))?;
        let later = items.count - start;
        let distances = &mut distances[..later * BAND];
        distances.par_chunks_mut(BLOCK * BAND).enumerate().for_each(|(block, distances)| {
            measure_block(items, start, start + block * BLOCK, distances);
        });
        // `distances[b * BAND + a]` lies between items `start + a` and `start + b`, for a < b.
        lists[start * degree..].par_chunks_mut(degree).enumerate().with_min_len(16).for_each(
            |(item, list)| {
                let mut offer = |other: usize, distance| {
                    Neighbor { index: (start + other) as u32, distance }.enter_once(list)
                };
                (0..item.min(BAND))
                    .for_each(|earlier| offer(earlier, distances[item * BAND + earlier]));
                if item < BAND {
                    (item + 1..later)
                        .for_each(|other| offer(other, distances[other * BAND + item]));
                }
            },
        );
    }
    Ok(lists)
}

/// The distances from the band at `band` to the items from `first` on, a row of `distances` for
/// each of those.
fn measure_block(items: &Items, band: usize, first: usize, distances: &mut [f32]) {
    for tile in (band..band + BAND).step_by(TILE) {
        for (item, row) in (first..).zip(distances.chunks_exact_mut(BAND)) {
            for earlier in tile..(tile + TILE).min(item) {
                row[earlier - band] = items.distance(earlier, item);
            }
        }
    }
}
