//! Square images of one fixed size, whose loops the compiler vectorises.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

/// The side of every raster, in pixels.
pub(crate) const SIDE: usize = 64;

/// One channel, row by row.
#[derive(Clone)]
pub(crate) struct Raster(Vec<[f32; SIDE]>);

impl Raster {
    pub fn zeros() -> Self {
        Self(vec![[0.0; SIDE]; SIDE])
    }

    pub fn values(&self) -> &[f32] {
        self.0.as_flattened()
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        self.zip(self, |value, _| change(value))
    }

    pub fn zip(&self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        let mut result = self.clone();
        for (value, &other) in result.values_mut().iter_mut().zip(other.values()) {
            *value = combine(*value, other);
        }
        result
    }

    /// A Gaussian blur, with zero beyond the edges.
    pub fn blurred(&self, sigma: f32) -> Self {
        let reach = ((3.0 * sigma).ceil() as usize).min(SIDE - 1);
        let bell = |offset: usize| (-0.5 * (offset as f32 / sigma).powi(2)).exp();
        let total: f32 = 2.0 * (0..=reach).map(bell).sum::<f32>() - 1.0;
        let weights: Vec<f32> = (0..=reach).map(|offset| bell(offset) / total).collect();
        dispatch!(Level::new(), simd => blur(simd, self, &weights))
    }

    /// The values left of, right of, above and below a pixel. One beyond the edge is its own.
    #[inline(always)]
    pub fn around(&self, pixel: usize) -> [f32; 4] {
        let (row, column) = (pixel / SIDE, pixel % SIDE);
        [
            self.0[row][column.saturating_sub(1)],
            self.0[row][(column + 1).min(SIDE - 1)],
            self.0[row.saturating_sub(1)][column],
            self.0[(row + 1).min(SIDE - 1)][column],
        ]
    }

    /// The slope to the right and downwards at a pixel.
    #[inline(always)]
    pub fn gradient(&self, pixel: usize) -> [f32; 2] {
        let [left, right, above, below] = self.around(pixel);
        [0.5 * (right - left), 0.5 * (below - above)]
    }
}

#[simd]
fn blur<S: Simd>(_: S, image: &Raster, weights: &[f32]) -> Raster {
    let mut result = Raster::zeros();
    let mut padded = [0.0; 3 * SIDE];
    for (row, output) in result.0.iter_mut().enumerate() {
        let mut sum = [0.0; SIDE];
        for other in (row + 1).saturating_sub(weights.len())..SIDE.min(row + weights.len()) {
            add_scaled(&mut sum, &image.0[other], weights[row.abs_diff(other)]);
        }
        padded[SIDE..2 * SIDE].copy_from_slice(&sum);
        let mut sum = [0.0; SIDE];
        for start in SIDE + 1 - weights.len()..SIDE + weights.len() {
            add_scaled(&mut sum, &padded[start..start + SIDE], weights[start.abs_diff(SIDE)]);
        }
        *output = sum;
    }
    result
}

#[inline(always)]
fn add_scaled(sum: &mut [f32; SIDE], row: &[f32], weight: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += weight * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blurred_dot_is_a_gaussian() {
        let mut dot = Raster::zeros();
        dot.0[20][2] = 1.0;
        let blurred = dot.blurred(2.0);
        for (pixel, value) in blurred.values().iter().enumerate() {
            let square = (pixel / SIDE).abs_diff(20).pow(2) + (pixel % SIDE).abs_diff(2).pow(2);
            let expected = (-(square as f32) / 8.0).exp() / (8.0 * std::f32::consts::PI);
            assert!((value - expected).abs() < 1e-4, "pixel {pixel}");
        }
    }
}
