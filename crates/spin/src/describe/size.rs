//! A segment's extent, which local shape does not tell.
//!
//! Lengths enter as logarithms, so that a distance counts ratios.

use objdisc_geometry::vector::{dot, frame_around};
use objdisc_geometry::{Point, Principal};

use super::{Frame, Part, Subject, heights};

/// Heights at which the segment's cross-section is measured.
const LEVELS: usize = 5;

/// Its height, and two deviations at each level.
pub(super) const WIDTH: usize = 1 + 2 * LEVELS;

/// What a factor of e in the height adds to a distance.
const HEIGHT_WEIGHT: f32 = 0.3;

/// What a factor of e in all the cross-sections adds. With no up, the segment's three
/// deviations share both weights.
const SECTIONS_WEIGHT: f32 = 0.2;

/// Deviations below this share of the diameter are noise.
const THINNEST: f32 = 0.005;

pub(super) fn features(subject: &Subject, frame: &Frame) -> [f32; WIDTH] {
    let points = subject.points();
    let diameter = subject.sample.diameter().ln() - frame.scale.ln();
    let log = |length: f32, weight: f32| {
        ((length + THINNEST).ln() + diameter) * frame.weight(Part::Size, weight)
    };
    let mut values = [0.0; WIDTH];
    if let Some(up) = frame.up_of(subject) {
        let (heights, span) = heights(points, up);
        // From the ground, the height is the same when something hides the segment's foot.
        let clearance = frame.weight(Part::Ground, subject.clearance.max(0.0));
        values[0] = log(span + (clearance / subject.sample.diameter()).min(1e6), HEIGHT_WEIGHT);
        for (value, &deviation) in
            values[1..].iter_mut().zip(sections(points, &heights, up).as_flattened())
        {
            *value = log(deviation, SECTIONS_WEIGHT / (2 * LEVELS) as f32);
        }
    } else if let Some(principal) = Principal::of(points.iter().copied()) {
        for (value, variance) in values.iter_mut().zip(principal.variances) {
            *value = log(variance.max(0.0).sqrt() as f32, (HEIGHT_WEIGHT + SECTIONS_WEIGHT) / 3.0);
        }
    }
    values
}

/// At each level, the greater and lesser horizontal deviation of the points near it.
fn sections(points: &[Point], heights: &[f32], up: Point) -> [[f32; 2]; LEVELS] {
    let [east, north, _] = frame_around(up);
    let mut moments = [[0.0; 6]; LEVELS];
    for (&point, height) in points.iter().zip(heights) {
        let (x, y) = (dot(point, east), dot(point, north));
        let position = height * (LEVELS - 1) as f32;
        let below = (position as usize).min(LEVELS - 2);
        let upper_share = position - below as f32;
        for (level, weight) in [(below, 1.0 - upper_share), (below + 1, upper_share)] {
            for (sum, term) in moments[level].iter_mut().zip([1.0, x, y, x * x, x * y, y * y]) {
                *sum += weight * term;
            }
        }
    }
    moments.map(|sums: [f32; 6]| {
        let [_, x, y, xx, xy, yy] = sums.map(|sum| sum / sums[0].max(1e-6));
        let (xx, xy, yy) = (xx - x * x, xy - x * y, yy - y * y);
        let (mean, half_gap) = (xx.midpoint(yy), ((xx - yy) / 2.0).hypot(xy));
        [mean + half_gap, mean - half_gap].map(|variance| variance.max(0.0).sqrt())
    })
}
