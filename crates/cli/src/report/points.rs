//! Points as the page takes them: upright, facing the viewer, and four bytes each.

use std::array::from_fn;

use objdisc::Cloud;
use objdisc::geometry::vector::{centroid, cross, dot, sub, unit};
use objdisc::geometry::{Point, is_finite};

use super::sample::{evenly, scattered};
use super::text::base64;

/// The bytes that three points take in the page.
const BYTES_OF_THREE: usize = 16;
/// The last step on x, y and z, which take 11, 11 and 10 bits from the lowest up.
const STEPS: [f32; 3] = [2047.0, 2047.0, 1023.0];

pub const fn bytes_of(points: usize) -> usize {
    points.div_ceil(3) * BYTES_OF_THREE
}

pub fn points_in(bytes: usize) -> usize {
    bytes / BYTES_OF_THREE * 3
}

/// The finite ones among a cloud's points with these indices, in [`scattered`] order.
pub fn scattered_points(cloud: &Cloud, indices: &[u32]) -> impl Iterator<Item = Point> {
    let point = |at: usize| cloud.points().get(indices[at] as usize).copied();
    scattered(indices.len()).filter_map(point).filter(is_finite)
}

/// Turns points so that z is up and y leads away from the sensor.
#[derive(Clone, Debug)]
pub struct Upright([Point; 3]);

impl Upright {
    pub fn facing(points: &[Point], sensor: Option<Point>, up: Option<Point>) -> Self {
        let up = up.and_then(unit).unwrap_or([0.0, 0.0, 1.0]);
        let sight = sensor.zip(centroid(points.iter().copied())).map(|(from, to)| sub(to, from));
        let sights = sight.into_iter().chain([[0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]);
        let right = sights.filter_map(|sight| unit(cross(sight, up))).next().unwrap_or_default();
        Self([right, cross(up, right), up])
    }

    pub fn turn(&self, point: Point) -> Point {
        self.0.map(|axis| dot(axis, point))
    }
}

/// The box in which points are counted off in whole steps.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Bounds {
    /// Around all but strays, one of which would shrink the rest to a dot.
    pub fn around(points: &[Point]) -> Self {
        let bulk: [[f32; 2]; 3] = from_fn(|axis| {
            let mut values: Vec<_> = evenly(points.len(), 256).map(|at| points[at][axis]).collect();
            values.sort_unstable_by(f32::total_cmp);
            let (tail, last) = (values.len().div_ceil(50), values.len().saturating_sub(1));
            let ends = [tail.min(last / 2), last - tail.min(last / 2)];
            ends.map(|at| values.get(at).copied().unwrap_or_default())
        });
        let margin = bulk.iter().map(|[low, high]| high - low).fold(0.0, f32::max) / 2.0;
        let (low, high) = (bulk.map(|[low, _]| low), bulk.map(|[_, high]| high));
        let fence = Self { low: low.map(|at| at - margin), high: high.map(|at| at + margin) };
        points.iter().filter(|point| fence.holds(point)).fold(Self { low, high }, Self::with)
    }

    fn with(self, point: &Point) -> Self {
        Self {
            low: from_fn(|axis| self.low[axis].min(point[axis])),
            high: from_fn(|axis| self.high[axis].max(point[axis])),
        }
    }

    pub fn size(&self) -> Point {
        sub(self.high, self.low).map(|side| side.min(f32::MAX))
    }

    /// The codes of the points that lie inside.
    fn pack(&self, points: &[Point]) -> Vec<u32> {
        let scale: Point = from_fn(|axis| STEPS[axis] / self.size()[axis]);
        let code = |point: &Point| {
            let [x, y, z] = from_fn(|axis| {
                ((point[axis] - self.low[axis]) * scale[axis] + 0.5).clamp(0.0, STEPS[axis]) as u32
            });
            x | y << 11 | z << 22
        };
        points.iter().filter(|point| self.holds(point)).map(code).collect()
    }

    fn holds(&self, point: &Point) -> bool {
        (0..3).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }
}

/// Points in a box of their own. Any beginning of them is an even sample, if it was when packed.
#[derive(Clone, Debug, Default)]
pub struct Packed {
    pub bounds: Bounds,
    codes: Vec<u32>,
}

impl Packed {
    /// The words that hold the box, each as large as a point.
    pub const HEADER: usize = 6;

    pub fn new(points: &[Point]) -> Self {
        let bounds = Bounds::around(points);
        Self { bounds, codes: bounds.pack(points) }
    }

    pub fn len(&self) -> usize {
        self.codes.len()
    }

    /// The box's lowest corner and its size as floats, and then at most `count` points.
    pub fn encode(&self, count: usize) -> String {
        let header = [self.bounds.low, self.bounds.size()].into_iter().flatten().map(f32::to_bits);
        let words = header.chain(self.codes.iter().copied().take(count));
        base64(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stray_point_is_left_out() {
        let mut points: Vec<_> =
            (0..=40).map(|step| [step as f32, 0.0, step as f32 / 2.0]).collect();
        points.insert(0, [1e30, 0.0, 0.0]);
        let bounds = Bounds::around(&points);
        assert_eq!(bounds.size(), [40.0, 0.0, 20.0]);
        let codes = bounds.pack(&points);
        assert_eq!((codes.len(), codes[0], codes[40]), (41, 0, 2047 | 1023 << 22));
    }

    #[test]
    fn a_camera_frame_is_stood_upright_without_mirroring() {
        let upright = Upright::facing(&[[0.0, 0.0, 2.0]], Some([0.0; 3]), Some([0.0, -1.0, 0.0]));
        assert_eq!(upright.turn([1.0, -2.0, 3.0]), [1.0, 3.0, 2.0]);
    }
}
