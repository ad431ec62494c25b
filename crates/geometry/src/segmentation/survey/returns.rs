//! Tells real returns from missing ones, however the driver writes those.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::lanes::{Lanes, length_squared, offsets};
use crate::segmentation::graph::Graph;
use crate::vector::{centroid, distance_squared};
use crate::{Cloud, Point, quantile, spread_sample};

/// Returns this many times closer together than the sparse parts of the scan are one clump.
const CLUMP: f32 = 200.0;

/// Ranges that differ by less than this share are the same.
const SAME_RANGE: f32 = 1e-3;

/// A clump or a greatest range has at least this share of the points.
const LEAST_SHARE: f32 = 0.02;

/// Points this many times farther from the middle than most are strays.
const STRAY: f32 = 1e3;

/// A spherical shell, by its squared radii.
#[derive(Clone, Debug)]
struct Shell {
    center: Point,
    radii: Range<f32>,
}

/// The space in which a point is a real return.
#[derive(Clone, Debug)]
pub(in crate::segmentation) struct Returns {
    /// Around the sensor: the range that was given, less zero and the greatest range.
    range: Shell,
    /// Around the middle of the scan, or of a clump: what lies between the clump and the strays.
    scene: Shell,
}

impl Returns {
    /// All that is within the cloud's range, and not at its `sensor`.
    pub fn new(cloud: &Cloud, sensor: Point) -> Self {
        let (least, most) = cloud.range().map_or((0.0, f32::MAX), |range| range.into_inner());
        let radii = (least * least).max(f32::MIN_POSITIVE)..(most * most).next_up();
        let scene = Shell { center: sensor, radii: 0.0..f32::INFINITY };
        Self { range: Shell { center: sensor, radii }, scene }
    }

    #[inline(always)]
    pub fn holds(&self, point: Point) -> bool {
        let holds = |shell: &Shell| shell.radii.contains(&distance_squared(point, shell.center));
        holds(&self.range) & holds(&self.scene)
    }

    /// A bit for each lane that [`holds`](Self::holds).
    #[inline(always)]
    pub fn holds_lanes<S: Simd>(&self, points: Lanes<S>) -> u64 {
        let mut held = u64::MAX;
        for Shell { center, radii } in [&self.range, &self.scene] {
            let distances = length_squared(offsets(points, *center));
            held &= (distances.simd_ge(radii.start) & distances.simd_lt(radii.end)).to_bitmask();
        }
        held
    }

    /// Up to `count` real returns, spread evenly through the cloud.
    pub fn sample(&self, points: &[Point], count: usize) -> Vec<Point> {
        let real = |drawn: &[u32]| -> Vec<_> {
            drawn.iter().map(|&at| points[at as usize]).filter(|&point| self.holds(point)).collect()
        };
        let drawn = spread_sample(points, count);
        let first = real(&drawn);
        if 5 * first.len() >= 4 * drawn.len() || count >= points.len() {
            return first;
        }
        let more = count.saturating_mul(drawn.len()) / (first.len() + 1);
        real(&spread_sample(points, more.min(points.len())))
    }

    /// Leaves out the greatest range, if many points of the sample lie at exactly that.
    pub fn exclude_greatest_range(&mut self, sample: &[Point]) -> bool {
        let ranges = sample.iter().map(|&point| distance_squared(point, self.range.center));
        let limit = ranges.clone().fold(0.0, f32::max) * (1.0 - 2.0 * SAME_RANGE);
        let within = |least: f32| ranges.clone().filter(|&range| range >= least).count();
        let (at_limit, near_limit) = (within(limit), within(limit * 0.8));
        // A real surface that reaches the limit also comes close to it.
        let found = at_limit as f32 > LEAST_SHARE * sample.len() as f32
            && 2 * at_limit > near_limit
            && near_limit < sample.len();
        if found {
            self.range.radii.end = limit;
        }
        found
    }

    /// Leaves out a small place in which points pile up, as zeros do once they are deskewed.
    pub fn exclude_clump(&mut self, sample: &Graph) -> bool {
        let sparse = quantile(sample.reach_squared.iter().copied(), 0.95).unwrap_or(0.0);
        let reaches = sample.points.iter().zip(&sample.reach_squared);
        let clump = reaches.filter(|(_, reach)| **reach * CLUMP * CLUMP < sparse);
        let clump: Vec<_> = clump.map(|(&point, _)| point).collect();
        let Some(center) = centroid(clump.iter().copied()) else { return false };
        let from_center = |point: &Point| distance_squared(*point, center);
        let radius = clump.iter().map(from_center).fold(sparse / (CLUMP * CLUMP), f32::max) * 1.2;
        let scene = quantile(sample.points.iter().map(from_center), 0.95).unwrap_or(0.0);
        let found =
            clump.len() as f32 > LEAST_SHARE * sample.len() as f32 && 100.0 * radius < scene;
        if found {
            self.scene = Shell { center, radii: radius..f32::INFINITY };
        }
        found
    }

    /// Leaves out what is so far from a scan's `middle` that it would strain the arithmetic.
    pub fn exclude_strays(&mut self, middle: Point, spread: f32) {
        if self.scene.radii.start == 0.0 {
            self.scene.center = middle;
        }
        self.scene.radii.end = (STRAY * spread).powi(2);
    }
}
