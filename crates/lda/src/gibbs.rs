//! Collapsed Gibbs sampling of one cell of the corpus.
//!
//! An occurrence of word `w` in document `d` takes topic `j` with weight
//! `(n_wj + beta) / (n_j + W beta) * (n_dj + alpha)`, the counts leaving that occurrence out.
//! Each lane of a vector holds one topic, and no branch depends on a draw.

use fearless_simd::{Level, dispatch, f32x8, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::schedule::Occurrence;
use crate::table::{NARROW, WIDE};

/// Random numbers are made this many at a time.
const DRAWS: usize = 256;

/// The constants of a chain.
#[derive(Clone, Copy)]
pub(crate) struct Sampler {
    topics: usize,
    alpha: f32,
    beta: f32,
    /// `W beta`.
    smoothing: f32,
    /// Draws between two updates of the topics' totals `n_j`.
    lag: usize,
}

/// The occurrences of one cell, and the counts that no other cell touches meanwhile.
pub(crate) struct Cell<'a> {
    pub occurrences: &'a [Occurrence],
    pub topics: &'a mut [u16],
    pub document_counts: &'a mut [f32],
    pub word_counts: &'a mut [f32],
    /// The occurrences of each topic in the corpus, as this cell knows them, padded as a row is.
    pub totals: &'a mut [f64],
    pub rng: &'a mut ChaCha8Rng,
}

impl Sampler {
    pub(crate) fn new(params: &crate::Params, vocabulary: usize, occurrences: usize) -> Self {
        let &crate::Params { topics, alpha, beta, .. } = params;
        // Fresh totals make each draw wait for the last. They may lag by 1% of the mean topic's size at most.
        let lag = (occurrences / topics / 100).clamp(1, DRAWS);
        Self { topics, alpha, beta, smoothing: vocabulary as f32 * beta, lag }
    }

    /// Draws a new topic for each of the cell's occurrences.
    pub(crate) fn sample(&self, cell: Cell) {
        dispatch!(Level::new(), simd => self.sample_with(simd, cell));
    }

    #[inline(always)]
    fn sample_with<S: Simd>(&self, simd: S, cell: Cell) {
        // An array of one block stays in registers.
        match cell.totals.len() {
            NARROW => sample_cell(simd, *self, cell, [Block::<f32x8<S>>::new(simd)]),
            WIDE => sample_cell(simd, *self, cell, [Block::<f32x16<S>>::new(simd)]),
            stride => {
                sample_cell(simd, *self, cell, vec![Block::<f32x16<S>>::new(simd); stride / WIDE])
            }
        }
    }
}

/// What is kept for one vector's worth of topics.
#[derive(Clone, Copy)]
struct Block<V> {
    /// The topics' numbers.
    topics: V,
    /// `n_j` when the cell began.
    totals: V,
    /// What the cell has added to `n_j` since.
    gained: V,
    /// `1 / (n_j + W beta)`, and zero for padding.
    scale: V,
    /// The same with one occurrence left out.
    scale_without: V,
    /// In each lane, the weights of this block and all earlier ones.
    running: V,
}

impl<V> Block<V> {
    #[inline(always)]
    fn new<S: Simd>(simd: S) -> Self
    where
        V: SimdFloat<S, Element = f32>,
    {
        let zero = V::splat(simd, 0.0);
        Self {
            topics: zero,
            totals: zero,
            gained: zero,
            scale: zero,
            scale_without: zero,
            running: zero,
        }
    }
}

