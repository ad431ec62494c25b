//! The directions that the flat surfaces of a scan agree on.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::vector::{add, dot, scaled, sub, unit};
use crate::{Axis, Point};

/// The sine of the angle within which a surface counts as level or upright.
pub(super) const ALIGNED: f32 = 0.15;

/// Up to three directions, of either sign, that the most normals share.
pub(super) fn modes(normals: &[Point], seed: u64) -> Vec<Point> {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let (mut left, mut modes) = (normals.to_vec(), Vec::new());
    while modes.len() < 3 {
        let support = |&&guess: &&Point| count_parallel(&left, guess, ALIGNED);
        let Some(&mode) = left.sample(random, 32).max_by_key(support) else { break };
        left.retain(|&normal| !is_parallel(normal, mode, 3.0 * ALIGNED));
        modes.push(mode);
    }
    modes
}

#[inline(always)]
fn is_parallel(a: Point, b: Point, sine: f32) -> bool {
    dot(a, b).powi(2) > 1.0 - sine * sine
}

fn count_parallel(normals: &[Point], direction: Point, sine: f32) -> usize {
    normals.iter().filter(|&&normal| is_parallel(normal, direction, sine)).count()
}

/// Turns a direction until the surfaces that are nearly level or upright about it fit best.
pub(super) fn refine(mut up: Point, normals: &[Point]) -> Point {
    for sine in [ALIGNED, ALIGNED, ALIGNED / 2.0, ALIGNED / 2.0] {
        let (mut turn, mut count) = ([0.0; 3], 1.0);
        for &normal in normals {
            let along = dot(normal, up);
            let (level, upright) = (along * along > 1.0 - sine * sine, along.abs() < sine);
            let pull = along * (f32::from(level) - f32::from(upright));
            turn = add(turn, scaled(sub(normal, scaled(up, along)), pull));
            count += f32::from(level | upright);
        }
        up = unit(add(up, scaled(turn, 1.0 / count))).unwrap_or(up);
    }
    up
}

/// The nearest axis, if the surfaces are no more level about `up` itself, as on hills.
pub(super) fn snap(up: Point, normals: &[Point]) -> Point {
    let axes = Axis::ALL.map(Axis::direction);
    let Some(axis) = axes.into_iter().find(|&axis| dot(axis, up) > 0.8) else { return up };
    let aligned = |about: Point| {
        let upright = normals.iter().filter(|&&normal| dot(normal, about).abs() < 0.01).count();
        upright + count_parallel(normals, about, 0.02)
    };
    let is_level = 10 * aligned(up) > normals.len() && aligned(up) > aligned(axis);
    if is_level { up } else { axis }
}
