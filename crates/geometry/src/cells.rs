//! Points sorted into cubic cells: the ground of thinning, radius search and connected segments.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::extent::Extent;
use crate::radix::sort_by_bits;
use crate::{Point, is_finite};

/// Points that one task takes at a time.
pub(crate) const CHUNK: usize = 1 << 14;

/// A cell's place in the order by z, then y, then x.
pub(crate) type Key = i128;

/// The key of a cell. Keys add as the cells' coordinates do.
#[inline]
pub(crate) fn key([x, y, z]: [i32; 3]) -> Key {
    (Key::from(z) << 64) + (Key::from(y) << 32) + Key::from(x)
}

/// Numbers the cells along an axis.
///
/// From 2^24 cells out, neighbouring `f32` values lie a cell or more apart, so each is given a cell
/// of its own. That fits every finite coordinate into an `i32` at any cell size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    per_unit: f64,
    far: f32,
}

impl Lattice {
    pub fn new(size: f64) -> Self {
        Self { per_unit: size.recip(), far: (size * f64::from(1 << 24)) as f32 }
    }

    #[inline(always)]
    fn coordinate(self, value: f32) -> i32 {
        // Adding this rounds into the low bits. Unlike `floor` and `as`, it vectorises everywhere.
        const TO_LOW_BITS: f64 = (3_u64 << 51) as f64;
        let near = if value.abs() < self.far { value.abs() } else { self.far };
        let beyond = value.abs().to_bits().wrapping_sub(near.to_bits()) as i32;
        let steps = f64::from(near.copysign(value)) * self.per_unit;
        let rounded = steps + TO_LOW_BITS;
        let cell = rounded - if rounded - TO_LOW_BITS > steps { 1.0 } else { 0.0 };
        (cell.to_bits() as i32).wrapping_add(if value < 0.0 { -beyond } else { beyond })
    }

    #[inline]
    pub fn cell(self, point: Point) -> [i32; 3] {
        point.map(|value| self.coordinate(value))
    }
}

/// The finite points of a cloud, grouped by cell. Only occupied cells take memory.
#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub lattice: Lattice,
    /// Point indices, by the key of their cell and then ascending.
    pub order: Vec<u32>,
    /// Where each cell begins in `order`, and where the last one ends.
    starts: Vec<u32>,
}

impl Cells {
    pub fn new(points: &[Point], size: f64) -> Self {
        let lattice = Lattice::new(size);
        match Packing::new(points, lattice) {
            Some(packing) => {
                let mut entries = vec![0; points.len()];
                let chunks = entries.par_chunks_mut(CHUNK).zip(points.par_chunks(CHUNK));
                chunks.enumerate().for_each(|(chunk, (entries, points))| {
                    dispatch!(Level::new(), simd => packing.pack(simd, points, chunk * CHUNK, entries));
                });
                entries.retain(|&entry| entry != NO_ENTRY);
                let Packing { index_bits, cell_bits, .. } = packing;
                sort_by_bits(&mut entries, index_bits..index_bits + cell_bits);
                let split = |entry: &u64| (entry >> index_bits, (entry % (1 << index_bits)) as u32);
                Self::from_sorted(lattice, entries.iter().map(split))
            }
            None => {
                let finite = points.iter().zip(0..).filter(|(point, _)| is_finite(point));
                let reversed = |[x, y, z]: [i32; 3]| [z, y, x];
                let mut entries: Vec<_> =
                    finite.map(|(&point, index)| (reversed(lattice.cell(point)), index)).collect();
                entries.par_sort_unstable();
                Self::from_sorted(lattice, entries.into_iter())
            }
        }
    }

    fn from_sorted<C: PartialEq + Copy>(
        lattice: Lattice,
        entries: impl ExactSizeIterator<Item = (C, u32)>,
    ) -> Self {
        let mut starts = vec![0; entries.len() + 1];
        let (mut cells, mut previous) = (0, None);
        let order = entries.enumerate().map(|(at, (cell, index))| {
            // Written every time and kept only at a new cell, as a branch here is unpredictable.
            starts[cells] = at as u32;
            cells += usize::from(previous != Some(cell));
            previous = Some(cell);
            index
        });
        let order: Vec<_> = order.collect();
        starts.truncate(cells);
        starts.push(order.len() as u32);
        Self { lattice, order, starts }
    }

    /// The number of occupied cells.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Where a run of cells lies in `order`.
    #[inline]
    pub fn span(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize
    }

    /// The indices of a cell's points.
    #[inline]
    pub fn members(&self, cell: usize) -> &[u32] {
        &self.order[self.span(cell..cell + 1)]
    }

    /// The finite points, cell by cell.
    pub fn sorted(&self, points: &[Point]) -> Vec<Point> {
        self.order.par_iter().with_min_len(CHUNK).map(|&index| points[index as usize]).collect()
    }

    /// The key of each cell, ascending, given the [`sorted`](Self::sorted) points.
    pub fn keys(&self, sorted: &[Point]) -> Vec<Key> {
        let firsts = self.starts[..self.len()].par_iter().with_min_len(CHUNK);
        firsts.map(|&first| key(self.lattice.cell(sorted[first as usize]))).collect()
    }
}

/// The entry of a non-finite point.
const NO_ENTRY: u64 = u64::MAX;

/// A way to hold a point's cell and index in one `u64`, which sorts far faster than the pair.
#[derive(Clone, Copy)]
struct Packing {
    lattice: Lattice,
    corner: [i32; 3],
    strides: [u64; 3],
    index_bits: u32,
    cell_bits: u32,
}

impl Packing {
    /// `None` if the cloud spans too many cells.
    fn new(points: &[Point], lattice: Lattice) -> Option<Self> {
        let extents = points.par_chunks(CHUNK).map(Extent::of_slice);
        let extent = extents.reduce(|| Extent::EMPTY, Extent::join);
        let (corner, last) = (lattice.cell(extent.low), lattice.cell(extent.high));
        let [x, y, z] = [0, 1, 2].map(|axis| u64::from(last[axis].abs_diff(corner[axis])) + 1);
        let bits = |count: u64| u64::BITS - count.leading_zeros();
        let cell_bits = bits(x.checked_mul(y)?.checked_mul(z)?);
        let index_bits = bits(points.len() as u64);
        let strides = [1, x, x * y].map(|stride| stride << index_bits);
        let packing = Self { lattice, corner, strides, index_bits, cell_bits };
        (cell_bits + index_bits < u64::BITS).then_some(packing)
    }

    #[simd]
    fn pack<S: Simd>(self, _: S, points: &[Point], first_index: usize, entries: &mut [u64]) {
        for (at, (entry, point)) in entries.iter_mut().zip(points).enumerate() {
            let (mut packed, mut finite) = ((first_index + at) as u64, true);
            for (axis, &value) in point.iter().enumerate() {
                let steps = self.lattice.coordinate(value).wrapping_sub(self.corner[axis]) as u32;
                packed = packed.wrapping_add(u64::from(steps).wrapping_mul(self.strides[axis]));
                finite &= value.is_finite();
            }
            *entry = if finite { packed } else { NO_ENTRY };
        }
    }
}
