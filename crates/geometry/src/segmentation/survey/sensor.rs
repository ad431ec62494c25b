//! Whether a scan was taken from its viewpoint. Files often give a false one, and a map has none.

use crate::segmentation::graph::Graph;
use crate::vector::{distance_squared, sub, unit};
use crate::{Point, quantile};

/// The farthest that a sensor stands from its scan, in spreads.
const FARTHEST: f32 = 20.0;

/// Whether a `sample` has the pattern of one view from `viewpoint`.
pub(super) fn took(sample: &Graph, viewpoint: Point, spread: f32, organised: bool) -> bool {
    let ranges = sample.points.iter().map(|&point| distance_squared(point, viewpoint));
    let ranges: Vec<_> = ranges.collect();
    let near = quantile(ranges.iter().copied(), 0.5) < Some((FARTHEST * spread).powi(2));
    near && (organised
        || spacing_growth(sample, &ranges) > 0.7
        || hidden_share(sample, viewpoint, &ranges) < 0.03)
}

/// The power of the range by which the spacing grows: 1 or more in a view, and 0 in an even map.
fn spacing_growth(sample: &Graph, ranges: &[f32]) -> f32 {
    let pairs = ranges.iter().zip(&sample.reach_squared).step_by(2);
    let logs = pairs.map(|(range, reach)| [range.ln(), reach.ln()]);
    let logs: Vec<_> = logs.filter(|[range, reach]| (range + reach).is_finite()).collect();
    let mean = logs.iter().map(|[range, _]| range).sum::<f32>() / logs.len() as f32;
    let moment = |of: usize| logs.iter().map(|log| (log[0] - mean) * log[of]).sum::<f32>();
    moment(1) / moment(0)
}

/// The share of the points that lie far behind the point that is seen next to them.
fn hidden_share(sample: &Graph, viewpoint: Point, ranges: &[f32]) -> f32 {
    let ray = |&point: &Point| unit(sub(point, viewpoint)).unwrap_or_default();
    let rays = Graph::new(sample.points.iter().map(ray).collect());
    let is_hidden = |&at: &usize| ranges[at] > 1.5 * ranges[rays.neighbors[at][1] as usize];
    (0..rays.len()).filter(is_hidden).count() as f32 / rays.len() as f32
}
