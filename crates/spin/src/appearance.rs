//! A segment's colours, and the strength of its lidar returns.

use std::f32::consts::TAU;

use objdisc_geometry::{Rgb, quantile};

use crate::bins::{between, root_shares};

/// The most points of a segment that are looked at.
const MOST_POINTS: usize = 384;

const HUES: usize = 12;
const GREYS: usize = 4;

/// Added to the sum of a colour's channels, so that the noise of a dark one is no hue.
const DARK: f32 = 30.0;

/// The number of values in a [`palette`].
pub const PALETTE_WIDTH: usize = 2 * HUES + GREYS;

/// The root shares of twelve pale hues, twelve vivid ones and four greys, or `None` for no colours.
///
/// Only the greys change with the brightness of the light.
///
/// ```
/// use objdisc_spin::palette;
///
/// let [red, shaded_red, blue] = [[220, 30, 30], [110, 15, 15], [30, 30, 220]]
///     .map(|color| palette([color].into_iter()).unwrap());
/// assert!(red == shaded_red && red != blue);
/// ```
pub fn palette(colors: impl ExactSizeIterator<Item = Rgb>) -> Option<[f32; PALETTE_WIDTH]> {
    let (mut bins, mut votes) = ([0.0; PALETTE_WIDTH], 0);
    for color in some_of(colors) {
        let [red, green, blue] = color.map(f32::from);
        let sum = red + green + blue;
        let [a, b] =
            [red - green, (red + green - 2.0 * blue) / 3_f32.sqrt()].map(|c| c / (sum + DARK));
        let hue = between(b.atan2(a).rem_euclid(TAU), HUES + 1, 0.0, TAU);
        let lightness = between(sum, GREYS, 0.0, 3.0 * 255.0);
        for (saturation, share) in between((a * a + b * b).sqrt(), 3, 0.02, 0.3) {
            let (first, count, votes) = match saturation {
                0 => (2 * HUES, GREYS, lightness),
                _ => ((saturation - 1) * HUES, HUES, hue),
            };
            votes.iter().for_each(|(bin, vote)| bins[first + bin % count] += share * vote);
        }
        votes += 1;
    }
    (votes > 0).then(|| root_shares(bins, votes))
}

/// Five quantiles of the finite intensities, from the tenth to the ninetieth percentile, or `None`
/// if there are none.
pub fn intensity_quantiles(intensities: impl ExactSizeIterator<Item = f32>) -> Option<[f32; 5]> {
    let finite: Vec<_> = some_of(intensities).filter(|value| value.is_finite()).collect();
    let [a, b, c, d, e] = [0.1, 0.3, 0.5, 0.7, 0.9].map(|at| quantile(finite.iter().copied(), at));
    Some([a?, b?, c?, d?, e?])
}

/// An odd step does not fall in with the rows of an image or the beams of a lidar.
fn some_of<T>(values: impl ExactSizeIterator<Item = T>) -> impl Iterator<Item = T> {
    let step = values.len().div_ceil(MOST_POINTS) | 1;
    values.step_by(step)
}
