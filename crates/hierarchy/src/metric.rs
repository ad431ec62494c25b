//! The distances between all rows of a matrix.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::distance::{Absolute, ChiSquared, Squared, SymmetricKl, Term};

/// How unlike two rows are. The first three take histograms, and scale each to sum to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Metric {
    /// One minus the [`intersection`](crate::intersection).
    #[default]
    Intersection,
    /// The [`chi_squared`](crate::chi_squared) distance.
    ChiSquared,
    /// The mean of the [`kl_divergence`](crate::kl_divergence) in both directions.
    Kl,
    /// The sum of absolute differences.
    L1,
    /// The Euclidean distance.
    L2,
}

impl Metric {
    fn takes_histograms(self) -> bool {
        !matches!(self, Self::L1 | Self::L2)
    }

    /// Checks a row, and returns what its values are to be multiplied by.
    fn scale(self, item: usize, row: &[f32]) -> Result<f64, Error> {
        let (least, accepted) = if self.takes_histograms() {
            (0.0, "finite and not negative")
        } else {
            (f32::MIN, "finite")
        };
        if let Some(column) = row.iter().position(|value| !(least..=f32::MAX).contains(value)) {
            return Err(Error::Value { item, column, value: row[column], accepted });
        }
        if !self.takes_histograms() {
            return Ok(1.0);
        }
        let mass: f64 = row.iter().copied().map(f64::from).sum();
        if mass > 0.0 { Ok(mass.recip()) } else { Err(Error::EmptyHistogram(item)) }
    }
}

/// One column of 16 consecutive items, on a cache line of its own.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Column([f32; GROUP]);

const GROUP: usize = 16;

/// Checked items, transposed in groups so that one vector operation serves 16 pairs.
pub(crate) struct Items {
    columns: Vec<Column>,
    width: usize,
    metric: Metric,
}

impl Items {
    pub(crate) fn new(values: &[f32], width: usize, metric: Metric) -> Result<Self, Error> {
        let mut columns =
            vec![Column([0.0; GROUP]); (values.len() / width).div_ceil(GROUP) * width];
        for (item, row) in values.chunks_exact(width).enumerate() {
            let scale = metric.scale(item, row)?;
            for (column, &value) in columns[item / GROUP * width..].iter_mut().zip(row) {
                column.0[item % GROUP] = (f64::from(value) * scale) as f32;
            }
        }
        Ok(Self { columns, width, metric })
    }

    /// Fills `rows[r]` with the distances from item `first + r` to every later item.
    pub(crate) fn fill(&self, first: usize, rows: &mut [&mut [f32]]) {
        dispatch!(Level::new(), simd => match self.metric {
            Metric::Intersection | Metric::L1 => fill_sums::<_, Absolute>(simd, self, first, rows),
            Metric::ChiSquared => fill_sums::<_, ChiSquared>(simd, self, first, rows),
            Metric::Kl => fill_sums::<_, SymmetricKl>(simd, self, first, rows),
            Metric::L2 => fill_sums::<_, Squared>(simd, self, first, rows),
        });
        for (item, row) in (first..).zip(rows) {
            match self.metric {
                // For unit masses, 1 - intersection is half the L1 distance, which never rounds
                // below zero.
                Metric::Intersection => row.iter_mut().for_each(|sum| *sum *= 0.5),
                Metric::L2 => (item + 1..).zip(row.iter_mut()).for_each(|(other, sum)| {
                    *sum = if sum.is_finite() { sum.sqrt() } else { self.wide_l2(item, other) };
                }),
                _ => {}
            }
        }
    }

    fn group_of(&self, item: usize) -> &[Column] {
        &self.columns[item / GROUP * self.width..][..self.width]
    }

    /// The Euclidean distance of two items whose squared distance overflows an `f32`.
    fn wide_l2(&self, a: usize, b: usize) -> f32 {
        let columns = self.group_of(a).iter().zip(self.group_of(b));
        let squares =
            columns.map(|(x, y)| (f64::from(x.0[a % GROUP]) - f64::from(y.0[b % GROUP])).powi(2));
        squares.sum::<f64>().sqrt() as f32
    }
}

/// Rows that share each load of a group's column.
const ROWS_AT_ONCE: usize = 4;

/// `first` is a multiple of [`ROWS_AT_ONCE`].
#[simd]
fn fill_sums<S: Simd, T: Term>(simd: S, items: &Items, first: usize, rows: &mut [&mut [f32]]) {
    let count = first + 1 + rows.first().map_or(0, |row| row.len());
    for start in (first / GROUP * GROUP..count).step_by(GROUP) {
        for (item, rows) in (first..).step_by(ROWS_AT_ONCE).zip(rows.chunks_mut(ROWS_AT_ONCE)) {
            let mut sums = [f32x16::splat(simd, 0.0); ROWS_AT_ONCE];
            for (own, others) in items.group_of(item).iter().zip(items.group_of(start)) {
                let own = &own.0.as_chunks::<ROWS_AT_ONCE>().0[item % GROUP / ROWS_AT_ONCE];
                for (sum, &value) in sums.iter_mut().zip(own) {
                    *sum += T::of(f32x16::splat(simd, value), others.0.simd_into(simd));
                }
            }
            for ((next, row), sums) in (item + 1..).zip(rows).zip(sums) {
                let (from, to) = (start.max(next), count.min(start + GROUP));
                if from < to {
                    row[from - next..to - next]
                        .copy_from_slice(&sums.as_slice()[from - start..to - start]);
                }
            }
        }
    }
}
