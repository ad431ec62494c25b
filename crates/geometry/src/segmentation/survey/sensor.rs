//! Whether a scan was taken from its viewpoint. Files often give a false one, and a map has none.

use crate::segmentation::graph::Graph;
use crate::vector::{distance_squared, sub, unit};
use crate::{Point, quantile};

/// The least power of the range by which the spacing of a view grows.
const LEAST_GROWTH: f32 = 0.6;

/// The greatest share of a view that seems to be hidden, as points at its edges do.
const MOST_HIDDEN: f32 = 0.03;

/// The farthest that a sensor stands from its scan, in spreads.
const FARTHEST: f32 = 20.0;

/// How well a scan has the pattern of one view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::segmentation) enum Sighting {
    /// It fills an image, or thins out with the range.
    Sure,
    /// Nothing in it hides anything else, as in a view that was thinned, or in bare land from below.
    Possible,
}

/// Whether a `sample` was seen from `viewpoint`.
pub(super) fn sighting(
    sample: &Graph,
    viewpoint: Point,
    spread: f32,
    organised: bool,
) -> Option<Sighting> {
    let ranges: Vec<_> =
        sample.points.iter().map(|&point| distance_squared(point, viewpoint)).collect();
    if quantile(ranges.iter().copied(), 0.5)? > (FARTHEST * spread).powi(2) {
        None
    } else if organised || spacing_growth(sample, &ranges) > LEAST_GROWTH {
        Some(Sighting::Sure)
    } else {
        (hidden_share(sample, viewpoint, &ranges) < MOST_HIDDEN).then_some(Sighting::Possible)
    }
}

/// The power of the range by which the spacing grows: 1 or more in a view, and 0 in an even map.
fn spacing_growth(sample: &Graph, ranges: &[f32]) -> f32 {
    let pairs = ranges.iter().zip(&sample.reach_squared).step_by(2);
    let logs = pairs.map(|(range, reach)| [range.ln(), reach.ln()]);
    let logs: Vec<_> = logs.filter(|[range, reach]| (range + reach).is_finite()).collect();
    let mean = logs.iter().map(|[range, _]| range).sum::<f32>() / logs.len() as f32;
    let moment = |of: usize| logs.iter().map(|log| (log[0] - mean) * log[of]).sum::<f32>();
    // Ranges that hardly differ show nothing.
    moment(1) / (moment(0) + 0.03 * logs.len() as f32)
}

/// The share of the points that lie far behind the point that is seen next to them.
fn hidden_share(sample: &Graph, viewpoint: Point, ranges: &[f32]) -> f32 {
    let ray = |&point: &Point| unit(sub(point, viewpoint)).unwrap_or_default();
    let rays = Graph::new(sample.points.iter().map(ray).collect());
    let is_hidden = |&at: &usize| ranges[at] > 1.5 * ranges[rays.neighbors[at][1] as usize];
    (0..rays.len()).filter(is_hidden).count() as f32 / rays.len() as f32
}
