//! Axis-aligned boxes.

use objdisc_geometry::Point;
use objdisc_geometry::vector::distance_squared;
use rstar::AABB;

pub(crate) type Bounds = AABB<Point>;

/// The box around some points, or a box of no size at zero if there are none.
pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let (low, high) = points.fold((first, first), |(low, high), point| {
        (
            [0, 1, 2].map(|axis| low[axis].min(point[axis])),
            [0, 1, 2].map(|axis| high[axis].max(point[axis])),
        )
    });
    Bounds::from_corners(low, high)
}

pub(crate) fn grown(bounds: &Bounds, margin: f32) -> Bounds {
    Bounds::from_corners(bounds.lower().map(|at| at - margin), bounds.upper().map(|at| at + margin))
}

pub(crate) fn shifted(bounds: &Bounds, offset: Point) -> Bounds {
    Bounds::from_corners(add(bounds.lower(), offset), add(bounds.upper(), offset))
}

pub(crate) fn diagonal(bounds: &Bounds) -> f32 {
    distance(bounds.lower(), bounds.upper())
}

pub(crate) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(crate) fn distance(a: Point, b: Point) -> f32 {
    distance_squared(a, b).sqrt()
}
