//! The tally of an image of any size: vector passes to find and weigh the votes, then a scatter.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};
use fearless_simd_macros::simd;

use super::Raster;
use super::aligned::Aligned;
use super::voters::Sight;
use super::votes::{LANES, Totals, Votes, load};

/// Votes that are collected before they are cast.
const QUEUE: usize = 256;
const ROOM: usize = QUEUE + LANES;

/// Scratch memory that serves one image after another.
///
/// A cell has `PARTS` values: the weights of its four corners and, if there are eight, their
/// weighted angles. A vote is then one vector addition.
#[repr(C, align(64))]
pub(super) struct FineTally<const PARTS: usize> {
    /// The fields of the waiting [`Votes`], packed so that no lane is spent on a point outside.
    queue: [[f32; ROOM]; 3],
    /// What each of them adds, and to which cell.
    addends: [[f32; PARTS]; ROOM],
    targets: [i32; ROOM],
    /// The cell that begins at each node. Those of the last column stay empty.
    cells: Aligned,
    /// What the cells of each row give to the row outside it, after a row of zeros.
    outward: [Aligned; 2],
    raster: Raster,
}

impl<const PARTS: usize> FineTally<PARTS> {
    pub fn new(raster: Raster) -> Self {
        let nodes = raster.nodes().next_multiple_of(LANES);
        Self {
            queue: [[0.0; ROOM]; 3],
            addends: [[0.0; PARTS]; ROOM],
            targets: [0; ROOM],
            cells: Aligned::zeros(PARTS * nodes),
            outward: [(); 2].map(|()| Aligned::zeros(raster.columns + nodes)),
            raster,
        }
    }

    /// Fills `totals` and returns the number of voters.
    #[simd]
    pub fn tally<S: Simd>(&mut self, simd: S, sight: Sight, totals: &mut Totals) -> u32 {
        let fields = if PARTS == 8 { 3 } else { 2 };
        let (mut voters, mut waiting) = (0, 0);
        for &block in sight.blocks {
            let (votes, counted) = sight.votes(simd, block, PARTS == 8);
            let values = [votes.radial_squared, votes.height, votes.cosine];
            for (queue, values) in self.queue.iter_mut().zip(values).take(fields) {
                pack(simd, values, counted, &mut queue[waiting..waiting + LANES]);
            }
            waiting += counted.to_bitmask().count_ones() as usize;
            if waiting >= QUEUE {
                self.cast(simd, waiting);
                voters += std::mem::take(&mut waiting);
            }
        }
        self.cast(simd, waiting);
        self.collect(simd, totals);
        (voters + waiting) as u32
    }

    /// Adds the first `count` waiting votes to their cells.
    #[simd]
    fn cast<S: Simd>(&mut self, simd: S, count: usize) {
        let Raster { rows, columns } = self.raster;
        for start in (0..count).step_by(LANES) {
            let [radial_squared, height, cosine] = &self.queue;
            let votes = Votes {
                radial_squared: load(simd, radial_squared, start),
                height: load(simd, height, start),
                cosine: load(simd, cosine, start),
            };
            let (row, out) = locate(votes.radial(), rows);
            let (column, up) = locate(votes.height * 0.5 + 0.5, columns);
            let target: i32x16<S> = (row * columns as f32 + column).to_int();
            target.store_slice(&mut self.targets[start..start + LANES]);
            let (inward, down, angle) = (-out + 1.0, -up + 1.0, votes.angle());
            let corners = [inward * down, inward * up, out * down, out * up];
            let mut parts = [angle; PARTS];
            for (at, part) in parts.iter_mut().enumerate() {
                *part = if at < 4 { corners[at] } else { corners[at - 4] * angle };
            }
            let addends = self.addends[start..start + LANES].as_flattened_mut();
            for (addends, vector) in addends.chunks_exact_mut(LANES).zip(by_lane(parts)) {
                vector.store_slice(addends);
            }
        }
        let cells = self.cells.as_chunks_mut::<PARTS>().0;
        for (&target, &addend) in self.targets[..count].iter().zip(&self.addends) {
            let cell = &mut cells[target as usize];
            *cell = std::array::from_fn(|part| cell[part] + addend[part]);
        }
    }