#[simd]
fn sample_cell<S: Simd, V: SimdFloat<S, Element = f32>, B: AsMut<[Block<V>]>>(
    simd: S,
    sampler: Sampler,
    cell: Cell,
    mut blocks: B,
) {
    let blocks = blocks.as_mut();
    let stride = blocks.len() * V::LEN;
    for (index, block) in blocks.iter_mut().enumerate() {
        block.topics = V::from_fn(simd, |lane| (index * V::LEN + lane) as f32);
        block.totals = V::from_fn(simd, |lane| cell.totals[index * V::LEN + lane] as f32);
    }
    let (mut bits, mut uniforms) = ([0u32; DRAWS], [0.0; DRAWS]);
    for (occurrences, topics) in
        cell.occurrences.chunks(sampler.lag).zip(cell.topics.chunks_mut(sampler.lag))
    {
        refresh_scales(simd, sampler, blocks);
        cell.rng.fill(&mut bits[..topics.len()]);
        for (uniform, bits) in uniforms.iter_mut().zip(&bits[..topics.len()]) {
            *uniform = (bits >> 8) as f32 / (1 << 24) as f32;
        }
        for ((occurrence, topic), &uniform) in occurrences.iter().zip(topics).zip(&uniforms) {
            let document =
                &mut cell.document_counts[occurrence.document as usize * stride..][..stride];
            let word = &mut cell.word_counts[occurrence.word as usize * stride..][..stride];
            let weights = weigh(simd, sampler, blocks, document, word, *topic);
            let drawn = draw(simd, blocks, weights, uniform);
            // Rounding can carry a draw just past the last topic.
            let drawn = if drawn < sampler.topics { drawn as u16 } else { *topic };
            recount(simd, blocks, document, word, *topic, drawn);
            *topic = drawn;
        }
    }
    for (totals, block) in cell.totals.chunks_exact_mut(V::LEN).zip(blocks) {
        let gained = block.gained;
        totals
            .iter_mut()
            .zip(gained.as_slice())
            .for_each(|(total, &gained)| *total += f64::from(gained));
    }
}

#[inline(always)]
fn refresh_scales<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    sampler: Sampler,
    blocks: &mut [Block<V>],
) {
    for block in blocks {
        let real = block
            .topics
            .simd_lt(sampler.topics as f32)
            .select(V::splat(simd, 1.0), V::splat(simd, 0.0));
        let totals = block.totals + block.gained;
        block.scale = real / (totals + sampler.smoothing);
        block.scale_without = real / ((totals - 1.0).max(0.0) + sampler.smoothing);
    }
}

/// Fills the blocks' running weights for an occurrence now in `topic`, and returns the last of them.
#[inline(always)]
fn weigh<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    sampler: Sampler,
    blocks: &mut [Block<V>],
    document: &[f32],
    word: &[f32],
    topic: u16,
) -> V {
    let mut running = V::splat(simd, -0.0);
    for ((block, document), word) in
        blocks.iter_mut().zip(document.chunks_exact(V::LEN)).zip(word.chunks_exact(V::LEN))
    {
        let own = block.topics.simd_eq(f32::from(topic));
        let (document, word) = (V::from_slice(simd, document), V::from_slice(simd, word));
        let document = own.select(document - 1.0, document) + sampler.alpha;
        let word = own.select(word - 1.0, word) + sampler.beta;
        running += word * own.select(block.scale_without, block.scale) * document;
        block.running = running;
    }
    running
}

/// Picks a lane by its weight over all blocks, and then a block within that lane.
#[inline(always)]
fn draw<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    blocks: &[Block<V>],
    weights: V,
    uniform: f32,
) -> usize {
    let mut sums = weights + weights.shift_elements_right::<1>(0.0);
    sums += sums.shift_elements_right::<2>(0.0);
    sums += sums.shift_elements_right::<4>(0.0);
    if V::LEN > 8 {
        sums += sums.shift_elements_right::<8>(0.0);
    }
    let target = sums[V::LEN - 1] * uniform;
    let lane = sums.simd_le(target).to_bitmask().count_ones() as usize % V::LEN;
    if blocks.len() == 1 {
        return lane;
    }
    let within_lane = V::splat(simd, target) - sums.shift_elements_right::<1>(0.0);
    let mut passed = 0;
    for block in blocks {
        passed += usize::from(block.running[lane] <= within_lane[lane]);
    }
    passed * V::LEN + lane
}

/// Moves one occurrence between topics. Whole vectors are written, because a vector load stalls
/// behind a narrower store.
#[inline(always)]
fn recount<S: Simd, V: SimdFloat<S, Element = f32>>(
    simd: S,
    blocks: &mut [Block<V>],
    document: &mut [f32],
    word: &mut [f32],
    from: u16,
    to: u16,
) {
    for (topic, change) in [(from, -1.0), (to, 1.0)] {
        let index = if blocks.len() == 1 { 0 } else { usize::from(topic) / V::LEN };
        let block = &mut blocks[index];
        let change = block
            .topics
            .simd_eq(f32::from(topic))
            .select(V::splat(simd, change), V::splat(simd, 0.0));
        block.gained += change;
        for row in [&mut *document, &mut *word] {
            let counts = &mut row[index * V::LEN..][..V::LEN];
            (V::from_slice(simd, counts) + change).store_slice(counts);
        }
    }
}
