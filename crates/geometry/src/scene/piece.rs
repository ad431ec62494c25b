//! What is known of a piece, and the tests of whether two pieces are one object.
//!
//! A tin on a carton meets it as a chair's back meets its seat. What tells them apart is that the
//! carton is solid down to the ground, while the seat is held up by legs.

use super::surface::BODY;
use crate::Point;
use crate::extent::Extent;
use crate::vector::{dot, sub, unit};

/// The band above the ground in which a foot is looked for: three layers of voxels.
const FOOT_BAND: f32 = 1.5;

/// A piece of fewer voxels is a fragment: a chair's leg, a few returns through a window.
const FRAGMENT: u32 = 16;

/// The widest piece whose box says where its fragments may lie, and how far outside it they may.
const COMPACT: f32 = 20.0;
const MARGIN: f32 = 1.25;

/// The widest piece of furniture, and the widest hole between its parts.
const FURNITURE: f32 = 11.0;
const HOLE: f32 = 3.5;

/// Some voxels. Lengths are in gaps, and z is the height above the ground's tolerance.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    extent: Extent,
    pub voxels: u32,
    /// Voxels on a smooth surface; those of them that face up; those in the foot band.
    smooth: u32,
    flat: u32,
    foot: u32,
    /// Whether it is a solid with a flat top, or lies on one.
    block: bool,
}

impl Piece {
    pub const EMPTY: Self =
        Self { extent: Extent::EMPTY, voxels: 0, smooth: 0, flat: 0, foot: 0, block: false };

    pub fn of_voxel(point: Point, smooth_normal: Option<Point>) -> Self {
        Self {
            extent: Extent { low: point, high: point },
            voxels: 1,
            smooth: smooth_normal.is_some().into(),
            flat: smooth_normal.is_some_and(|normal| normal[2] > 0.9).into(),
            foot: (point[2] < FOOT_BAND && smooth_normal.is_some()).into(),
            block: false,
        }
    }

    #[must_use]
    pub fn join(self, other: Self) -> Self {
        Self {
            extent: self.extent.join(other.extent),
            voxels: self.voxels + other.voxels,
            smooth: self.smooth + other.smooth,
            flat: self.flat + other.flat,
            foot: self.foot + other.foot,
            block: self.block || other.block,
        }
    }

    /// Decides whether a convex part is a block. Among `goods` a flat top is enough.
    pub fn judge_block(&mut self, goods: bool) {
        let topped = 20 * self.flat >= self.voxels;
        self.block =
            (topped && self.is_solid()) || (goods && self.is_body() && 2 * self.flat >= BODY);
    }

    /// A body off the ground beside a block lies on it or is hidden by it, and needs no foot.
    pub fn lean_on(&mut self, other: &Self) {
        self.block |= other.block && self.is_body() && self.is_aloft();
    }

    pub fn middle(&self) -> Point {
        std::array::from_fn(|axis| (self.extent.low[axis] + self.extent.high[axis]) / 2.0)
    }

    fn width(&self) -> f32 {
        let [x, y, _] = sub(self.extent.high, self.extent.low);
        x.max(y) + 1.0
    }

    fn is_aloft(&self) -> bool {
        self.extent.low[2] > FOOT_BAND
    }

    /// Whether it shows enough smooth surface to be an object.
    pub fn is_body(&self) -> bool {
        self.voxels >= BODY && self.smooth as f32 >= 0.4 * self.voxels as f32
    }

    /// Whether it is a body that meets the ground along a side, and not on legs.
    fn is_solid(&self) -> bool {
        // A length of one gap holds two voxels in each of the band's layers.
        let side = self.foot as f32 / (4.0 * FOOT_BAND);
        let top = self.extent.high[2];
        self.is_body() && side >= 0.3 * self.width() && (FOOT_BAND..4.0 * side).contains(&top)
    }

    /// Whether the two are separate objects even if they touch.
    pub fn is_apart_from(&self, other: &Self) -> bool {
        let on_block = (self.block && other.is_body()) || (other.block && self.is_body());
        let whole = on_block || (self.is_solid() && other.is_solid());
        whole && !self.holds(other) && !other.holds(self)
    }

    /// Whether their places alone make one a part of the other.
    pub fn fits(&self, other: &Self) -> bool {
        self.carries(other) || other.carries(self) || self.holds(other) || other.holds(self)
    }

    /// Whether the other is right above it and about as wide, as a seat is above its base.
    fn carries(&self, other: &Self) -> bool {
        let (own, above) = (self.extent, other.extent);
        let overlaps = -HOLE..0.5 * (own.high[2] - own.low[2] + 1.0);
        let under = above.high[2] > own.high[2] && overlaps.contains(&(own.high[2] - above.low[2]));
        let (narrow, wide) = (self.width().min(other.width()), self.width().max(other.width()));
        under && wide < FURNITURE.min(2.5 * narrow) && self.join(*other).width() < 1.3 * wide
    }

    /// Whether the other lies within its box and is slight: a handle, a cap, a fragment.
    fn holds(&self, other: &Self) -> bool {
        let (Extent { low, high }, middle) = (self.extent, other.middle());
        let inside = (0..3).all(|axis| middle[axis] < high[axis] + MARGIN)
            && (0..2).all(|axis| middle[axis] > low[axis] - MARGIN);
        let slight =
            other.voxels < FRAGMENT || (other.is_aloft() && other.voxels <= self.voxels / 8);
        inside && slight && self.width() < COMPACT
    }

    /// Whether the other is smaller and just behind it, as the far leg of a chair or a person is.
    pub fn hides(&self, other: &Self, sensor: Point) -> bool {
        let level = |[x, y, _]: Point| [x, y, 0.0];
        let Some(ahead) = unit(level(sub(self.middle(), sensor))) else { return false };
        let aside = [ahead[1], -ahead[0], 0.0];
        let offset = sub(other.middle(), self.middle());
        let half_width = dot(sub(self.extent.high, self.extent.low), aside.map(f32::abs)) / 2.0;
        let behind = (-0.1 * self.width()..0.5 * self.width() + HOLE).contains(&dot(offset, ahead));
        let smaller =
            other.voxels <= self.voxels / 2 && other.extent.high[2] < self.extent.high[2] + 0.5;
        behind && dot(offset, aside).abs() < half_width && smaller && self.width() < FURNITURE
    }
}
