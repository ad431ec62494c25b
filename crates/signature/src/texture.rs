//! The pattern on an object's surface, whichever way it is turned.

use crate::color::DARK;
use crate::raster::Raster;
use crate::statistics::{mean, quantile_means, root_shares, shares};

pub(crate) const SPOTS_VALUES: usize = SPOT_SCALES.len() * SPOT_QUANTILES;
pub(crate) const EDGES_VALUES: usize = LIGHTNESS_NODES * SLOPE_NODES;

/// In pixels of the patch.
const SPOT_SCALES: [f32; 3] = [0.7, 1.5, 3.0];
const SPOT_QUANTILES: usize = 8;
/// Contrast counts in proportion below this, and by its logarithm above.
const FAINT: f32 = 0.02;
const LIGHTNESS_NODES: usize = 10;
const SLOPE_NODES: usize = 5;
/// The change of lightness in a pixel that counts as a full edge.
const STEEP: f32 = 0.2;

/// How steeply lightness changes at each of `pixels`.
pub(crate) fn slopes(lightness: &Raster, pixels: &[usize]) -> Vec<f32> {
    let length = |[right, down]: [f32; 2]| (right * right + down * down).sqrt();
    pixels.iter().map(|&pixel| length(lightness.gradient(pixel))).collect()
}

/// The contrast of light and dark spots: quantiles of the Laplacian at three scales.
pub(crate) fn spots(lightness: &Raster, coverage: &Raster, inside: &[usize]) -> Vec<f32> {
    let level = mean(inside.iter().map(|&pixel| lightness.values()[pixel])) + DARK;
    let covered = lightness.zip(coverage, |lightness, coverage| lightness * coverage);
    let at_scale = |sigma: f32| {
        // Dividing by the blurred coverage keeps the outline from counting as texture.
        let smooth =
            covered.blurred(sigma).zip(&coverage.blurred(sigma), |sum, by| sum / by.max(1e-3));
        let laplacian = |&pixel: &usize| {
            smooth.around(pixel).iter().sum::<f32>() - 4.0 * smooth.values()[pixel]
        };
        let quantiles = quantile_means(inside.iter().map(laplacian), SPOT_QUANTILES);
        quantiles.into_iter().map(move |value| (value * sigma * sigma / (level * FAINT)).asinh())
    };
    SPOT_SCALES.into_iter().flat_map(at_scale).collect()
}

/// A joint histogram of lightness and its slope: which shades are plain and which are busy.
pub(crate) fn edges(lightness: &Raster, inside: &[usize], slopes: &[f32]) -> Vec<f32> {
    let mut votes = vec![0.0; EDGES_VALUES];
    for (&pixel, slope) in inside.iter().zip(slopes) {
        let steepnesses = shares((slope / STEEP).sqrt(), SLOPE_NODES);
        for (level, level_share) in shares(lightness.values()[pixel], LIGHTNESS_NODES) {
            for (steepness, share) in steepnesses {
                votes[level * SLOPE_NODES + steepness] += level_share * share;
            }
        }
    }
    root_shares(votes)
}
