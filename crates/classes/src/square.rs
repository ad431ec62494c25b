//! A value for every two objects.

use objdisc_hierarchy::l1;
use rayon::prelude::*;

/// Finite descriptors can be too far apart for a sum of their distances to be finite.
const FARTHEST: f32 = 1e30;

/// Rows that are worked on together, so that each other row is fetched once for them all.
pub(crate) const BLOCK: usize = 16;

/// The L1 distance, kept small enough to be summed.
pub(crate) fn distance(a: &[f32], b: &[f32]) -> f32 {
    l1(a, b).min(FARTHEST)
}

/// A square matrix, row by row.
#[derive(Clone, Debug)]
pub(crate) struct Square {
    pub size: usize,
    pub values: Vec<f32>,
}

impl Square {
    /// Fills rows of zeros in parallel.
    pub fn from_rows(size: usize, fill: impl Fn(usize, &mut [f32]) + Sync) -> Self {
        let mut square = Self { size, values: vec![0.0; size * size] };
        square.par_rows_mut().enumerate().for_each(|(at, row)| fill(at, row));
        square
    }

    /// The distance between every two descriptors.
    pub fn distances(rows: &[&[f32]]) -> Self {
        let size = rows.len();
        let mut upper = Self { size, values: vec![0.0; size * size] };
        let blocks = upper.values.par_chunks_mut(BLOCK * size.max(1)).zip(rows.par_chunks(BLOCK));
        blocks.enumerate().with_max_len(1).for_each(|(block, (values, own))| {
            for (other, row) in rows.iter().enumerate().skip(block * BLOCK) {
                for (at, own) in own.iter().enumerate().take(other - block * BLOCK) {
                    values[at * size + other] = distance(own, row);
                }
            }
        });
        upper.plus_transpose()
    }

    pub fn plus_transpose(&self) -> Self {
        Self::from_rows(self.size, |a, row| {
            row.iter_mut().enumerate().for_each(|(b, sum)| *sum = self.at(a, b) + self.at(b, a));
        })
    }

    /// The rows and columns of some of the objects.
    pub fn select(&self, kept: &[usize]) -> Self {
        Self::from_rows(kept.len(), |a, row| {
            row.iter_mut().zip(kept).for_each(|(value, &b)| *value = self.at(kept[a], b));
        })
    }

    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.values[row * self.size + column]
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.size..][..self.size]
    }

    pub fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_mut(self.size.max(1)).with_min_len(BLOCK)
    }

    pub fn mean(&self) -> f32 {
        let sum: f64 = self.values.iter().copied().map(f64::from).sum();
        (sum / self.values.len().max(1) as f64) as f32
    }
}

/// The place of the greatest value, and the first such place. Zero if there are none.
pub(crate) fn argmax(values: impl IntoIterator<Item = f32>) -> usize {
    let greater =
        |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f32::NEG_INFINITY), greater).0
}
