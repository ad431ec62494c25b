//! Normals from neighbours that are already known.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::Normal;
use super::eigen::least_directions;
use super::moments::Moments;
use crate::Point;
use crate::lanes::{Block, LANES};

/// The normal, of either sign, of each list of indices. A list starts with the point that it is
/// around.
pub(crate) fn listed_normals<const N: usize>(
    points: &[Point],
    lists: &[[u32; N]],
) -> Vec<Option<Normal>> {
    let blocks = lists.par_chunks(LANES).with_min_len(64);
    let found = blocks.map(|lists| dispatch!(Level::new(), simd => of_block(simd, points, lists)));
    let mut normals = found.collect::<Vec<_>>().into_flattened();
    normals.truncate(lists.len());
    normals
}

#[simd]
fn of_block<S: Simd, const N: usize>(
    simd: S,
    points: &[Point],
    lists: &[[u32; N]],
) -> [Option<Normal>; LANES] {
    let at_rank = |rank: usize| Block::new(lists.iter().map(|list| points[list[rank] as usize]));
    let middles = at_rank(0);
    let [x, y, z] = middles.load(simd);
    let (mut moments, every_lane) = (Moments::new(simd), f32x16::splat(simd, 0.0).simd_eq(0.0));
    for rank in 0..N {
        let other = at_rank(rank).load(simd);
        moments.add([x - other[0], y - other[1], z - other[2]], every_lane);
    }
    least_directions(simd, &moments, &middles)
}
