//! Items transposed in groups, so that each lane of a vector holds one item.

/// The items in a tile: two of the widest vectors.
pub(crate) const TILE: usize = 32;

/// One value for each item of a tile, aligned to a cache line. A tile is one of these a column.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [f32; TILE]);

/// Writes up to [`TILE`] rows, less `origin`, into a tile. Spare lanes keep what they held.
#[inline]
pub(crate) fn transpose(rows: &[f32], origin: &[f32], tile: &mut [Lanes]) {
    for (lane, row) in (0..TILE).zip(rows.chunks_exact(origin.len())) {
        for ((column, value), origin) in tile.iter_mut().zip(row).zip(origin) {
            column.0[lane] = value - origin;
        }
    }
}

/// A point amid the rows, whatever their outliers: each column's median over a few of them.
///
/// Measuring from it keeps the digits of data that lies far from zero.
pub(crate) fn middle(values: &[f32], width: usize) -> Vec<f32> {
    const SAMPLE: usize = 15;
    let step = (values.len() / width).div_ceil(SAMPLE) * width;
    let median = |column: usize| {
        let mut sample: Vec<f32> = values[column..].iter().step_by(step).copied().collect();
        let half = sample.len() / 2;
        *sample.select_nth_unstable_by(half, f32::total_cmp).1
    };
    (0..width).map(median).collect()
}

/// The squared distance in `f64`, where no finite input overflows.
#[inline(always)]
pub(crate) fn squared_distance(a: &[f32], b: &[f32]) -> f64 {
    let square = |a: f32, b: f32| (f64::from(a) - f64::from(b)).powi(2);
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..8 {
            sums[lane] += square(a[lane], b[lane]);
        }
    }
    sums.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(&a, &b)| square(a, b)).sum::<f64>()
}
