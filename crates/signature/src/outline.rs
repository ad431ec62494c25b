//! The shape of an object's silhouette.

use crate::phog::{ORIENTATIONS, oriented_gradients};
use crate::raster::{Raster, SIDE};
use crate::statistics::{mean, quantile_means, root_shares, runs};

pub(crate) const CURVATURE_VALUES: usize = CURVATURE_SCALES.len() * CURVATURE_QUANTILES;
pub(crate) const PROFILE_VALUES: usize = 12;
pub(crate) const LAYOUT_VALUES: usize = LAYOUT_CELLS * LAYOUT_CELLS * ORIENTATIONS;

/// In pixels of the patch.
const CURVATURE_SCALES: [f32; 4] = [1.5, 3.0, 6.0, 12.0];
const CURVATURE_QUANTILES: usize = 10;
const LAYOUT_CELLS: usize = 2;

/// How convex or concave the outline is at four scales, as quantiles along it.
///
/// The measure is the share of a blurred disc on the outline that the object fills: a half on a
/// straight edge, less at a tip, more in a notch. It needs no traced contour, so holes and loose
/// pieces do no harm.
pub(crate) fn curvature(coverage: &Raster) -> Vec<f32> {
    let crossings = crossings(coverage);
    let at_scale = |sigma: f32| {
        let blurred = coverage.blurred(sigma);
        let filled = |&(from, to, share): &(usize, usize, f32)| {
            blurred.values()[from] * (1.0 - share) + blurred.values()[to] * share
        };
        quantile_means(crossings.iter().map(filled), CURVATURE_QUANTILES)
    };
    CURVATURE_SCALES.into_iter().flat_map(at_scale).collect()
}

/// Each pair of adjacent pixels between which the outline passes, and how far from the first.
fn crossings(coverage: &Raster) -> Vec<(usize, usize, f32)> {
    let values = coverage.values();
    let across = (0..values.len()).filter(|pixel| (pixel + 1) % SIDE != 0).map(|at| (at, at + 1));
    let down = (SIDE..values.len()).map(|pixel| (pixel - SIDE, pixel));
    across
        .chain(down)
        .filter(|&(from, to)| (values[from] > 0.5) != (values[to] > 0.5))
        .map(|(from, to)| (from, to, (0.5 - values[from]) / (values[to] - values[from])))
        .collect()
}

/// The object's width from top to bottom, against the root of its area.
pub(crate) fn profile(coverage: &Raster) -> Vec<f32> {
    let widths = coverage.values().chunks_exact(SIDE).map(|row| row.iter().sum::<f32>());
    let widths: Vec<f32> = widths.filter(|&width| width > 0.5).collect();
    let side = widths.iter().sum::<f32>().sqrt().max(1.0);
    runs(widths.len(), PROFILE_VALUES).map(|run| mean(widths[run].iter().copied()) / side).collect()
}

/// Which way the outline faces in each quarter of the patch.
pub(crate) fn layout(coverage: &Raster) -> Vec<f32> {
    root_shares(oriented_gradients(&coverage.blurred(1.0), LAYOUT_CELLS))
}
