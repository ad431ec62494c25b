//! The coordinates in which a scene is taken apart.

use fearless_simd::prelude::*;

use crate::lanes::{Lanes, dots, offsets};
use crate::principal::Principal;
use crate::vector::{cross, dot, sub, unit};
use crate::{Axis, Plane, Point};

/// Points farther out than this many spreads are strays, and would strain the arithmetic.
pub(super) const REACH: f32 = 1e4;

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

    /// Makes z the height above `ground`. The x axis follows the `sample`, and so turns with the
    /// scan, whose heading then does not move the voxels.
    pub fn on(ground: Plane, sample: &[Point]) -> Self {
        let near = sample.iter().copied().filter(|&point| dot(point, point) < 9.0);
        let own = Principal::of(near).into_iter().flat_map(|shape| shape.axes);
        let level = own
            .chain(Axis::ALL.map(Axis::direction))
            .find(|&axis| dot(axis, ground.normal).abs() < 0.8);
        let x = level.and_then(|axis| unit(cross(axis, ground.normal))).unwrap_or_default();
        Self {
            center: [0.0; 3],
            axes: [x, cross(ground.normal, x), ground.normal],
            lift: ground.offset,
        }
    }

    /// A plane in the coordinates of a frame from [`on`](Self::on).
    pub fn turn(&self, plane: Plane) -> Plane {
        let normal = self.axes.map(|axis| dot(axis, plane.normal));
        Plane { normal, offset: plane.offset - normal[2] * self.lift }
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

    /// [`apply`](Self::apply) to a point in each lane.
    #[inline(always)]
    pub fn apply_lanes<S: Simd>(&self, points: Lanes<S>) -> Lanes<S> {
        let (offsets, [x, y, z]) = (offsets(points, self.center), self.axes);
        [dots(offsets, x), dots(offsets, y), dots(offsets, z) + self.lift]
    }

    /// Whether a point in a frame's coordinates is finite and no stray.
    #[inline(always)]
    pub fn reaches(point: &Point) -> bool {
        point[0].abs() + point[1].abs() + point[2].abs() < REACH
    }
}
