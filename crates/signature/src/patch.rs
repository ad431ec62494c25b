//! The object cut out of its view and brought to one size, so that range and resolution drop out.

use std::ops::Range;

use objdisc_geometry::Rgb;

use crate::raster::{Raster, SIDE};
use crate::silhouette::Silhouette;

/// The patch's side as a multiple of the object's longer side.
const MARGIN: f64 = 1.1;
/// Pixels this near the edge mix object and background, since masks are never exact.
const RIM: usize = 2;
/// An object with fewer pixels inside its rim is too thin to spare it.
const FEWEST_INSIDE: usize = 40;

/// A square around the object.
pub(crate) struct Patch {
    /// How much of each pixel is on the object, from 0 to 1.
    pub coverage: Raster,
    /// The object's red, green and blue from 0 to 1, with no background mixed in.
    colors: [Raster; 3],
}

impl Patch {
    /// Without `colors` the object is white.
    pub fn new(silhouette: &Silhouette, colors: Option<&[Rgb]>) -> Self {
        let Silhouette { width, covers, rows, columns, .. } = silhouette;
        let side = rows.len().max(columns.len()) as f64 * MARGIN;
        let (down, across) = (taps(rows, side), taps(columns, side));
        let mut sums = vec![[0.0_f32; 4]; SIDE * SIDE];
        let mut line = vec![[0.0_f32; 4]; columns.len()];
        for (tap, sums) in down.iter().zip(sums.chunks_exact_mut(SIDE)) {
            line.fill([0.0; 4]);
            for (row, &weight) in (rows.start + tap.first..).zip(&tap.weights) {
                for (pixel, sum) in (row * width + columns.start..).zip(&mut line) {
                    let [red, green, blue] = colors.map_or([255; 3], |colors| colors[pixel]);
                    let weight = if covers[pixel] { weight } else { 0.0 };
                    add_scaled(sum, [red, green, blue, 255].map(f32::from), weight);
                }
            }
            for (tap, sum) in across.iter().zip(sums) {
                for (&value, &weight) in line[tap.first..].iter().zip(&tap.weights) {
                    add_scaled(sum, value, weight);
                }
            }
        }
        Self::from_sums(&sums)
    }

    fn from_sums(sums: &[[f32; 4]]) -> Self {
        let [red, green, blue, covered] = std::array::from_fn(|channel| {
            let mut raster = Raster::zeros();
            raster.values_mut().iter_mut().zip(sums).for_each(|(to, sum)| *to = sum[channel]);
            raster
        });
        // Measured against the fullest pixel, so that an object thinner than a pixel still shows.
        let fullest = covered.values().iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        let mean = |sum: Raster| sum.zip(&covered, |sum, covered| sum / covered.max(1e-20));
        let colors = [red, green, blue].map(mean);
        Self { coverage: covered.map(|covered| covered / fullest), colors }
    }

    /// Multiplies each channel by its gain.
    pub fn relight(&mut self, gains: [f32; 3]) {
        for (channel, gain) in self.colors.iter_mut().zip(gains) {
            channel.values_mut().iter_mut().for_each(|value| *value *= gain);
        }
    }

    #[inline]
    pub fn color(&self, pixel: usize) -> [f32; 3] {
        self.colors.each_ref().map(|channel| channel.values()[pixel])
    }

    /// The mean of the three channels.
    pub fn lightness(&self) -> Raster {
        let [red, green, blue] = &self.colors;
        red.zip(green, |red, green| red + green).zip(blue, |sum, blue| (sum + blue) / 3.0)
    }

    /// The pixels well inside the object, row by row.
    pub fn inside(&self) -> Vec<usize> {
        let bits =
            |row: &[f32]| row.iter().rev().fold(0, |bits, &at| bits << 1 | u64::from(at > 0.5));
        let whole: Vec<u64> = self.coverage.values().chunks_exact(SIDE).map(bits).collect();
        let eroded = (0..RIM).fold(whole.clone(), |rows, _| {
            let at = |row: usize| rows.get(row).copied().unwrap_or(0);
            let kept = |row| at(row) & at(row) << 1 & at(row) >> 1 & at(row + 1);
            (0..SIDE).map(|row| kept(row) & at(row.wrapping_sub(1))).collect()
        });
        let left: usize = eroded.iter().map(|row| row.count_ones() as usize).sum();
        let rows = if left < FEWEST_INSIDE { whole } else { eroded };
        (0..SIDE * SIDE).filter(|pixel| rows[pixel / SIDE] >> (pixel % SIDE) & 1 == 1).collect()
    }
}

/// The source pixels that one pixel of the patch draws on, counted from the object's bound.
struct Tap {
    first: usize,
    weights: Vec<f32>,
}

/// A triangle filter from `side` source pixels, centred on `bounds`, to [`SIDE`] pixels.
fn taps(bounds: &Range<usize>, side: f64) -> Vec<Tap> {
    let (length, step) = (bounds.len() as f64, side / SIDE as f64);
    let reach = step.max(1.0);
    let tap = |pixel: usize| {
        let center = (length - side) / 2.0 + (pixel as f64 + 0.5) * step - 0.5;
        let (from, to) = ((center - reach).ceil() as i64, (center + reach).floor() as i64);
        let weight = |at: i64| (1.0 - (at as f64 - center).abs() / reach).max(0.0);
        let total: f64 = (from..=to).map(weight).sum();
        let first = from.clamp(0, length as i64);
        let within = first..(to + 1).min(length as i64);
        Tap {
            first: first as usize,
            weights: within.map(|at| (weight(at) / total) as f32).collect(),
        }
    };
    (0..SIDE).map(tap).collect()
}

#[inline(always)]
fn add_scaled(sum: &mut [f32; 4], value: [f32; 4], weight: f32) {
    *sum = std::array::from_fn(|channel| sum[channel] + weight * value[channel]);
}
