//! Collapsed Gibbs sampling of one cell of the corpus.
//!
//! An occurrence of word `w` in document `d` takes topic `j` with weight
//! `(n_wj + beta) / (n_j + W beta) * (n_dj + alpha)`, the counts leaving that occurrence out.
//! Weights are computed with a topic in each lane, and drawn from with an occurrence in each lane.
//! No branch depends on a draw.

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rand_chacha::ChaCha8Rng;

use crate::Params;
use crate::schedule::{BATCH, Batches, Occurrence};
use crate::table::{NARROW, WIDE};
use crate::uniforms::Uniforms;

/// The constants of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    topics: usize,
    alpha: f32,
    beta: f32,
    /// `W beta`.
    smoothing: f32,
}

/// The occurrences of one cell, and the counts that no other cell touches meanwhile.
pub(crate) struct Cell<'a> {
    pub batches: &'a Batches,
    pub topics: &'a mut [u16],
    pub document_counts: &'a mut [f32],
    pub word_counts: &'a mut [f32],
    /// The occurrences of each topic in the corpus, as this cell knows them, padded as a row is.
    pub totals: &'a mut [f64],
    pub rng: &'a mut ChaCha8Rng,
}

impl Sampler {
    pub(crate) fn new(params: &Params, vocabulary: usize) -> Self {
        let &Params { topics, alpha, beta, .. } = params;
        Self { topics, alpha, beta, smoothing: vocabulary as f32 * beta }
    }

    /// Draws a new topic for each of the cell's occurrences.
    pub(crate) fn sample(self, cell: Cell) {
        // An array of one block lets the compiler drop the loops over blocks.
        dispatch!(Level::new(), simd => match cell.totals.len() {
            NARROW => sample_cell::<_, f32x8<_>, _>(simd, self, cell, [Block::new(simd)]),
            WIDE => sample_cell::<_, f32x16<_>, _>(simd, self, cell, [Block::new(simd)]),
            stride => sample_cell::<_, f32x16<_>, _>(simd, self, cell, vec![Block::new(simd); stride / WIDE]),
        });
    }
}

/// What is kept for one vector's worth of topics.
#[derive(Clone, Copy)]
struct Block<V> {
    /// `n_j` when the cell began, and infinity for padding.
    totals: V,
    /// What the cell has added to `n_j` since.
    gained: V,
    /// `1 / (n_j + W beta)`.
    scale: V,
    /// What that gains when one occurrence is left out.
    scale_gain: V,
}

impl<V> Block<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let zero = V::splat(simd, 0.0);
        Self { totals: zero, gained: zero, scale: zero, scale_gain: zero }
    }
}

#[simd]
fn sample_cell<S: Simd, V: SimdFloat<S, Element = f32>, B: AsMut<[Block<V>]>>(
    simd: S,
    sampler: Sampler,
    cell: Cell,
    mut blocks: B,
) {
    let Cell { batches, mut topics, document_counts, word_counts, totals, rng } = cell;
    let blocks = blocks.as_mut();
    for (topic, &total) in totals.iter().enumerate() {
        blocks[topic / V::LEN].totals[topic % V::LEN] =
            if topic < sampler.topics { total as f32 } else { f32::INFINITY };
    }
    let running = &mut vec![V::splat(simd, 0.0); BATCH * blocks.len()];
    let weights = &mut [V::splat(simd, 0.0); BATCH];
    let mut kernel =
        Kernel { simd, sampler, blocks, running, weights, document_counts, word_counts };
    let mut occurrences = &batches.occurrences[..];
    let mut uniforms = Uniforms::new(simd, rng);
    for &size in &batches.sizes {
        let (batch, batch_topics);
        (batch, occurrences) = occurrences.split_at(size.into());
        (batch_topics, topics) = topics.split_at_mut(size.into());
        kernel.sample_batch(batch, batch_topics, &uniforms.draw());
    }
    for (topic, total) in totals.iter_mut().enumerate() {
        *total += f64::from(blocks[topic / V::LEN].gained[topic % V::LEN]);
    }
}

struct Kernel<'a, S, V> {
    simd: S,
    sampler: Sampler,
    blocks: &'a mut [Block<V>],
    /// For each occurrence of the batch and each block, the weights of that block and all earlier
    /// ones, by lane.
    running: &'a mut [V],
    /// The same for the last block, which covers all topics.
    weights: &'a mut [V; BATCH],
    document_counts: &'a mut [f32],
    word_counts: &'a mut [f32],
}

