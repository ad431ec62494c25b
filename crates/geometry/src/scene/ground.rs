//! A surface that things stand on, followed outwards from its plane over slopes and kerbs.

use std::collections::VecDeque;

use fearless_simd::{f32x16, prelude::*};

use crate::lanes::{LANES, Lanes};
use crate::{Point, quantile};

/// The steepest that the ground is taken to leave its course where it is hidden.
const SLOPE: f32 = 0.06;

/// The most that it may do so, in tolerances.
const MAX_DRIFT: f32 = 5.0;

/// The height of a surface in each square of a map.
pub(super) struct Ground {
    map: Map,
    /// NaN where the surface does not reach.
    levels: Vec<f32>,
}

/// Squares around zero. Those at the rim also take what lies beyond them.
#[derive(Clone, Copy)]
struct Map {
    side: usize,
    per_unit: f32,
}

/// A square whose level is settled.
#[derive(Clone, Copy)]
struct Known {
    level: f32,
    /// Squares to the nearest one where the surface was seen.
    unseen: u32,
}

impl Ground {
    /// Follows the surface that is level at `start`, and up to `reach` squares past its last sight.
    pub fn follow(points: &[Point], start: f32, square: f32, tolerance: f32, reach: u32) -> Self {
        let map = Map::around(points, square);
        let columns = Columns::new(points, map);
        let seen = |at: usize, expected: f32, slack: f32| {
            level_near(columns.heights(at), expected, slack, tolerance)
        };
        let seed = |at| seen(at, start, tolerance).map(|level| Known { level, unseen: 0 });
        let mut known: Vec<_> = (0..map.side * map.side).map(seed).collect();
        let mut frontier: VecDeque<_> =
            (0..known.len()).filter(|&at| known[at].is_some()).collect();
        while let Some(from) = frontier.pop_front() {
            let Some(Known { level, unseen }) = known[from].filter(|k| k.unseen < reach) else {
                continue;
            };
            for at in map.beside(from) {
                if known[at].is_some() {
                    continue;
                }
                let drift = (SLOPE * square * (unseen + 1) as f32).min(MAX_DRIFT * tolerance);
                // What is seen spreads before what is only carried on.
                if let Some(level) = seen(at, level, tolerance + drift) {
                    known[at] = Some(Known { level, unseen: 0 });
                    frontier.push_front(at);
                } else {
                    known[at] = Some(Known { level, unseen: unseen + 1 });
                    frontier.push_back(at);
                }
            }
        }
        let elsewhere = if reach == u32::MAX { start } else { f32::NAN };
        Self { map, levels: known.iter().map(|k| k.map_or(elsewhere, |k| k.level)).collect() }
    }

    /// The height of a point above the surface, or NaN where there is none.
    #[inline]
    pub fn height(&self, point: Point) -> f32 {
        point[2] - self.levels[self.map.square(point)]
    }

    /// The [`height`](Self::height) of a point in each lane.
    #[inline(always)]
    pub fn heights<S: Simd>(&self, simd: S, [x, y, z]: Lanes<S>) -> f32x16<S> {
        let (x, y, mut squares) = (x.to_array(), y.to_array(), [0; LANES]);
        for (lane, square) in squares.iter_mut().enumerate() {
            *square = self.map.square([x[lane], y[lane], 0.0]) as u32;
        }
        let mut levels = [0.0; LANES];
        for (level, square) in levels.iter_mut().zip(squares) {
            *level = self.levels[square as usize];
        }
        z - f32x16::simd_from(simd, levels)
    }
}

/// The level of a square's lowest layer within `slack` of the `expected`, if it is flat.
///
/// The foot of something upright is not flat, so the ground never climbs a wall or a car.
fn level_near(heights: &[f32], expected: f32, slack: f32, tolerance: f32) -> Option<f32> {
    let low = heights
        .iter()
        .copied()
        .filter(|height| (height - expected).abs() <= slack)
        .reduce(f32::min)?;
    let (mut sum, mut layer, mut upright) = (0.0, 0, 0);
    for height in heights.iter().map(|height| height - low) {
        let in_layer = (0.0..=1.25 * tolerance).contains(&height);
        sum += if in_layer { height } else { 0.0 };
        layer += u32::from(in_layer);
        upright += u32::from(!in_layer & (height.abs() <= 4.0 * tolerance));
    }
    (8 * upright <= layer).then(|| low + sum / layer as f32)
}

impl Map {
    /// Over nearly all of the points, with no more squares than a few for each.
    fn around(points: &[Point], square: f32) -> Self {
        let sample = points.iter().step_by(points.len() / 2048 + 1);
        let radius = quantile(sample.map(|point| point[0].abs().max(point[1].abs())), 0.995);
        let half = (radius.unwrap_or(0.0) / square).min((points.len() as f32).sqrt());
        Self { side: 2 * (half as usize + 2), per_unit: square.recip() }
    }

    #[inline(always)]
    fn square(self, point: Point) -> usize {
        // Adding this leaves the nearest whole number in the low bits; unlike `as`, it vectorises.
        const TO_LOW_BITS: f32 = (1 << 23) as f32;
        let (half, last) = ((self.side / 2) as f32, (self.side - 1) as f32);
        let step = |value: f32| {
            let place = value * self.per_unit + (half - 0.5);
            let place = if place > 0.0 { place } else { 0.0 };
            (if place < last { place } else { last } + TO_LOW_BITS).to_bits() % (1 << 23)
        };
        (step(point[1]) * self.side as u32 + step(point[0])) as usize
    }

    fn beside(self, at: usize) -> impl Iterator<Item = usize> {
        let (x, y, last) = (at % self.side, at / self.side, self.side - 1);
        let steps = [
            (x > 0, -1),
            (x < last, 1),
            (y > 0, -(self.side as isize)),
            (y < last, self.side as isize),
        ];
        steps.into_iter().filter(|step| step.0).map(move |step| at.wrapping_add_signed(step.1))
    }
}

/// The heights of the points, square by square.
struct Columns {
    starts: Vec<u32>,
    heights: Vec<f32>,
}

impl Columns {
    fn new(points: &[Point], map: Map) -> Self {
        let squares: Vec<_> = points.iter().map(|&point| map.square(point) as u32).collect();
        let mut starts = vec![0; map.side * map.side + 1];
        squares.iter().for_each(|&at| starts[at as usize] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut heights = vec![0.0; points.len()];
        for (&at, point) in squares.iter().zip(points) {
            starts[at as usize] -= 1;
            heights[starts[at as usize] as usize] = point[2];
        }
        Self { starts, heights }
    }

    fn heights(&self, at: usize) -> &[f32] {
        &self.heights[self.starts[at] as usize..self.starts[at + 1] as usize]
    }
}
