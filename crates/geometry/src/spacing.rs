//! The typical distance between neighbouring points.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::extent::Extent;
use crate::lanes::{Block, LANES, length_squared, offsets};
use crate::vector::distance_squared;
use crate::{Point, is_finite, quantile};

/// Points whose nearest neighbour is measured.
const SAMPLES: usize = 256;

/// Consecutive points that are ruled out together. Sensors deliver near points together.
const RUN: usize = 128;

/// The median distance from a point to the nearest point elsewhere, so repeats do not count.
///
/// It is measured at up to 256 points spread through the cloud, in linear time. `None` if there
/// are not two distinct finite points.
pub fn spacing(points: &[Point]) -> Option<f32> {
    let sample = spread_sample(points, SAMPLES);
    let mut nearest = Vec::with_capacity(sample.len());
    let extents: Vec<_> = points.chunks(RUN).map(Extent::of_slice).collect();
    for indices in sample.chunks(LANES) {
        let found =
            dispatch!(Level::new(), simd => nearest_elsewhere(simd, points, &extents, indices));
        nearest.extend(found[..indices.len()].iter().filter(|distance| distance.is_finite()));
    }
    quantile(nearest, 0.5).map(f32::sqrt)
}

/// The indices of up to `count` finite points, ascending and spread evenly through the cloud.
pub fn spread_sample(points: &[Point], count: usize) -> Vec<u32> {
    let finite = |index: &u32| is_finite(&points[*index as usize]);
    let pick = |among: usize, count: usize| {
        // A fixed stride could fall in step with a sensor's rows; the golden ratio cannot.
        let jitter = |at: usize| {
            // Unlike `fract`, this needs no call on a processor that cannot round.
            let turns = at as f64 * 0.618_033_988_749_895;
            turns - turns as i64 as f64
        };
        let stride = among as f64 / count as f64;
        (0..count)
            .map(move |at| (((at as f64 + jitter(at)) * stride) as usize).min(among - 1) as u32)
    };
    if points.len() >= 4 * count {
        let sample: Vec<_> = pick(points.len(), count).filter(finite).collect();
        if 2 * sample.len() >= count {
            return sample;
        }
    }
    let all: Vec<_> = (0..points.len() as u32).filter(finite).collect();
    if all.len() <= count {
        all
    } else {
        pick(all.len(), count).map(|at| all[at as usize]).collect()
    }
}

/// For each of up to [`LANES`] points, the least squared distance above zero to another.
#[simd]
fn nearest_elsewhere<S: Simd>(
    simd: S,
    points: &[Point],
    extents: &[Extent],
    indices: &[u32],
) -> [f32; LANES] {
    let mut nearest = f32x16::splat(simd, f32::INFINITY);
    for (lane, &index) in indices.iter().enumerate() {
        let index = index as usize;
        let beside = &points[index.saturating_sub(2)..points.len().min(index + 3)];
        let distances = beside.iter().map(|&other| distance_squared(other, points[index]));
        nearest[lane] = distances.filter(|&distance| distance > 0.0).fold(f32::INFINITY, f32::min);
    }
    let queries = Block::new(indices.iter().map(|&index| points[index as usize])).load(simd);
    for (run, extent) in points.chunks(RUN).zip(extents) {
        if extent.distances_squared(queries).simd_lt(nearest).any_true() {
            for &point in run {
                let distances = length_squared(offsets(queries, point));
                nearest = distances
                    .simd_gt(0.0)
                    .select(distances, f32x16::splat(simd, f32::INFINITY))
                    .min(nearest);
            }
        }
    }
    nearest.into()
}
