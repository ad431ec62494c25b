//! The coordinates in which a scene is taken apart.

use crate::vector::{cross, dot, sub};
use crate::{Plane, Point};

/// Points farther out than this many spreads are strays, and would strain the arithmetic.
const REACH: f32 = 1e4;

/// A shift, a turn and a change of unit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    center: Point,
    /// Of equal length and at right angles.
    axes: [Point; 3],
    lift: f32,
}

impl Frame {
    /// Puts `center` at zero and makes `unit` the unit of length.
    pub fn new(center: Point, unit: f32) -> Self {
        let scale = unit.recip();
        Self { center, axes: [[scale, 0.0, 0.0], [0.0, scale, 0.0], [0.0, 0.0, scale]], lift: 0.0 }
    }

    /// Makes z the height above `ground`, and x run along the unit vector `ahead`, which lies in it.
    pub fn on(ground: Plane, ahead: Point) -> Self {
        let axes = [ahead, cross(ground.normal, ahead), ground.normal];
        Self { center: [0.0; 3], axes, lift: ground.offset }
    }

    /// A frame from [`new`](Self::new) followed by one from [`on`](Self::on).
    pub fn then(self, upright: Self) -> Self {
        let axes = upright.axes.map(|axis| axis.map(|value| value * self.axes[0][0]));
        Self { center: self.center, axes, lift: upright.lift }
    }

    #[inline(always)]
    pub fn apply(&self, point: Point) -> Point {
        let offset = sub(point, self.center);
        [
            dot(self.axes[0], offset),
            dot(self.axes[1], offset),
            dot(self.axes[2], offset) + self.lift,
        ]
    }

    /// Whether a point in a frame's coordinates is finite and no stray.
    #[inline(always)]
    pub fn reaches(point: &Point) -> bool {
        point[0].abs() + point[1].abs() + point[2].abs() < REACH
    }
}
