//! Boxes that turn with the object inside them.

use serde::{Deserialize, Serialize};

use crate::extent::Extent;
use crate::principal::Principal;
use crate::vector::{canonical, cross, dot, sub, unit};
use crate::{Cloud, Point, is_finite};

/// Points that choose a box's axes. All the points set its size.
const SAMPLES: usize = 128;

/// Headings that are tried in each round of the search for the least footprint.
const HEADINGS: usize = 16;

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
        let points: Vec<_> = indices.iter().filter_map(at).collect();
        let anchor = *points.first()?;
        let sample = crate::spacing::spread_sample(&points, SAMPLES);
        let sample: Vec<_> = sample.iter().map(|&at| sub(points[at as usize], anchor)).collect();
        let thinnest = || Some(Principal::of(sample.iter().copied())?.axes[2]);
        let up = up.and_then(unit).or_else(thinnest).unwrap_or([0.0, 0.0, 1.0]);
        let measure = |length: Point| {
            let axes = [length, cross(up, length), up];
            let local = points.iter().map(|&point| axes.map(|axis| dot(axis, sub(point, anchor))));
            let Extent { low, high } = Extent::of(local);
            let shift = |at: usize| {
                (0..3).map(move |k| f64::from(axes[k][at]) * f64::from(low[k].midpoint(high[k])))
            };
            let center = [0, 1, 2].map(|at| cloud.to_world(anchor)[at] + shift(at).sum::<f64>());
            Self { center, axes, size: sub(high, low) }
        };
        let found = measure(canonical(heading(&sample, up)));
        Some(if found.size[0] >= found.size[1] { found } else { measure(canonical(found.axes[1])) })
    }
}

/// The direction across `up` of the longer side of the least rectangle around the points.
fn heading(points: &[Point], up: Point) -> Point {
    let other = if up[0].abs() < 0.7 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
    let north = unit(cross(up, other)).unwrap_or(other);
    let east = cross(north, up);
    let flat: Vec<_> = points.iter().map(|&point| [dot(point, east), dot(point, north)]).collect();
    let sides = |angle: f32| {
        let (sin, cos) = angle.sin_cos();
        let extent =
            Extent::of(flat.iter().map(|[x, y]| [x * cos + y * sin, y * cos - x * sin, 0.0]));
        sub(extent.high, extent.low)
    };
    let (mut best, mut range) = (0.0, std::f32::consts::FRAC_PI_2);
    for _ in 0..2 {
        let step = range / HEADINGS as f32;
        let angles = (0..HEADINGS).map(|turn| best + turn as f32 * step - range / 2.0);
        let areas =
            angles.map(|angle| (angle, sides(angle))).map(|(angle, [a, b, _])| (angle, a * b));
        best = areas.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(best, |(angle, _)| angle);
        range = 2.0 * step;
    }
    let ([length, width, _], (sin, cos)) = (sides(best), best.sin_cos());
    let (x, y) = if length >= width { (cos, sin) } else { (-sin, cos) };
    std::array::from_fn(|at| x * east[at] + y * north[at])
}
