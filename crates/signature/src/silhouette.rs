//! Which pixels of a view are on the object.

use std::borrow::Cow;
use std::ops::Range;

use objdisc_geometry::{Depth, Point, View, is_finite};

use crate::Error;
use crate::backdrop::guess_mask;

/// The share of the object's pixels that its bounds leave out on each side, so specks move nothing.
const STRAY_SHARE: f32 = 0.002;

/// The object's pixels, of which there is at least one.
pub(crate) struct Silhouette<'a> {
    pub width: usize,
    /// Row by row.
    pub covers: Cow<'a, [bool]>,
    pub area: usize,
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl<'a> Silhouette<'a> {
    /// The view's mask, or else a guess at one.
    pub fn of(view: &'a View) -> Result<Self, Error> {
        let width = view.grid().width;
        let covers = view.mask().map_or_else(|| guess_mask(view).into(), Cow::Borrowed);
        if covers.is_empty() {
            return Err(Error::EmptyView);
        }
        let mut by_column = vec![0; width];
        let count_row = |row: &[bool]| {
            by_column.iter_mut().zip(row).for_each(|(count, &on)| *count += usize::from(on));
            row.iter().filter(|&&on| on).count()
        };
        let by_row: Vec<usize> = covers.chunks_exact(width).map(count_row).collect();
        let area = by_row.iter().sum();
        if area == 0 {
            return Err(Error::EmptyMask);
        }
        let (rows, columns) = (bounds(&by_row, area), bounds(&by_column, area));
        Ok(Self { width, covers, area, rows, columns })
    }

    /// The row and column of the object's pixels, on a lattice that holds about `most` at most.
    pub fn pixels(&self, most: usize) -> impl Iterator<Item = (usize, usize)> + Clone + '_ {
        let step = (self.area as f32 / most as f32).sqrt().max(1.0);
        let lattice = move |range: &Range<usize>| {
            let Range { start, end } = *range;
            (0..).map(move |at| start + (at as f32 * step) as usize).take_while(move |&at| at < end)
        };
        lattice(&self.rows)
            .flat_map(move |row| lattice(&self.columns).map(move |column| (row, column)))
            .filter(|&(row, column)| self.covers[row * self.width + column])
    }

    /// Those of [`pixels`](Self::pixels) that have depth, in the camera's frame.
    pub fn points(&self, depth: &Depth, most: usize) -> Vec<Point> {
        let point = |(row, column): (usize, usize)| {
            depth.intrinsics.unproject(column, row, depth.metres[row * self.width + column])
        };
        self.pixels(most).map(point).filter(is_finite).collect()
    }
}

fn bounds(counts: &[usize], area: usize) -> Range<usize> {
    let strays = (area as f32 * STRAY_SHARE) as usize;
    let skipped = |counts: &mut dyn Iterator<Item = &usize>| {
        let mut seen = 0;
        counts
            .take_while(|&&count| {
                seen += count;
                seen <= strays
            })
            .count()
    };
    skipped(&mut counts.iter())..counts.len() - skipped(&mut counts.iter().rev())
}
