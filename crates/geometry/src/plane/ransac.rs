//! Random sample consensus, with a local search from the best few guesses.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};
use fearless_simd_macros::simd;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Plane, PlaneParams};
use crate::Point;
use crate::lanes::Block;
use crate::principal::Principal;
use crate::spacing::spread_sample;
use crate::vector::{cross, dot, sub, unit};

/// Points that judge each guess, and points that judge the last refinement.
const COARSE: usize = 2048;
const FINE: usize = 8192;

/// Enough guesses to hit a plane with a tenth of the points 99 times in 100.
const MAX_GUESSES: usize = 4600;
const MIN_GUESSES: usize = 100;

/// The accepted chance that no guess lay wholly on the best plane.
const MISS: f64 = 1e-4;

/// Guesses that are refined. The best as guessed is often not the best once refined.
const FINALISTS: usize = 4;

#[derive(Clone, Copy)]
struct Scored {
    plane: Plane,
    inliers: u32,
}

pub(super) fn best_plane(points: &[Point], tolerance: f32, params: &PlaneParams) -> Option<Plane> {
    let coarse = Sample::new(points, COARSE, tolerance, params);
    let finalists = coarse.guess(&mut ChaCha8Rng::seed_from_u64(params.seed));
    let fine = Sample::new(points, FINE, tolerance, params);
    let refined = finalists.iter().map(|guess| fine.score(coarse.refine(guess.plane)));
    Some(fine.refine(refined.max_by_key(|scored| scored.inliers)?.plane))
}

/// Some of a cloud's points, and what makes a plane good for them.
struct Sample {
    points: Vec<Point>,
    blocks: Vec<Block>,
    tolerance: f32,
    axis: Option<Point>,
    max_tilt: f32,
}

impl Sample {
    fn new(points: &[Point], size: usize, tolerance: f32, params: &PlaneParams) -> Self {
        let indices = spread_sample(points, size);
        let points: Vec<_> = indices.into_iter().map(|index| points[index as usize]).collect();
        let (axis, max_tilt) = (params.axis.and_then(unit), params.max_tilt);
        Self { blocks: Block::split(&points), points, tolerance, axis, max_tilt }
    }

    fn score(&self, plane: Plane) -> Scored {
        let inliers =
            dispatch!(Level::new(), simd => count(simd, &self.blocks, plane, self.tolerance));
        Scored { plane, inliers }
    }

    /// The best planes through random triples, best first.
    fn guess(&self, rng: &mut ChaCha8Rng) -> Vec<Scored> {
        let mut best: Vec<Scored> = Vec::new();
        let mut needed = if self.points.len() < 3 { 0 } else { MAX_GUESSES };
        for guess in 0.. {
            if guess >= needed {
                break;
            }
            let [a, b, c] = [(); 3].map(|()| self.points[rng.random_range(0..self.points.len())]);
            let Some(normal) = normal_of(a, b, c) else { continue };
            let scored = self.score(Plane::through(a, self.held(normal)));
            let rank = best.partition_point(|other| other.inliers >= scored.inliers);
            best.insert(rank, scored);
            best.truncate(FINALISTS);
            if rank == 0 {
                let share = f64::from(scored.inliers) / self.points.len() as f64;
                let enough = MISS.ln() / (-share.powi(3)).ln_1p();
                needed = (enough.abs() as usize).clamp(MIN_GUESSES, MAX_GUESSES);
            }
        }
        best
    }

    /// The direction nearest to `normal` that follows the axis.
    fn held(&self, normal: Point) -> Point {
        let Some(axis) = self.axis else { return normal };
        let along = dot(normal, axis);
        let (sin, cos) = self.max_tilt.sin_cos();
        let aside = sub(normal, axis.map(|value| value * along));
        if dot(aside, aside) <= sin * sin {
            return normal;
        }
        let aside = unit(aside).unwrap_or_default();
        std::array::from_fn(|at| axis[at] * cos.copysign(along) + aside[at] * sin)
    }

    /// Fits the inliers by least squares, then moves the plane for as long as it gains more.
    fn refine(&self, start: Plane) -> Plane {
        let on_plane = |point: &Point| start.distance(*point).abs() <= self.tolerance;
        let inliers: Vec<_> = self.points.iter().copied().filter(on_plane).collect();
        let Some(shape) = Principal::of(inliers.iter().copied()) else { return start };
        let fitted = self.score(Plane::through(shape.mean, self.held(shape.axes[2])));
        let guessed = self.score(start);
        let mut best = if fitted.inliers >= guessed.inliers { fitted } else { guessed };
        for step in [0.5, 0.25, 0.125].map(|share| share * self.tolerance) {
            // Every round gains a point, so this ends.
            while let Some(better) = self.step(best, &shape, step) {
                best = better;
            }
        }
        best.plane
    }

    /// The best of the planes that lie about `step` from this one over the inliers, if it is
    /// better.
    fn step(&self, from: Scored, shape: &Principal, step: f32) -> Option<Scored> {
        let height = from.plane.distance(shape.mean);
        let moved = |lift: f32, tilts: [f32; 2]| {
            let [u, v] = [0, 1].map(|at| tilts[at] / (shape.variances[at].sqrt() as f32).max(step));
            let normal = [0, 1, 2]
                .map(|at| from.plane.normal[at] + u * shape.axes[0][at] + v * shape.axes[1][at]);
            let plane = Plane::through(shape.mean, self.held(unit(normal)?));
            Some(self.score(Plane { offset: plane.offset + height + lift, ..plane }))
        };
        let moves = [step, -step]
            .map(|by| [moved(by, [0.0; 2]), moved(0.0, [by, 0.0]), moved(0.0, [0.0, by])]);
        let best = moves.into_iter().flatten().flatten().max_by_key(|scored| scored.inliers);
        best.filter(|best| best.inliers > from.inliers)
    }
}

/// The normal of a triangle, unless rounding of its corners could account for its whole area.
fn normal_of(a: Point, b: Point, c: Point) -> Option<Point> {
    let largest = |values: &[f32]| values.iter().fold(0.0_f32, |most, value| most.max(value.abs()));
    let along = unit(sub(b, a))?;
    let normal = cross(along, sub(c, a));
    let lever = 1.0 + largest(&sub(c, a)) / largest(&sub(b, a));
    let rounding = 4.0 * f32::EPSILON * largest([a, b, c].as_flattened()) * lever;
    unit(normal).filter(|_| largest(&normal) > rounding)
}

#[simd]
fn count<S: Simd>(simd: S, blocks: &[Block], plane: Plane, tolerance: f32) -> u32 {
    let mut counts = u32x16::splat(simd, 0);
    for block in blocks {
        let [x, y, z] = block.load(simd);
        let height = x * plane.normal[0] + y * plane.normal[1] + z * plane.normal[2] + plane.offset;
        counts = height.abs().simd_le(tolerance).select(counts + 1, counts);
    }
    counts.reduce_sum()
}
