//! Arithmetic on [`Point`]s as vectors.

use crate::Point;

/// `a + b`.
#[inline]
pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

/// The vector times a factor.
#[inline]
pub fn scaled(vector: Point, factor: f32) -> Point {
    [vector[0] * factor, vector[1] * factor, vector[2] * factor]
}

/// `a - b`.
#[inline]
pub fn sub(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The dot product.
#[inline]
pub fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The cross product.
#[inline]
pub fn cross(a: Point, b: Point) -> Point {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The square of the distance between two points.
#[inline]
pub fn distance_squared(a: Point, b: Point) -> f32 {
    let offset = sub(a, b);
    dot(offset, offset)
}

/// The vector scaled to length 1, or `None` if it is zero or not finite.
#[inline]
pub fn unit(vector: Point) -> Option<Point> {
    let wide = vector.map(f64::from);
    let length = wide.iter().map(|value| value * value).sum::<f64>().sqrt();
    length.is_normal().then(|| wide.map(|value| (value / length) as f32))
}

/// Two level axes and then the unit vector `up`, which together form a right-handed frame.
#[inline]
pub fn frame_around(up: Point) -> [Point; 3] {
    let other = if up[0].abs() < 0.7 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
    let north = unit(cross(up, other)).unwrap_or(other);
    [cross(north, up), north, up]
}

/// The mean of the finite points, or `None` if there are none.
#[inline]
pub fn centroid(points: impl IntoIterator<Item = Point>) -> Option<Point> {
    let (mut sum, mut count) = ([0.0; 3], 0_usize);
    for point in points.into_iter().filter(crate::is_finite) {
        sum = std::array::from_fn(|axis| sum[axis] + f64::from(point[axis]));
        count += 1;
    }
    (count > 0).then(|| sum.map(|total| (total / count as f64) as f32))
}

/// Of a direction and its opposite, the one whose largest component is positive.
pub(crate) fn canonical(direction: Point) -> Point {
    let largest = direction.into_iter().fold(0.0_f32, |a, b| if b.abs() > a.abs() { b } else { a });
    direction.map(|value| value * largest.signum())
}
