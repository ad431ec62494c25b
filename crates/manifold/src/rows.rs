use std::cmp::Ordering;

use rayon::prelude::*;

use crate::Error;

/// The most items that can be clustered or searched at once.
pub const MAX_ITEMS: usize = 100_000_000;

/// A checked row-major matrix with one item a row.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    pub values: &'a [f32],
    pub width: usize,
}

impl<'a> Rows<'a> {
    pub fn new(values: &'a [f32], width: usize) -> Result<Self, Error> {
        check_table(values, width)?;
        Ok(Self { values, width })
    }

    pub fn count(self) -> usize {
        self.values.len() / self.width
    }

    #[inline]
    pub fn row(self, item: usize) -> &'a [f32] {
        &self.values[item * self.width..][..self.width]
    }

    /// The rows without their repeats, in lexicographic order.
    ///
    /// Everything downstream sees the same matrix however the input was shuffled, and no
    /// neighbourhood is used up by copies of one item.
    pub fn distinct(self) -> Distinct {
        let compare = |a: u32, b: u32| {
            self.row(a as usize).partial_cmp(self.row(b as usize)).unwrap_or(Ordering::Equal)
        };
        // Sorting on the first column alone, held beside the index, spares most of the scattered
        // reads.
        let mut order: Vec<u64> = (0..self.count())
            .map(|item| u64::from(sort_key(self.row(item)[0])) << 32 | item as u64)
            .collect();
        order.par_sort_unstable();
        for tied in order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by(|&a, &b| compare(a as u32, b as u32));
        }
        let mut values = Vec::with_capacity(self.values.len());
        let mut row_of = vec![0; self.count()];
        let mut count = 0;
        for item in order.into_iter().map(|key| key as u32 as usize) {
            if !values.ends_with(self.row(item)) {
                values.extend_from_slice(self.row(item));
                count += 1;
            }
            row_of[item] = count - 1;
        }
        Distinct { values, row_of }
    }
}

/// A matrix with its repeated rows taken out.
pub(crate) struct Distinct {
    pub values: Vec<f32>,
    /// For each item, the row of `values` that equals it.
    pub row_of: Vec<u32>,
}

impl Distinct {
    /// Whether the rows are too few to show a shape, and each is repeated more often than there are
    /// rows. Such rows are clusters with no spread.
    pub fn are_heaps(&self) -> bool {
        const MAX_HEAPS: usize = 40;
        let mut copies = [0; MAX_HEAPS];
        for &row in &self.row_of {
            let Some(copies) = copies.get_mut(row as usize) else { return false };
            *copies += 1;
        }
        let rows = copies.partition_point(|&copies| copies > 0);
        rows > 0 && copies[..rows].iter().all(|&copies| copies > rows)
    }

    /// Makes an error that names a distinct row name the first item that equals it.
    pub fn in_callers_rows(&self, mut error: Error) -> Error {
        if let Error::Mass { item, .. } | Error::EmptyHistogram(item) = &mut error {
            *item = self.row_of.iter().position(|&row| row as usize == *item).unwrap_or(*item);
        }
        error
    }
}

/// An integer that sorts as the value does, and is the same for both zeros.
pub(crate) fn sort_key(value: f32) -> u32 {
    let bits = (value + 0.0).to_bits();
    if bits >> 31 == 0 { bits | 1 << 31 } else { !bits }
}

pub(crate) fn check_item_count(count: usize) -> Result<(), Error> {
    Error::check_count("the number of items", count, count <= MAX_ITEMS, "at most 100,000,000")
}

/// Passes whole rows of finite values.
pub(crate) fn check_table<T: Copy + Into<f64>>(values: &[T], width: usize) -> Result<(), Error> {
    if width == 0 || !values.len().is_multiple_of(width) {
        return Err(Error::Shape { values: values.len(), width });
    }
    check_item_count(values.len() / width)?;
    match values.iter().position(|&value| !value.into().is_finite()) {
        Some(at) => Err(Error::Value {
            item: at / width,
            column: at % width,
            value: values[at].into(),
            accepted: "finite",
        }),
        None => Ok(()),
    }
}

/// Moves a table's medians to the origin and scales it to about unit spread, so that `f32` holds it
/// wherever it lies and whatever its unit. The scale is a power of two, which costs no precision.
pub(crate) fn centered<T: Copy + Into<f64>>(values: &[T], width: usize) -> Vec<f32> {
    /// Outliers are drawn in to this many spreads, where their squares still fit.
    const FARTHEST: f64 = 1e12;
    if values.is_empty() {
        return Vec::new();
    }
    let column = |at: usize| values[at..].iter().step_by(width).map(|&value| value.into());
    let medians: Vec<f64> =
        (0..width).map(|at| median(column(at).collect()).unwrap_or(0.0)).collect();
    // Halves cannot overflow when they are subtracted.
    let offsets = || {
        values
            .iter()
            .zip(medians.iter().cycle())
            .map(|(&value, median)| value.into() / 2.0 - median / 2.0)
    };
    let spread =
        median(offsets().map(f64::abs).filter(|&offset| offset > 0.0).collect()).unwrap_or(1.0);
    let unit = spread.log2().floor().exp2();
    offsets().map(|offset| (offset / unit).clamp(-FARTHEST, FARTHEST) as f32).collect()
}

pub(crate) fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len() / 2;
    (!values.is_empty()).then(|| *values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
