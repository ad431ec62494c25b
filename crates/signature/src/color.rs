//! Which colours an object has, and at what height.

use objdisc_geometry::{Rgb, View};

use crate::Error;
use crate::patch::Patch;
use crate::silhouette::Silhouette;
use crate::statistics::{mean, root_shares, runs, shares};

/// The length of an RGB histogram: six levels a channel.
pub const RGB_BINS: usize = RGB_LEVELS.pow(3);
pub(crate) const PALETTE_VALUES: usize = 192;
pub(crate) const BANDS_VALUES: usize = 4 * BANDS;

const RGB_LEVELS: usize = 6;
const LIGHTNESS_NODES: usize = 6;
const CHROMA_NODES: usize = 31;
const BANDS: usize = 6;
/// Added to lightness before dividing by it, so that the noise of dark pixels is no colour.
pub(crate) const DARK: f32 = 0.1;

/// The share of the object's pixels in each cell of the RGB cube, with red the slowest index.
///
/// # Errors
/// If the view has no colour, or its mask is empty.
pub fn rgb_histogram(view: &View) -> Result<Vec<f32>, Error> {
    let silhouette = Silhouette::of(view)?;
    Ok(silhouette_rgb(view.colors().ok_or(Error::Lacks("colour"))?, &silhouette))
}

pub(crate) fn silhouette_rgb(colors: &[Rgb], silhouette: &Silhouette) -> Vec<f32> {
    let mut counts = [0_usize; RGB_BINS];
    for (color, &on) in colors.iter().zip(silhouette.covers.iter()) {
        let [red, green, blue] = color.map(|level| usize::from(level) * RGB_LEVELS / 256);
        counts[(red * RGB_LEVELS + green) * RGB_LEVELS + blue] += usize::from(on);
    }
    counts.iter().map(|&count| count as f32 / silhouette.area as f32).collect()
}

/// Lightness, then red against green and yellow against blue. Shading leaves the last two alone,
/// and they lie between -3 and 3.
#[inline]
fn opponent([red, green, blue]: [f32; 3]) -> [f32; 3] {
    let lightness = (red + green + blue) / 3.0;
    let scale = 1.0 / (lightness + DARK);
    [lightness, (red - green) * scale, (0.5 * (red + green) - blue) * scale]
}

/// A fine histogram of opponent colours, folded into few values.
///
/// An object fills few of the thousands of cells. So each cell is added, with a fixed arbitrary
/// sign, to a fixed arbitrary value, which keeps Euclidean distances on average.
pub(crate) fn palette(patch: &Patch, inside: &[usize]) -> Vec<f32> {
    let mut votes = vec![0.0; CHROMA_NODES * CHROMA_NODES * LIGHTNESS_NODES];
    for &pixel in inside {
        let [lightness, redness, yellowness] = opponent(patch.color(pixel));
        let levels = shares(lightness, LIGHTNESS_NODES);
        let yellows = shares(yellowness / 6.0 + 0.5, CHROMA_NODES);
        for (red, red_share) in shares(redness / 6.0 + 0.5, CHROMA_NODES) {
            for (yellow, yellow_share) in yellows {
                for (level, share) in levels {
                    let cell = (red * CHROMA_NODES + yellow) * LIGHTNESS_NODES + level;
                    votes[cell] += red_share * yellow_share * share;
                }
            }
        }
    }
    let mut folded = vec![0.0; PALETTE_VALUES];
    for (cell, root) in root_shares(votes).into_iter().enumerate().filter(|(_, root)| *root > 0.0) {
        // Cells within three steps of each other on both chroma axes never share a value.
        let (chroma, level) = (cell / LIGHTNESS_NODES, cell % LIGHTNESS_NODES);
        let place = (chroma / CHROMA_NODES * 6 + chroma % CHROMA_NODES) % 32;
        let negative = (cell as u32).wrapping_pow(2).wrapping_mul(0x9e37_79b9) >> 31 == 1;
        folded[place * LIGHTNESS_NODES + level] += if negative { -root } else { root };
    }
    folded
}

/// Mean colour and edge strength in slices of equal area from top to bottom, which turning an
/// upright object hardly changes.
pub(crate) fn bands(patch: &Patch, inside: &[usize], slopes: &[f32]) -> Vec<f32> {
    let band = |run: std::ops::Range<usize>| {
        let colors: Vec<_> =
            inside[run.clone()].iter().map(|&at| opponent(patch.color(at))).collect();
        let channel = |channel: usize| mean(colors.iter().map(|color| color[channel]));
        // The factors give the four values like spreads.
        [2.0 * channel(0), channel(1), channel(2), 8.0 * mean(slopes[run].iter().copied())]
    };
    runs(inside.len(), BANDS).flat_map(band).collect()
}
