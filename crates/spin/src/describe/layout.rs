//! Where a segment's points lie in it as a whole, which a bag of local words does not tell.

use objdisc_geometry::vector::{dot, frame_around};
use objdisc_geometry::{Axis, Point, Principal};

use super::{Frame, Subject, heights};
use crate::bins::{between, root_shares};

/// Added to a deviation, in diameters, so that the noise of a sheet is not stretched.
const LEAST_DEVIATION: f32 = 0.02;
/// Added to an extent, in diameters, for the same reason.
const LEAST_EXTENT: f32 = 0.03;

const LEVELS: usize = 5;
const RINGS: usize = 3;
const HARMONICS: usize = 4;

/// The arrangement of a whole segment. Only its extent changes with its size, and nothing changes
/// as it turns about the vertical, or about any axis if up is unknown.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// The logarithms of its lengths along its principal axes, in units of the scale.
    pub extent: [f32; 3],
    /// How its points fill a grid along those axes.
    pub grid: [f32; 54],
    /// How they lie around the vertical: four circular harmonics, in three rings at five heights.
    /// With no up, the longest axis stands in for the vertical.
    pub rings: [f32; LEVELS * RINGS * HARMONICS],
}

impl Layout {
    pub(super) fn new(subject: &Subject, frame: &Frame) -> Self {
        let points = subject.points();
        let (axes, deviations) = principal_axes(points);
        let diameter = subject.sample.diameter().ln() - frame.scale.ln();
        Self {
            extent: axes.map(|axis| (heights(points, axis).1 + LEAST_EXTENT).ln() + diameter),
            grid: grid(points, axes, deviations),
            rings: rings(points, frame.up_of(subject).unwrap_or(axes[0])),
        }
    }
}

/// The axes, the longest pointing to the segment's thinner end, and the deviation along each.
fn principal_axes(points: &[Point]) -> ([Point; 3], [f32; 3]) {
    let Some(Principal { mut axes, variances, .. }) = Principal::of(points.iter().copied()) else {
        return ([Axis::X, Axis::Y, Axis::Z].map(Axis::direction), [0.0; 3]);
    };
    let skew: f32 = points.iter().map(|&point| dot(point, axes[0]).powi(3)).sum();
    axes[0] = axes[0].map(|value| value * skew.signum());
    (axes, variances.map(|variance| variance.sqrt() as f32))
}

/// Six cells along the longest axis, and three outwards along each of the others, whose sign is
/// too unsteady to use.
fn grid(points: &[Point], axes: [Point; 3], deviations: [f32; 3]) -> [f32; 54] {
    let mut cells = [0.0; 54];
    for &point in points {
        let [x, y, z] =
            [0, 1, 2].map(|at| dot(point, axes[at]) / (deviations[at] + LEAST_DEVIATION));
        for (i, along) in between(x, 6, -1.8, 1.8) {
            for (j, across) in between(y.abs(), 3, 0.0, 2.0) {
                for (k, through) in between(z.abs(), 3, 0.0, 2.0) {
                    cells[9 * i + 3 * j + k] += along * across * through;
                }
            }
        }
    }
    root_shares(cells, points.len())
}

fn rings(points: &[Point], up: Point) -> [f32; LEVELS * RINGS * HARMONICS] {
    let [east, north, _] = frame_around(up);
    let level = |point: Point| [dot(point, east), dot(point, north)];
    let squares: f32 = points.iter().flat_map(|&point| level(point)).map(|at| at * at).sum();
    let usual_radius = (squares / points.len() as f32).sqrt().max(f32::EPSILON);

    let mut sums = [[[0.0; 2]; HARMONICS]; LEVELS * RINGS];
    for (&point, height) in points.iter().zip(heights(points, up).0) {
        let [x, y] = level(point);
        let radius = (x * x + y * y).sqrt().max(f32::EPSILON);
        let (cos, sin) = (x / radius, y / radius);
        let mut waves = [[1.0, 0.0]; HARMONICS];
        for harmonic in 1..HARMONICS {
            let [re, im] = waves[harmonic - 1];
            waves[harmonic] = [re * cos - im * sin, re * sin + im * cos];
        }
        for (level, upward) in between(height, LEVELS, 0.0, 1.0) {
            for (ring, outward) in between(radius / usual_radius, RINGS, 0.3, 1.5) {
                let sums = sums[level * RINGS + ring].as_flattened_mut();
                for (sum, wave) in sums.iter_mut().zip(waves.as_flattened()) {
                    *sum += upward * outward * wave;
                }
            }
        }
    }
    let amplitude = |at: usize| {
        let [re, im]: [f32; 2] = sums.as_flattened()[at];
        (re * re + im * im).sqrt()
    };
    root_shares(std::array::from_fn(amplitude), points.len())
}
