//! Made-up manifolds of any size. Item `i` lies on manifold `i` modulo their number.

use std::f32::consts::TAU;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The manifolds in [`surfaces`].
pub const SURFACES: usize = 4;

/// The manifolds in [`loops`].
pub const LOOPS: usize = 20;

/// Noisy 3D points on two linked rings, a sheet and a tube, none of which touch.
pub fn surfaces(count: usize) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let point = |item: usize| {
        let (t, u): (f32, f32) = (rng.random(), rng.random());
        let (sine, cosine) = (TAU * t).sin_cos();
        let on = [
            [cosine, sine, 0.0],
            [1.0 + cosine, 0.0, sine],
            [3.0 * t - 1.0, 2.0 * u - 1.0, -2.0],
            [4.0 + cosine, sine, 2.0 * u],
        ];
        on[item % SURFACES].map(|at| at + rng.random_range(-0.05..0.05))
    };
    (0..count).flat_map(point).collect()
}

/// Noisy histograms of `width` bins that run round closed curves, as the views of objects on a
/// turntable do.
pub fn loops(count: usize, width: usize) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let bins: Vec<[f32; 2]> = (0..LOOPS * width).map(|_| rng.random()).collect();
    let mut values = Vec::with_capacity(count * width);
    for bins in bins.chunks(width).cycle().take(count) {
        let turn: f32 = rng.random();
        let height = |&[level, phase]: &[f32; 2]| {
            level * (1.0 + (TAU * (turn + phase)).sin()) + 0.1 * rng.random::<f32>()
        };
        values.extend(bins.iter().map(height));
    }
    values
}
