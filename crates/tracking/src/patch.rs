//! A segment thinned to a few evenly spaced points.

use objdisc_geometry::vector::centroid;
use objdisc_geometry::{Point, Rgb, voxel_thin};

use crate::bounds::{self, Bounds};
use crate::frame::{Placed, is_sane};

/// Steps along the diagonal of an object.
const STEPS: f32 = 12.0;
/// The points that are drawn from a segment: a first few to measure it, and the most to thin.
const FIRST_DRAW: usize = 64;
const LARGEST_DRAW: usize = 8192;

pub(crate) struct Patch {
    pub points: Vec<Point>,
    /// Empty if the cloud has none.
    pub colors: Vec<Rgb>,
    pub bounds: Bounds,
    pub center: Point,
    pub spacing: f32,
    pub tolerance: f32,
}

/// The spacing at which an object's surface is kept: fine enough to show its shape, but no finer
/// than the noise and not much coarser than the tolerance.
pub(crate) fn spacing(bounds: &Bounds, tolerance: f32) -> f32 {
    (bounds::diagonal(bounds) / STEPS).clamp(tolerance / 3.0, 1.5 * tolerance)
}

impl Patch {
    /// `None` if the segment has no finite point.
    pub fn new(frame: &Placed, segment: &[u32]) -> Option<Self> {
        let (_, first) = draw(frame, segment, FIRST_DRAW);
        let tolerance = frame.tolerance(centroid(first.iter().copied())?);
        let rough = bounds::around(first);
        let spacing = spacing(&rough, tolerance);
        let wanted = (2.0 * (bounds::diagonal(&rough) / spacing).powi(2)) as usize;
        let (indices, drawn) = draw(frame, segment, wanted.clamp(FIRST_DRAW, LARGEST_DRAW));
        let thinned = voxel_thin(&drawn, spacing).ok()?;
        let mut colors = Vec::new();
        if let Some(all) = frame.cloud.colors() {
            colors.resize(thinned.points.len(), [0; 3]);
            for (&index, &voxel) in indices.iter().zip(&thinned.voxel_of) {
                colors[voxel as usize] = all[index as usize];
            }
        }
        let points = thinned.points;
        let (bounds, center) = (bounds::around(drawn), centroid(points.iter().copied())?);
        Some(Self { points, colors, bounds, center, spacing, tolerance })
    }
}

/// Up to `count` points from all through a segment, with their indices.
fn draw(frame: &Placed, segment: &[u32], count: usize) -> (Vec<u32>, Vec<Point>) {
    let step = segment.len().div_ceil(count).max(1);
    // A fixed place in each stretch could fall in step with the sensor's rows.
    let pick = |(at, stretch): (usize, &[u32])| {
        let jitter = u64::from((at as u32).wrapping_mul(0x9e37_79b9));
        stretch[((jitter * stretch.len() as u64) >> 32) as usize]
    };
    let mut indices: Vec<_> = segment.chunks(step).enumerate().map(pick).collect();
    let mut points: Vec<_> =
        indices.iter().map(|&index| frame.place(frame.points[index as usize])).collect();
    if !points.iter().all(is_sane) {
        indices.retain(|&index| frame.point(index).is_some());
        points.retain(is_sane);
    }
    (indices, points)
}

/// Up to `count` of some points, from all through them.
pub(crate) fn some_of(points: &[Point], count: usize) -> impl Iterator<Item = Point> + Clone + '_ {
    points.iter().copied().step_by(points.len().div_ceil(count).max(1))
}
