//! Points laid out for vector instructions.
//!
//! The width is fixed and no multiply is fused with an add, so every processor gets the same bits.

use fearless_simd::{f32x16, prelude::*};

use crate::Point;

/// Points in a [`Block`].
pub(crate) const LANES: usize = 16;

/// A point in each lane.
pub(crate) type Lanes<S> = [f32x16<S>; 3];

/// Up to [`LANES`] points, axis by axis. Unused lanes hold NaN, which fails every comparison.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Block([[f32; LANES]; 3]);

impl Block {
    #[inline]
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut axes = [[f32::NAN; LANES]; 3];
        for (lane, point) in (0..LANES).zip(points) {
            [axes[0][lane], axes[1][lane], axes[2][lane]] = point;
        }
        Self(axes)
    }

    pub fn split(points: &[Point]) -> Vec<Self> {
        points.chunks(LANES).map(|chunk| Self::new(chunk.iter().copied())).collect()
    }

    #[inline(always)]
    pub fn point(&self, lane: usize) -> Point {
        [self.0[0][lane], self.0[1][lane], self.0[2][lane]]
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Lanes<S> {
        let [x, y, z] = self.0;
        [x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)]
    }
}

/// From `point` to each lane.
#[inline(always)]
pub(crate) fn offsets<S: Simd>(lanes: Lanes<S>, point: Point) -> Lanes<S> {
    [lanes[0] - point[0], lanes[1] - point[1], lanes[2] - point[2]]
}

#[inline(always)]
pub(crate) fn length_squared<S: Simd>([x, y, z]: Lanes<S>) -> f32x16<S> {
    x * x + y * y + z * z
}

/// The dot product of each lane with `vector`.
#[inline(always)]
pub(crate) fn dots<S: Simd>([x, y, z]: Lanes<S>, vector: Point) -> f32x16<S> {
    x * vector[0] + y * vector[1] + z * vector[2]
}

/// The positions of the set bits of a lane mask, lowest first.
#[inline(always)]
pub(crate) fn set_lanes(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
