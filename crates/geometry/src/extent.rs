//! Axis-aligned boxes, with which the searches rule points out.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use crate::lanes::{LANES, Lanes, length_squared};
use crate::vector::{dot, sub};
use crate::{Point, is_finite};

/// The least axis-aligned box around some points.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Extent {
    pub low: Point,
    pub high: Point,
}

impl Extent {
    /// Around nothing: infinitely far from every point.
    pub const EMPTY: Self = Self { low: [f32::INFINITY; 3], high: [f32::NEG_INFINITY; 3] };

    /// Around points that are all finite.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Point>) -> Self {
        points
            .into_iter()
            .fold(Self::EMPTY, |all, point| all.join(Self { low: point, high: point }))
    }

    /// Around every finite coordinate, and so around every finite point.
    pub fn of_slice(points: &[Point]) -> Self {
        let (blocks, rest) = points.as_chunks::<LANES>();
        let rest = Self::of(rest.iter().copied().filter(is_finite));
        dispatch!(Level::new(), simd => extent_of_blocks(simd, blocks)).join(rest)
    }

    #[inline]
    pub fn join(self, other: Self) -> Self {
        use std::array::from_fn;
        Self {
            low: from_fn(|axis| lesser(self.low[axis], other.low[axis])),
            high: from_fn(|axis| greater(self.high[axis], other.high[axis])),
        }
    }

    #[inline]
    pub fn widest_axis(&self) -> usize {
        let size = sub(self.high, self.low);
        let wider = usize::from(size[1] > size[0]);
        if size[2] > size[wider] { 2 } else { wider }
    }

    /// The square of the shortest distance between the two boxes.
    #[inline]
    pub fn gap_squared(&self, other: &Self) -> f32 {
        let (above, below) = (sub(other.low, self.high), sub(self.low, other.high));
        let gap = std::array::from_fn(|axis| greater(greater(above[axis], below[axis]), 0.0));
        dot(gap, gap)
    }

    /// The square of the distance from each lane to the box.
    #[inline(always)]
    pub fn distances_squared<S: Simd>(&self, [x, y, z]: Lanes<S>) -> f32x16<S> {
        length_squared([
            x - x.max(self.low[0]).min(self.high[0]),
            y - y.max(self.low[1]).min(self.high[1]),
            z - z.max(self.low[2]).min(self.high[2]),
        ])
    }

    /// The square of the distance from each lane to the box's farthest corner.
    #[inline(always)]
    pub fn farthest_squared<S: Simd>(&self, [x, y, z]: Lanes<S>) -> f32x16<S> {
        length_squared([
            (x - self.low[0]).max(-(x - self.high[0])),
            (y - self.low[1]).max(-(y - self.high[1])),
            (z - self.low[2]).max(-(z - self.high[2])),
        ])
    }
}

// Unlike `f32::min` and `f32::max`, which must mind NaN, these are one instruction each.
#[inline(always)]
pub(crate) fn lesser(a: f32, b: f32) -> f32 {
    if b < a { b } else { a }
}

#[inline(always)]
pub(crate) fn greater(a: f32, b: f32) -> f32 {
    if b > a { b } else { a }
}

/// Three vectors span a whole number of points, so each lane keeps to one axis with no shuffle.
#[simd]
fn extent_of_blocks<S: Simd>(simd: S, blocks: &[[Point; LANES]]) -> Extent {
    let mut low = [f32x16::splat(simd, f32::INFINITY); 3];
    let mut high = [f32x16::splat(simd, f32::NEG_INFINITY); 3];
    for block in blocks {
        for (part, values) in block.as_flattened().chunks_exact(LANES).enumerate() {
            let values = f32x16::from_slice(simd, values);
            let finite = values.is_finite();
            low[part] = finite.select(low[part].min(values), low[part]);
            high[part] = finite.select(high[part].max(values), high[part]);
        }
    }
    let mut extent = Extent::EMPTY;
    for at in 0..3 * LANES {
        extent.low[at % 3] = lesser(extent.low[at % 3], low[at / LANES][at % LANES]);
        extent.high[at % 3] = greater(extent.high[at % 3], high[at / LANES][at % LANES]);
    }
    extent
}
