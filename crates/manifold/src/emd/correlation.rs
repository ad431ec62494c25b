//! The correlation between the bins of a set of histograms.

use nalgebra::DMatrix;
use rayon::prelude::*;

/// Histograms that are standardised and multiplied at a time, which bounds memory and rounding.
const BATCH: usize = 512;

/// Bins in one task of the product.
const STRIP: usize = 96;

/// One minus the correlation of each bin with each earlier one: bins (1, 0), (2, 0), (2, 1) and so
/// on.
///
/// A constant bin is taken to have no correlation with any other.
pub(super) fn correlation_costs(values: &[f32], width: usize) -> Vec<f32> {
    let scalings = scalings(values, width);
    let starts = (0..width).step_by(STRIP);
    let mut strips: Vec<_> = starts
        .map(|start| {
            (start, DMatrix::<f32>::zeros(width.min(start + STRIP), STRIP.min(width - start)))
        })
        .collect();
    for batch in values.chunks(BATCH * width) {
        let standardized = batch.chunks_exact(width).flat_map(|row| {
            row.iter()
                .zip(&scalings)
                .map(|(&value, (mean, scale))| ((f64::from(value) - mean) * scale) as f32)
        });
        let by_bin = DMatrix::from_iterator(width, batch.len() / width, standardized);
        strips.par_iter_mut().for_each(|(start, strip)| {
            let (rows, columns) = strip.shape();
            strip.gemm(1.0, &by_bin.rows(0, rows), &by_bin.rows(*start, columns).transpose(), 1.0);
        });
    }
    let mut costs = Vec::with_capacity(width * (width - 1) / 2);
    for (start, strip) in &strips {
        for (bin, correlations) in (*start..).zip(strip.as_slice().chunks_exact(strip.nrows())) {
            costs.extend(
                correlations[..bin].iter().map(|correlation| (1.0 - correlation).clamp(0.0, 2.0)),
            );
        }
    }
    costs
}

/// Each bin's mean, and the factor that gives its deviations unit length: zero for a constant bin.
fn scalings(values: &[f32], width: usize) -> Vec<(f64, f64)> {
    let count = (values.len() / width) as f64;
    // Sums are taken from the first row, so that a constant bin's are exactly zero.
    let first = &values[..width];
    let mut sums = vec![(0.0, 0.0); width];
    for row in values.chunks_exact(width) {
        for ((sum, squares), (&value, &first)) in sums.iter_mut().zip(row.iter().zip(first)) {
            let offset = f64::from(value) - f64::from(first);
            *sum += offset;
            *squares += offset * offset;
        }
    }
    let scaling = |(&(sum, squares), &first): (&(f64, f64), &f32)| {
        let spread = squares - sum * sum / count;
        (f64::from(first) + sum / count, if spread > 0.0 { spread.sqrt().recip() } else { 0.0 })
    };
    sums.iter().zip(first).map(scaling).collect()
}
