//! The square matrix of the distances between all items.

use std::ops::ControlFlow;

use memmap2::MmapMut;
use rayon::prelude::*;

use crate::{Error, MAX_DISTANCE};

/// Rows of the distance matrix in one task: few enough that their items stay in the cache.
const ROWS_A_TASK: usize = 32;

/// Rows of the distance matrix between two reports of progress.
const ROWS_A_REPORT: usize = 32 * ROWS_A_TASK;

/// The side of the squares in which the matrix is mirrored.
const TILE: usize = 80;

/// Fills consecutive rows of the distance matrix past its diagonal, given the first one's item.
type Fill<'a> = &'a (dyn Fn(usize, &mut [&mut [f32]]) + Sync);

/// Mapped rather than allocated, so that it can ask for huge pages. Faults on small ones take as
/// long as all the rest of the work.
pub(crate) struct Matrix(MmapMut);

impl Matrix {
    pub(crate) fn new(
        items: usize,
        fill: Fill,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> Result<Self, Error> {
        let mut matrix = Self::zeroed(items)?;
        let rows = matrix.distances().chunks_exact_mut(items.max(1)).zip(1..);
        let (mut lower, mut upper): (Vec<_>, Vec<_>) =
            rows.map(|(row, past_diagonal)| row.split_at_mut(past_diagonal)).unzip();
        for (start, rows) in (0..).step_by(ROWS_A_REPORT).zip(upper.chunks_mut(ROWS_A_REPORT)) {
            if progress(1.0 - (1.0 - start as f32 / items as f32).powi(2)).is_break() {
                return Err(Error::Cancelled);
            }
            let fault =
                rows.par_chunks_mut(ROWS_A_TASK).enumerate().find_map_first(|(task, rows)| {
                    let first = start + task * ROWS_A_TASK;
                    fill(first, rows);
                    (first..).zip(rows).find_map(|(item, row)| bad_distance(item, row))
                });
            fault.map_or(Ok(()), Err)?;
        }
        let tasks = lower.par_chunks_mut(TILE).enumerate().with_max_len(1);
        tasks.for_each(|(task, rows)| mirror(&upper, task * TILE, rows));
        Ok(matrix)
    }

    fn zeroed(items: usize) -> Result<Self, Error> {
        let memory = MmapMut::map_anon(items * items * size_of::<f32>())
            .map_err(|_| Error::Memory(items))?;
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory))
    }

    /// Row after row, with infinity on the diagonal.
    pub(crate) fn distances(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// Fills consecutive rows up to the diagonal. Tiles are copied out first, so that memory is both
/// read and written in runs.
fn mirror(upper: &[&mut [f32]], first: usize, rows: &mut [&mut [f32]]) {
    let mut tile = [[f32::INFINITY; TILE]; TILE];
    for start in (0..=first).step_by(TILE) {
        for (other, line) in (start..first + rows.len()).zip(&mut tile) {
            let from = first.max(other + 1);
            line[..from - first].fill(f32::INFINITY);
            line[from - first..rows.len()]
                .copy_from_slice(&upper[other][from - other - 1..first + rows.len() - other - 1]);
        }
        for (column, row) in rows.iter_mut().enumerate() {
            row[start..].iter_mut().zip(&tile).for_each(|(slot, line)| *slot = line[column]);
        }
    }
}

fn bad_distance(item: usize, row: &[f32]) -> Option<Error> {
    let is_bad = |distance: &f32| !(0.0..=MAX_DISTANCE).contains(distance);
    // Counting has no early exit, so it is vectorised.
    if row.iter().filter(|distance| is_bad(distance)).count() == 0 {
        return None;
    }
    let place = row.iter().position(is_bad)?;
    Some(Error::Distance { first: item, second: item + 1 + place, value: row[place] })
}