    /// Sums the four corners that meet at each node, and empties the cells.
    #[inline(always)]
    fn collect<S: Simd>(&mut self, simd: S, totals: &mut Totals) {
        let (columns, zero) = (self.raster.columns, f32x16::splat(simd, 0.0));
        let first = columns.next_multiple_of(LANES);
        let mut sums = [&mut totals.weights[..], &mut totals.angles[..]];
        let mut outward = self.outward.each_mut().map(|outward| &mut outward[..]);
        let mut before = [zero; PARTS];
        for (block, cells) in self.cells.chunks_exact_mut(PARTS * LANES).enumerate() {
            let mut vectors = [zero; PARTS];
            for (at, vector) in vectors.iter_mut().enumerate() {
                *vector = load(simd, cells, at * LANES);
            }
            cells.fill(0.0);
            let parts = by_part(vectors);
            // A cell's upper corners are the lower corners of the next.
            let edge = |part: usize| {
                parts[part] + before[part + 1].slide::<{ LANES - 1 }>(parts[part + 1])
            };
            for (sum, (sums, outward)) in
                sums.iter_mut().zip(&mut outward).enumerate().take(PARTS / 4)
            {
                edge(4 * sum).store_slice(&mut sums[block * LANES..][..LANES]);
                edge(4 * sum + 2).store_slice(&mut outward[first + block * LANES..][..LANES]);
            }
            before = parts;
        }
        for (sums, outward) in sums.into_iter().zip(outward).take(PARTS / 4) {
            for (sums, inner) in
                sums.chunks_exact_mut(LANES).zip(outward[first - columns..].chunks_exact(LANES))
            {
                (load(simd, sums, 0) + load(simd, inner, 0)).store_slice(sums);
            }
        }
    }
}

/// Writes the `kept` lanes first. Compressing more than a register at a time would branch.
#[inline(always)]
fn pack<S: Simd>(simd: S, values: f32x16<S>, kept: mask32x16<S>, packed: &mut [f32]) {
    let (width, flags, mut count) = (S::f32s::LEN, kept.to_vector(), 0);
    for start in (0..LANES).step_by(width) {
        let kept = S::mask32s::from_slice(simd, &flags.as_slice()[start..start + width]);
        let values = S::f32s::from_slice(simd, &values.as_slice()[start..start + width]);
        values.compress(kept).store_slice(&mut packed[count..count + width]);
        count += kept.to_bitmask().count_ones() as usize;
    }
}

/// The node before a position from 0 to 1, and how far on it lies towards the next.
#[inline(always)]
fn locate<S: Simd>(position: f32x16<S>, nodes: usize) -> (f32x16<S>, f32x16<S>) {
    let steps = position * (nodes - 1) as f32;
    let node = steps.floor().min((nodes - 2) as f32);
    (node, steps - node)
}

/// Transposes vectors, so that the values of each lane lie together.
#[inline(always)]
fn by_lane<S: Simd, const N: usize>(mut vectors: [f32x16<S>; N]) -> [f32x16<S>; N] {
    for _ in 0..N.ilog2() {
        let before = vectors;
        for at in 0..N / 2 {
            (vectors[2 * at], vectors[2 * at + 1]) = before[at].interleave(before[at + N / 2]);
        }
    }
    vectors
}

/// Undoes [`by_lane`].
#[inline(always)]
fn by_part<S: Simd, const N: usize>(mut vectors: [f32x16<S>; N]) -> [f32x16<S>; N] {
    for _ in 0..N.ilog2() {
        let before = vectors;
        for at in 0..N / 2 {
            (vectors[at], vectors[at + N / 2]) = before[2 * at].deinterleave(before[2 * at + 1]);
        }
    }
    vectors
}
