//! The order in which a sweep visits the occurrences.
//!
//! Documents and words are each cut into the same number of shards, which makes a grid of cells.
//! The cells on one diagonal share no document and no word, so they can be sampled at once (Yan, Xu
//! and Qi, 2009). The grid depends on the corpus alone, so the threads do not change the result.

use crate::Corpus;

/// The fewest occurrences that make a cell worth a task.
const OCCURRENCES_A_CELL: usize = 16_384;

const MAX_SHARDS: usize = 16;

/// Documents whose occurrences take turns. Neighbouring draws then touch different rows of counts,
/// and the processor overlaps them.
const INTERLEAVED: usize = 32;

/// An occurrence, as rows counted from the start of its cell's shards.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence {
    pub document: u32,
    pub word: u32,
}

pub(crate) struct Schedule {
    /// Where each shard of documents starts, and where the last one ends.
    pub document_bounds: Vec<usize>,
    /// The same for words.
    pub word_bounds: Vec<usize>,
    /// The occurrences of each cell, by document shard and then word shard.
    pub cells: Vec<Vec<Vec<Occurrence>>>,
    shard_of_word: Vec<u8>,
}

impl Schedule {
    pub(crate) fn new(corpus: &Corpus) -> Self {
        let occurrences = corpus.occurrences();
        // A power of two divides evenly among the usual numbers of threads.
        let shards = 1 << (occurrences / OCCURRENCES_A_CELL).isqrt().clamp(1, MAX_SHARDS).ilog2();
        let document_bounds = balanced_bounds(corpus.lengths(), occurrences, shards);
        let word_bounds = balanced_bounds(corpus.frequencies.iter().copied(), occurrences, shards);
        let shard_of_word = (0..)
            .zip(word_bounds.windows(2))
            .flat_map(|(shard, pair)| (pair[0]..pair[1]).map(move |_| shard))
            .collect();
        let mut schedule = Self { document_bounds, word_bounds, cells: Vec::new(), shard_of_word };
        for shard in 0..shards {
            let mut cells = vec![Vec::new(); shards];
            schedule.visit(corpus, shard, |cell, document, place| {
                cells[cell].push(Occurrence {
                    document: (document - schedule.document_bounds[shard]) as u32,
                    word: corpus.words_of(document)[place] - schedule.word_bounds[cell] as u32,
                });
            });
            cells.iter_mut().for_each(Vec::shrink_to_fit);
            schedule.cells.push(cells);
        }
        schedule
    }

    /// Calls `visitor(word shard, document, place in it)` for a document shard's occurrences, in sampling order.
    pub(crate) fn visit(
        &self,
        corpus: &Corpus,
        shard: usize,
        mut visitor: impl FnMut(usize, usize, usize),
    ) {
        let mut waiting = self.document_bounds[shard]..self.document_bounds[shard + 1];
        let mut turns = Vec::with_capacity(INTERLEAVED);
        while !(turns.is_empty() && waiting.is_empty()) {
            let free = INTERLEAVED - turns.len();
            turns.extend(
                waiting
                    .by_ref()
                    .take(free)
                    .map(|document| (document, corpus.words_of(document), 0)),
            );
            turns.retain_mut(|(document, words, place)| {
                let Some(&word) = words.get(*place) else { return false };
                visitor(usize::from(self.shard_of_word[word as usize]), *document, *place);
                *place += 1;
                true
            });
        }
    }
}

/// Cuts rows into `shards` runs that hold about equal shares of `total`.
fn balanced_bounds(sizes: impl Iterator<Item = usize>, total: usize, shards: usize) -> Vec<usize> {
    let mut bounds = vec![0];
    let (mut rows, mut before) = (0, 0);
    for size in sizes {
        if bounds.len() < shards && (before + size / 2) * shards > total * bounds.len() {
            bounds.push(rows);
        }
        rows += 1;
        before += size;
    }
    bounds.resize(shards + 1, rows);
    bounds
}
