//! Which pixels of a view are on the object.

use std::borrow::Cow;
use std::ops::Range;

use objdisc_geometry::{Depth, Point, Rgb, View, is_finite};

use crate::Error;

/// How far a channel may lie from a plain backdrop's, in levels of 255.
const BACKDROP_TOLERANCE: u8 = 20;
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
    /// The view's mask. Without one: what stands out from a plain backdrop, or else what has depth,
    /// or else the whole image.
    pub fn of(view: &'a View) -> Result<Self, Error> {
        let width = view.grid().width;
        let covers = match view.mask() {
            Some(mask) => Cow::Borrowed(mask),
            None => view
                .colors()
                .and_then(|colors| off_backdrop(colors, width))
                .or_else(|| view.depth().and_then(with_readings))
                .or_else(|| view.colors().map(|colors| vec![true; colors.len()]))
                .unwrap_or_default()
                .into(),
        };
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

fn with_readings(depth: &Depth) -> Option<Vec<bool>> {
    let covers: Vec<bool> = depth.metres.iter().map(|&z| z.is_finite() && z > 0.0).collect();
    covers.contains(&true).then_some(covers)
}

/// What a flood of the border's colour does not reach. `None` if the border is not mostly of one
/// colour, or nothing else is there.
fn off_backdrop(colors: &[Rgb], width: usize) -> Option<Vec<bool>> {
    let pixels = colors.len();
    if pixels == 0 {
        return None;
    }
    let sides = (0..pixels).step_by(width).flat_map(|first| [first, first + width - 1]);
    let mut front: Vec<usize> = (0..width).chain(pixels - width..pixels).chain(sides).collect();
    let border = front.len();
    let backdrop: Rgb = std::array::from_fn(|channel| {
        let mut levels: Vec<u8> = front.iter().map(|&pixel| colors[pixel][channel]).collect();
        *levels.select_nth_unstable(border / 2).1
    });
    let plain = |pixel: usize| {
        colors[pixel]
            .iter()
            .zip(backdrop)
            .all(|(level, at)| level.abs_diff(at) <= BACKDROP_TOLERANCE)
    };
    front.retain(|&pixel| plain(pixel));
    if 2 * front.len() < border {
        return None;
    }
    let mut covers = vec![true; pixels];
    front.iter().for_each(|&pixel| covers[pixel] = false);
    while let Some(pixel) = front.pop() {
        // A step off one side lands on the other, which was flooded already if it is plain.
        for next in [pixel.wrapping_sub(width), pixel + width, pixel.wrapping_sub(1), pixel + 1] {
            if next < pixels && covers[next] && plain(next) {
                covers[next] = false;
                front.push(next);
            }
        }
    }
    covers.contains(&true).then_some(covers)
}
