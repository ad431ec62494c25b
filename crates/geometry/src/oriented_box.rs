//! Boxes that turn with the object inside them.

use std::f32::consts::FRAC_PI_2;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use crate::extent::Extent;
use crate::lanes::LANES;
use crate::vector::{canonical, cross, dot, frame_around, sub, unit};
use crate::{Cloud, Point, Principal, is_finite};

/// A box around an object, in the caller's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct OrientedBox {
    /// Its middle.
    pub center: [f64; 3],
    /// The directions of its length, width and height: unit vectors that form a right-handed frame.
    pub axes: [Point; 3],
    /// Its whole extent along each of those. The length is at least the width.
    pub size: [f32; 3],
}

impl OrientedBox {
    /// The box around the points of `cloud` with these `indices`, or `None` if none is finite.
    ///
    /// Its height runs along `up`, or without one along the direction in which the points vary
    /// least. It is turned about that axis for the least footprint, to within a degree. Indices
    /// past the cloud's end are passed over.
    pub fn around(cloud: &Cloud, indices: &[u32], up: Option<Point>) -> Option<Self> {
        let at = |&index: &u32| cloud.points().get(index as usize).copied().filter(is_finite);
        let points = indices.iter().filter_map(at);
        let anchor = points.clone().next()?;
        let thinnest = || Some(Principal::of(points.clone())?.axes[2]);
        let up = up.and_then(unit).or_else(thinnest).unwrap_or([0.0, 0.0, 1.0]);
        let frame = frame_around(up);
        let mut local = Vec::with_capacity(indices.len());
        local.extend(points.map(|point| frame.map(|axis| dot(axis, sub(point, anchor)))));

        let (heading, footprint) = least_footprint(&local);
        let (sin, cos) = heading.sin_cos();
        let along = [0, 1, 2].map(|at| cos * frame[0][at] + sin * frame[1][at]);
        let axes = [along, cross(up, along), up];
        let Extent { mut low, mut high } = Extent::of_slice(&local);
        [low[0], low[1], high[0], high[1]] = footprint;
        let shift = |at: usize| (0..3).map(|k| axes[k][at] * low[k].midpoint(high[k])).sum::<f32>();
        let (anchor, shifted) = (cloud.to_world(anchor), cloud.to_world([0, 1, 2].map(shift)));
        let center = [0, 1, 2].map(|at| anchor[at] + (shifted[at] - cloud.origin()[at]));
        let [a, b, height] = sub(high, low);
        let length = canonical(axes[usize::from(b > a)]);
        Some(Self {
            center,
            axes: [length, cross(up, length), up],
            size: [a.max(b), a.min(b), height],
        })
    }

    /// The heading of its length about its height, in radians from -π/2 to π/2.
    ///
    /// It is counted anticlockwise from the x axis, or from the y axis if x is nearly up.
    pub fn yaw(&self) -> f32 {
        let [east, north, _] = frame_around(self.axes[2]);
        (dot(self.axes[0], north) / dot(self.axes[0], east)).atan()
    }
}

/// The heading of the least rectangle around the points' x and y, and that rectangle's corners.
fn least_footprint(points: &[Point]) -> (f32, [f32; 4]) {
    let best_around = |middle: f32, step: f32| {
        let headings =
            std::array::from_fn(|lane| middle + (lane as f32 - (LANES / 2) as f32) * step);
        let corners = dispatch!(Level::new(), simd => rectangles(simd, points, headings));
        let side = |axis: usize, lane: usize| corners[axis + 2][lane] - corners[axis][lane];
        let area = |lane: &usize| side(0, *lane) * side(1, *lane);
        let best = (0..LANES).min_by(|a, b| area(a).total_cmp(&area(b))).unwrap_or(0);
        (headings[best], corners.map(|corner| corner[best]))
    };
    let step = FRAC_PI_2 / LANES as f32;
    best_around(best_around(0.0, step).0, 2.0 * step / LANES as f32)
}

/// The least x and y and the greatest x and y, in a frame that is turned to each heading.
#[simd]
fn rectangles<S: Simd>(simd: S, points: &[Point], headings: [f32; LANES]) -> [[f32; LANES]; 4] {
    let sin = f32x16::simd_from(simd, headings.map(f32::sin));
    let cos = f32x16::simd_from(simd, headings.map(f32::cos));
    let mut low = [f32x16::splat(simd, f32::INFINITY); 2];
    let mut high = [f32x16::splat(simd, f32::NEG_INFINITY); 2];
    for &[x, y, _] in points {
        for (axis, value) in [cos * x + sin * y, cos * y - sin * x].into_iter().enumerate() {
            (low[axis], high[axis]) = (low[axis].min(value), high[axis].max(value));
        }
    }
    [low[0], low[1], high[0], high[1]].map(Into::into)
}