impl<S: Simd, V: SimdFloat<S, Element = f32>> Kernel<'_, S, V> {
    #[inline(always)]
    fn sample_batch(
        &mut self,
        occurrences: &[Occurrence],
        topics: &mut [u16],
        uniforms: &[f32; BATCH],
    ) {
        for block in &mut *self.blocks {
            let totals = block.totals + block.gained;
            block.scale = (totals + self.sampler.smoothing).recip();
            block.scale_gain =
                ((totals - 1.0).max(0.0) + self.sampler.smoothing).recip() - block.scale;
        }
        for (slot, (&occurrence, &topic)) in (0..BATCH).zip(occurrences.iter().zip(&*topics)) {
            self.weights[slot] = self.weigh(slot, occurrence, topic.into());
        }
        let (mut drawn, remainders) = draw_lanes(self.simd, self.weights, uniforms);
        if self.blocks.len() > 1 {
            for (slot, lane) in drawn.iter_mut().enumerate().take(occurrences.len()) {
                *lane += self.draw_block(slot, *lane as usize, remainders[slot]) * V::LEN as u32;
            }
        }
        // Rounding can carry a draw just past the last topic.
        drawn.iter_mut().for_each(|topic| *topic = (*topic).min(self.sampler.topics as u32 - 1));
        for ((&occurrence, topic), &drawn) in occurrences.iter().zip(topics).zip(&drawn) {
            self.recount(occurrence, usize::from(*topic), drawn as usize);
            *topic = drawn as u16;
        }
    }

    /// The weights of an occurrence now in `topic`, summed over the blocks.
    #[inline(always)]
    fn weigh(&mut self, slot: usize, occurrence: Occurrence, topic: usize) -> V {
        let (simd, count) = (self.simd, self.blocks.len());
        let stride = count * V::LEN;
        let document = &self.document_counts[occurrence.document as usize * stride..][..stride];
        let word = &self.word_counts[occurrence.word as usize * stride..][..stride];
        let mut sum = V::splat(simd, -0.0);
        let rows = document.chunks_exact(V::LEN).zip(word.chunks_exact(V::LEN));
        let running = &mut self.running[slot * count..][..count];
        for (index, ((block, running), (document, word))) in
            self.blocks.iter().zip(running).zip(rows).enumerate()
        {
            let own = unit::<S, V>(
                simd,
                if count == 1 || topic / V::LEN == index { topic % V::LEN } else { WIDE },
            );
            let document = V::from_slice(simd, document) - own + self.sampler.alpha;
            let word = V::from_slice(simd, word) - own + self.sampler.beta;
            sum += own.mul_add(block.scale_gain, block.scale) * word * document;
            if count > 1 {
                *running = sum;
            }
        }
        sum
    }

    /// The block in which a lane's running weight passes `remainder`.
    #[inline(always)]
    fn draw_block(&self, slot: usize, lane: usize, remainder: f32) -> u32 {
        let count = self.blocks.len();
        let mut passed = V::splat(self.simd, 0.0);
        for running in &self.running[slot * count..][..count - 1] {
            passed = running.simd_le(remainder).select(passed + 1.0, passed);
        }
        whole(passed)[lane % V::LEN]
    }

    /// Moves one occurrence between topics. Whole vectors are written, because a vector load stalls
    /// behind a narrower store.
    #[inline(always)]
    fn recount(&mut self, occurrence: Occurrence, from: usize, to: usize) {
        let (lost, won): (V, V) = (unit(self.simd, from % V::LEN), unit(self.simd, to % V::LEN));
        if self.blocks.len() == 1 {
            self.add(occurrence, 0, won - lost);
        } else {
            self.add(occurrence, from / V::LEN, -lost);
            self.add(occurrence, to / V::LEN, won);
        }
    }

    #[inline(always)]
    fn add(&mut self, occurrence: Occurrence, block: usize, change: V) {
        let count = self.blocks.len();
        self.blocks[block].gained += change;
        for (counts, row) in [
            (&mut *self.document_counts, occurrence.document),
            (&mut *self.word_counts, occurrence.word),
        ] {
            let start = (row as usize * count + block) * V::LEN;
            let counts = &mut counts[start..start + V::LEN];
            (V::from_slice(self.simd, counts) + change).store_slice(counts);
        }
    }
}

/// One in the given lane and zero in the others; all zero for lane [`WIDE`].
#[inline(always)]
fn unit<S: Simd, V: SimdFloat<S, Element = f32>>(simd: S, lane: usize) -> V {
    #[repr(align(64))]
    struct Units([[f32; WIDE]; WIDE + 1]);
    static UNITS: Units = {
        let mut rows = [[0.0; WIDE]; WIDE + 1];
        let mut lane = 0;
        while lane < WIDE {
            rows[lane][lane] = 1.0;
            lane += 1;
        }
        Units(rows)
    };
    V::from_slice(simd, &UNITS.0[lane][..V::LEN])
}

/// Draws a lane from each vector of weights. Also returns how far into that lane's weight each draw
/// fell.
#[inline(always)]
fn draw_lanes<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    weights: &[V; BATCH],
    uniforms: &[f32; BATCH],
) -> ([u32; BATCH], [f32; BATCH]) {
    let (mut lanes, mut remainders) = ([0; BATCH], [0.0; BATCH]);
    for start in (0..BATCH).step_by(V::LEN) {
        let mut sums = transposed(&weights[start..start + V::LEN]);
        for lane in 1..V::LEN {
            sums[lane] += sums[lane - 1];
        }
        let target = V::from_slice(simd, &uniforms[start..start + V::LEN]) * sums[V::LEN - 1];
        let (mut passed, mut before) = (V::splat(simd, 0.0), V::splat(simd, 0.0));
        for &sum in &sums[..V::LEN - 1] {
            let is_passed = sum.simd_le(target);
            passed = is_passed.select(passed + 1.0, passed);
            before = is_passed.select(sum, before);
        }
        whole(passed).store_slice(&mut lanes[start..start + V::LEN]);
        (target - before).store_slice(&mut remainders[start..start + V::LEN]);
    }
    (lanes, remainders)
}

/// Transposes as many vectors as each has lanes. Only that many of the result are meaningful.
#[inline(always)]
fn transposed<S: Simd, V: SimdFloat<S, Element = f32>>(rows: &[V]) -> [V; WIDE] {
    let mut after = [rows[0]; WIDE];
    after[..V::LEN].copy_from_slice(rows);
    for _ in 0..V::LEN.ilog2() {
        let before = after;
        for row in 0..V::LEN / 2 {
            (after[2 * row], after[2 * row + 1]) = before[row].interleave(before[row + V::LEN / 2]);
        }
    }
    after
}

/// Small whole numbers as integers: adding 2^23 moves them to the low bits of the mantissa.
#[inline(always)]
fn whole<S: Simd, V: SimdFloat<S, Element = f32>>(numbers: V) -> V::Bits {
    const SHIFT: f32 = (1 << 23) as f32;
    (numbers + SHIFT).to_bits() - SHIFT.to_bits()
}
