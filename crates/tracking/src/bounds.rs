//! Axis-aligned boxes.

use objdisc_geometry::Point;
use objdisc_geometry::vector::{add, distance_squared};
use rstar::AABB;

pub(crate) type Bounds = AABB<Point>;

/// The box around some points, or a box of no size at zero if there are none.
pub(crate) fn around(points: impl IntoIterator<Item = Point>) -> Bounds {
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    let (mut low, mut high) = (first, first);
    for point in points {
        for axis in 0..3 {
            // Unlike `min` and `max`, these are one instruction each.
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
    }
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

/// The places of the points that lie in a box, found without a branch for each.
pub(crate) fn inside(bounds: &Bounds, points: &[Point], places: &mut Vec<usize>) {
    let (low, high, mut count) = (bounds.lower(), bounds.upper(), 0);
    places.resize(points.len(), 0);
    for (at, point) in points.iter().enumerate() {
        let within = |axis: usize| (low[axis] <= point[axis]) & (point[axis] <= high[axis]);
        places[count] = at;
        count += usize::from(within(0) & within(1) & within(2));
    }
    places.truncate(count);
}

#[inline]
pub(crate) fn distance(a: Point, b: Point) -> f32 {
    distance_squared(a, b).sqrt()
}
