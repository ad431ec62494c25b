//! Finds noise that is spread evenly over the whole space, which would otherwise bridge clusters
//! and form clusters of its own.
//!
//! In such noise a point has as much empty space around it as a random place has. Without it,
//! random places lie in voids that no point does.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::algebra::Vector;
use super::sample::{NEIGHBORS, Sample};
use crate::Neighbor;
use crate::joining::Sets;

const PROBES: usize = 512;

/// The share of the probes that counts as lying in the open.
const OPEN: f32 = 0.5;

/// The points in the open that show noise, and their least share of those that it would put there.
const MIN_LONE_POINTS: usize = 5;
const MIN_LONE_SHARE: f32 = 0.5;

/// Chance makes noise this much denser than its mean around one point in a hundred.
const DENSER: f32 = 2.5;

/// Much of the foreground is at least this much denser than the noise.
const MIN_CONTRAST: f32 = 6.0;

/// Less noise than this share of the points, or than a point's neighbours, is a blob's tail.
const MIN_NOISE: f32 = 0.015;

/// The points that stand out from the noise, if there is any.
pub(super) fn foreground<const D: usize>(sample: &Sample<D>) -> Option<Vec<usize>> {
    let (noise, count) = (density(sample)?, sample.points.len());
    let contrast = |point: usize, neighbors: usize| {
        let reach = sample.links[point][neighbors - 1].distance;
        (neighbors as f64 / ball(reach, sample.width) / noise) as f32
    };
    // Beside a cluster, noise has many points within reach, but its very nearest are still far.
    let is_dense = |point: usize| contrast(point, NEIGHBORS).min(contrast(point, 3)) > DENSER;
    let dense: Vec<bool> = (0..count).map(is_dense).collect();
    let mut sets = Sets::new(count);
    for point in (0..count).filter(|&point| dense[point]) {
        let nearest = sample.edges(point).take(NEIGHBORS / 2);
        nearest.filter(|edge| dense[edge.1]).for_each(|edge| _ = sets.join(point, edge.1));
    }
    // Dense points count only if they are connected to some that are clearly no noise.
    let mut clear = vec![0; count];
    let is_clear = |&point: &usize| dense[point] && contrast(point, NEIGHBORS) > MIN_CONTRAST;
    (0..count).filter(is_clear).for_each(|point| clear[sets.root(point)] += 1);
    let kept: Vec<_> = (0..count).filter(|&point| clear[sets.root(point)] >= 3).collect();
    let noisy = count - kept.len() >= NEIGHBORS.max((MIN_NOISE * count as f32) as usize);
    (noisy && 3 * clear.iter().sum::<usize>() > kept.len() && 5 * kept.len() > count)
        .then_some(kept)
}

/// The noise's points in a unit of volume.
fn density<const D: usize>(sample: &Sample<D>) -> Option<f64> {
    // A far outlier or two would add a void that the noise never covered.
    let bounds: [[f32; 2]; D] = std::array::from_fn(|axis| {
        let mut values: Vec<f32> = sample.points.iter().map(|point| point[axis]).collect();
        [2, values.len() - 3].map(|rank| *values.select_nth_unstable_by(rank, f32::total_cmp).1)
    });
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut probe = || {
        let place: Vector<D> = bounds.map(|[low, high]| low + (high - low) * rng.random::<f32>());
        ball(sample.tree.closest(&place).distance.sqrt(), sample.width)
    };
    let mut voids: Vec<f64> = (0..PROBES).map(|_| probe()).collect();
    voids.sort_by(f64::total_cmp);
    let open = &voids[((1.0 - OPEN) * PROBES as f32) as usize..];
    // In even noise, the empty volume beyond any given one is exponential.
    let density = open.len() as f64 / open.iter().map(|void| void - open[0]).sum::<f64>();
    let sides = bounds[..sample.width].iter().map(|[low, high]| f64::from(high - low));
    let volume: f64 = sides.product();
    let expected = density * volume * f64::from(OPEN);
    let is_lone = |links: &&Vec<Neighbor>| ball(links[0].distance, sample.width) > open[0];
    let lone = sample.links.iter().filter(is_lone).count();
    (lone >= MIN_LONE_POINTS && lone as f64 >= f64::from(MIN_LONE_SHARE) * expected)
        .then_some(density)
}

/// The volume of a ball.
fn ball(radius: f32, dimension: usize) -> f64 {
    let radius = f64::from(radius);
    let lowest = if dimension % 2 == 1 { 2.0 * radius } else { 1.0 };
    let steps = (2..=dimension).rev().step_by(2);
    steps.fold(lowest, |volume, at| volume * std::f64::consts::TAU * radius * radius / at as f64)
}
