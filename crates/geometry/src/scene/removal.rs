//! The one pass over every point of the cloud.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::background::Background;
use super::frame::REACH;
use super::{Dropped, Role};
use crate::Point;
use crate::cells::CHUNK;
use crate::lanes::{Block, LANES, set_lanes};

/// The points that are left, in the background's coordinates, and their indices in the cloud.
#[derive(Default)]
pub(super) struct Foreground {
    pub points: Vec<Point>,
    pub indices: Vec<u32>,
}

/// Sorts every point into the foreground or a count.
pub(super) fn remove(
    background: &Background,
    points: &[Point],
) -> (Foreground, Dropped, Vec<Role>) {
    let mut roles = vec![Role::None; points.len()];
    let chunks = points.par_chunks(CHUNK).zip(roles.par_chunks_mut(CHUNK)).enumerate().map(|(chunk, (points, roles))| {
        let (mut kept, mut dropped) = (Foreground::default(), Dropped::default());
        let first = (chunk * CHUNK) as u32;
        dispatch!(Level::new(), simd => sort(simd, background, points, first, &mut kept, &mut dropped, roles));
        (kept, dropped)
    });
    let chunks: Vec<_> = chunks.collect();
    let count = chunks.iter().map(|(kept, _)| kept.points.len()).sum();
    let mut all =
        Foreground { points: Vec::with_capacity(count), indices: Vec::with_capacity(count) };
    let mut total = Dropped::default();
    for (kept, dropped) in chunks {
        all.points.extend(kept.points);
        all.indices.extend(kept.indices);
        total += dropped;
    }
    (all, total, roles)
}

#[simd]
fn sort<S: Simd>(
    simd: S,
    background: &Background,
    points: &[Point],
    first: u32,
    kept: &mut Foreground,
    dropped: &mut Dropped,
    roles: &mut [Role],
) {
    let (blocks, rest) = points.as_chunks::<LANES>();
    let mut last = [[f32::NAN; 3]; LANES];
    last[..rest.len()].copy_from_slice(rest);
    let counts = std::iter::repeat_n(LANES, blocks.len()).chain([rest.len()]);
    for ((block, count), first) in
        blocks.iter().chain([&last]).zip(counts).zip((first..).step_by(LANES))
    {
        let given = Block::new(*block).load(simd);
        // A bit for each lane that is not yet accounted for.
        let mut left = (1_u64 << count) - 1;
        let mut take = |lanes: u64, count: &mut usize, role: Role| {
            set_lanes(left & lanes).for_each(|lane| roles[first as usize % CHUNK + lane] = role);
            *count += (left & lanes).count_ones() as usize;
            left &= !lanes;
            left == 0
        };
        let finite = (given[0] * 0.0 + given[1] * 0.0 + given[2] * 0.0).simd_eq(0.0);
        if take(!finite.to_bitmask(), &mut dropped.non_finite, Role::None) {
            continue;
        }
        let point @ [x, y, z] = background.frame.apply_lanes(given);
        take(
            !(x.abs() + y.abs() + z.abs()).simd_lt(REACH).to_bitmask(),
            &mut dropped.small,
            Role::None,
        );
        let tolerance = f32x16::splat(simd, background.tolerance);
        if let Some(ground) = &background.ground
            && take(
                ground.heights(simd, point).simd_le(tolerance).to_bitmask(),
                &mut dropped.ground,
                Role::Ground,
            )
        {
            continue;
        }
        for table in &background.tables {
            take(
                table.heights(simd, point).abs().simd_le(tolerance).to_bitmask(),
                &mut dropped.ground,
                Role::Ground,
            );
        }
        take(
            z.simd_ge(background.ceiling.unwrap_or(f32::INFINITY)).to_bitmask(),
            &mut dropped.ceiling,
            Role::Ceiling,
        );
        for wall in &background.walls {
            take(wall.holds(point), &mut dropped.walls, Role::Wall);
        }
        let [x, y, z] = [x.to_array(), y.to_array(), z.to_array()];
        for lane in set_lanes(left) {
            kept.points.push([x[lane], y[lane], z[lane]]);
            kept.indices.push(first + lane as u32);
        }
    }
}
