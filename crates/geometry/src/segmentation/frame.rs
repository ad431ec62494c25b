//! The coordinates in which a scan is taken apart.

use fearless_simd::prelude::*;

use crate::lanes::{Lanes, dots, offsets};
use crate::vector::{dot, sub};
use crate::{Axis, Point};

/// A shift, a turn and a change of unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    center: Point,
    /// At right angles, and each as long as the reciprocal of the unit.
    axes: [Point; 3],
}

impl Frame {
    /// Puts `center` at zero, and measures along these unit `axes` in this `unit` of length.
    pub fn new(center: Point, axes: [Point; 3], unit: f32) -> Self {
        Self { center, axes: axes.map(|axis| axis.map(|value| value / unit)) }
    }

    pub fn unturned(center: Point, unit: f32) -> Self {
        Self::new(center, [Axis::X, Axis::Y, Axis::Z].map(Axis::direction), unit)
    }

    #[inline(always)]
    pub fn apply(&self, point: Point) -> Point {
        let offset = sub(point, self.center);
        [dot(self.axes[0], offset), dot(self.axes[1], offset), dot(self.axes[2], offset)]
    }

    /// [`apply`](Self::apply) to a point in each lane.
    #[inline(always)]
    pub fn apply_lanes<S: Simd>(&self, points: Lanes<S>) -> Lanes<S> {
        let (offsets, [x, y, z]) = (offsets(points, self.center), self.axes);
        [dots(offsets, x), dots(offsets, y), dots(offsets, z)]
    }
}
