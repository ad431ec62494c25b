//! An upright prism with eight sides, which bounds a region about equally well at any heading.

use std::array::from_fn;
use std::f32::consts::FRAC_1_SQRT_2;

use crate::extent::{greater, lesser};

/// Four directions in the plan, and then the height above the ground.
const DIRECTIONS: usize = 5;
const HEIGHT: usize = 4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    low: [f32; DIRECTIONS],
    high: [f32; DIRECTIONS],
}

impl Bounds {
    pub const EMPTY: Self =
        Self { low: [f32::INFINITY; DIRECTIONS], high: [f32::NEG_INFINITY; DIRECTIONS] };

    #[inline(always)]
    pub fn of_voxel(x: f32, y: f32, height: f32, size: f32) -> Self {
        let place = [x, y, (x + y) * FRAC_1_SQRT_2, (x - y) * FRAC_1_SQRT_2, height];
        Self { low: place.map(|at| at - size / 2.0), high: place.map(|at| at + size / 2.0) }
    }

    #[must_use]
    #[inline(always)]
    pub fn around(&self, other: &Self) -> Self {
        Self {
            low: from_fn(|at| lesser(self.low[at], other.low[at])),
            high: from_fn(|at| greater(self.high[at], other.high[at])),
        }
    }

    pub fn bottom(&self) -> f32 {
        self.low[HEIGHT]
    }

    pub fn top(&self) -> f32 {
        self.high[HEIGHT]
    }

    pub fn tallness(&self) -> f32 {
        self.extent(HEIGHT)
    }

    /// The greatest extent in the plan.
    pub fn width(&self) -> f32 {
        (0..HEIGHT).map(|at| self.extent(at)).fold(0.0, greater)
    }

    /// The area of the smaller of its two rectangles, each side lengthened by `margin`.
    pub fn area(&self, margin: f32) -> f32 {
        let [a, b, c, d] = from_fn(|at| self.extent(at) + margin);
        lesser(a * b, c * d)
    }

    /// Its least extent in the plan over its greatest: 1 for a circle.
    pub fn roundness(&self) -> f32 {
        (0..HEIGHT).map(|at| self.extent(at)).fold(f32::INFINITY, lesser) / self.width()
    }

    /// The space between two prisms, or zero if they meet.
    pub fn apart(&self, other: &Self) -> f32 {
        (0..DIRECTIONS).map(|at| -self.overlap(other, at)).fold(0.0, greater)
    }

    /// 1 if one lies within the other in the plan, about 0 if they touch, and less if they are apart.
    pub fn shared_plan(&self, other: &Self, margin: f32) -> f32 {
        let share = |at| {
            (self.overlap(other, at) + margin)
                / (lesser(self.extent(at), other.extent(at)) + margin)
        };
        (0..HEIGHT).map(share).fold(1.0, lesser)
    }

    fn extent(&self, at: usize) -> f32 {
        self.high[at] - self.low[at]
    }

    fn overlap(&self, other: &Self, at: usize) -> f32 {
        lesser(self.high[at], other.high[at]) - greater(self.low[at], other.low[at])
    }
}
