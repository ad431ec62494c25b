//! The tally of an image of any size: vector passes to find and weigh the votes, then a scatter.

use fearless_simd::{f32x8, f32x16, i32x16, prelude::*};
use fearless_simd_macros::simd;

use super::Raster;
use super::surface::Sight;
use super::votes::{LANES, Totals, Votes};

/// Votes that are collected before they are cast.
const QUEUE: usize = 512;

/// Scratch memory that serves one image after another.
pub(super) struct FineTally {
    raster: Raster,
    /// The three parts of each waiting vote, packed so that no lane is spent on a point outside.
    queue: [[f32; QUEUE + LANES]; 3],
    /// For the cell that begins at each node, the weight and weighted angle of its four corners.
    /// A vote is then one vector addition. A row and a node of empty cells come first.
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Cell([f32; 8]);

impl FineTally {
    pub fn new(raster: Raster) -> Self {
        let cells = vec![Cell::default(); raster.columns + 1 + raster.nodes()];
        Self { raster, queue: [[0.0; QUEUE + LANES]; 3], cells }
    }

    /// Fills `totals` and returns the number of voters.
    #[simd]
    pub fn tally<S: Simd, const NORMALS: bool>(
        &mut self,
        simd: S,
        sight: &Sight,
        totals: &mut Totals,
    ) -> u32 {
        let (mut voters, mut waiting) = (0, 0);
        for run in &sight.runs {
            for start in run.clone().step_by(LANES) {
                let (votes, counted) = sight.votes::<S, NORMALS>(simd, start..run.end);
                let parts = [votes.radial_squared, votes.height, votes.cosine];
                for (queue, part) in self.queue.iter_mut().zip(parts) {
                    part.compress(counted).store_slice(&mut queue[waiting..waiting + LANES]);
                }
                waiting += counted.to_bitmask().count_ones() as usize;
                if waiting >= QUEUE {
                    self.cast(simd, waiting);
                    voters += std::mem::take(&mut waiting);
                }
            }
        }
        self.cast(simd, waiting);
        self.collect(totals);
        (voters + waiting) as u32
    }

    /// Adds the first `count` waiting votes to their cells.
    #[simd]
    fn cast<S: Simd>(&mut self, simd: S, count: usize) {
        let columns = self.raster.columns;
        let cells = &mut self.cells[columns + 1..];
        for start in (0..count).step_by(LANES) {
            let [radial_squared, height, cosine] = &self.queue;
            let votes = Votes {
                radial_squared: f32x16::from_slice(simd, &radial_squared[start..start + LANES]),
                height: f32x16::from_slice(simd, &height[start..start + LANES]),
                cosine: f32x16::from_slice(simd, &cosine[start..start + LANES]),
            };
            let (row, out) = locate(votes.radial(), self.raster.rows);
            let (column, up) = locate(votes.height * 0.5 + 0.5, columns);
            let at: i32x16<S> = (row * columns as f32 + column).to_int();
            let (inward, down, angle) = (-out + 1.0, -up + 1.0, votes.angle());
            let [a, b, c, d] = [inward * down, inward * up, out * down, out * up];
            let corners = by_lane([a, a * angle, b, b * angle, c, c * angle, d, d * angle]);
            let corners = corners.as_flattened().as_chunks::<8>().0;
            for (&at, &corners) in at.as_slice().iter().zip(corners).take(count - start) {
                let cell = &mut cells[at as usize].0;
                *cell = (f32x8::simd_from(simd, *cell) + f32x8::simd_from(simd, corners)).into();
            }
        }
    }

    /// Sums the four corners that meet at each node, and empties the cells.
    #[inline(always)]
    fn collect(&mut self, totals: &mut Totals) {
        let (inner, outer) = (self.cells.windows(2), self.cells[self.raster.columns..].windows(2));
        for ((total, inner), outer) in totals.0.iter_mut().zip(inner).zip(outer) {
            for (part, total) in total.iter_mut().enumerate() {
                *total = (outer[1].0[part] + outer[0].0[2 + part])
                    + (inner[1].0[4 + part] + inner[0].0[6 + part]);
            }
        }
        self.cells.fill(Cell::default());
    }
}

/// The node before a position from 0 to 1, and how far on it lies towards the next.
#[inline(always)]
fn locate<S: Simd>(position: f32x16<S>, nodes: usize) -> (f32x16<S>, f32x16<S>) {
    let steps = position * (nodes - 1) as f32;
    let node = steps.floor().min((nodes - 2) as f32);
    (node, steps - node)
}

/// Transposes eight vectors, so that the eight values of each lane lie together.
#[inline(always)]
fn by_lane<S: Simd>(mut vectors: [f32x16<S>; 8]) -> [[f32; LANES]; 8] {
    for _ in 0..3 {
        let before = vectors;
        for at in 0..4 {
            (vectors[2 * at], vectors[2 * at + 1]) = before[at].interleave(before[at + 4]);
        }
    }
    vectors.map(Into::into)
}
