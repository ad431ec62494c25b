//! The one pass over every point of the cloud, which takes the ground off.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::Role;
use super::ground::Ground;
use super::scale::Scale;
use super::survey::Returns;
use crate::Point;
use crate::cells::CHUNK;
use crate::lanes::{Block, LANES, set_lanes};

/// Points are ground down to this many tolerances below it. Deeper ones may be of a lower place.
const DEPTH: f32 = 3.0;

/// The points that are left, in the scan's own coordinates, and their indices in the cloud.
#[derive(Default)]
pub(super) struct Foreground {
    pub points: Vec<Point>,
    pub indices: Vec<u32>,
}

/// What tells the foreground from the rest.
pub(super) struct Sieve<'a> {
    pub returns: &'a Returns,
    pub scale: &'a Scale,
    pub ground: Option<&'a Ground>,
}

impl Sieve<'_> {
    /// Marks the ground in `roles`, and returns the real returns that have no role yet.
    pub fn sift(&self, points: &[Point], roles: &mut [Role]) -> Foreground {
        let chunks = points.par_chunks(CHUNK).zip(roles.par_chunks_mut(CHUNK)).enumerate();
        let kept = chunks.map(|(chunk, (points, roles))| {
            dispatch!(Level::new(), simd => self.sift_chunk(simd, points, roles, chunk * CHUNK))
        });
        let kept: Vec<_> = kept.collect();
        let count = kept.iter().map(|chunk| chunk.points.len()).sum();
        let mut all =
            Foreground { points: Vec::with_capacity(count), indices: Vec::with_capacity(count) };
        for chunk in kept {
            all.points.extend(chunk.points);
            all.indices.extend(chunk.indices);
        }
        all
    }

    #[simd]
    fn sift_chunk<S: Simd>(
        &self,
        simd: S,
        points: &[Point],
        roles: &mut [Role],
        first: usize,
    ) -> Foreground {
        let mut kept = Foreground::default();
        let (blocks, rest) = points.as_chunks::<LANES>();
        let mut last = [[f32::NAN; 3]; LANES];
        last[..rest.len()].copy_from_slice(rest);
        let blocks = blocks.iter().chain([&last]).zip(roles.chunks_mut(LANES));
        for ((block, roles), first) in blocks.zip((first..).step_by(LANES)) {
            let given = Block::new(*block).load(simd);
            let mut left = self.returns.holds_lanes(given);
            if left == 0 {
                continue;
            }
            let point = self.scale.frame.apply_lanes(given);
            if let Some(ground) = self.ground {
                let [height, tolerance] = ground.heights(simd, point);
                let depth: f32x16<S> = tolerance * -DEPTH;
                let on_ground =
                    left & (height.simd_le(tolerance) & height.simd_gt(depth)).to_bitmask();
                if on_ground.count_ones() as usize == LANES {
                    roles.fill(Role::Ground);
                    continue;
                }
                set_lanes(on_ground).for_each(|lane| roles[lane] = Role::Ground);
                left &= !on_ground;
            }
            let [x, y, z] = [point[0].to_array(), point[1].to_array(), point[2].to_array()];
            for lane in set_lanes(left).filter(|&lane| roles[lane] == Role::None) {
                kept.points.push([x[lane], y[lane], z[lane]]);
                kept.indices.push((first + lane) as u32);
            }
        }
        kept
    }
}
