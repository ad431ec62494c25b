//! The order in which a sweep visits the occurrences.
//!
//! Documents and words are each cut into the same number of shards, which makes a grid of cells.
//! The cells on one diagonal share no document and no word, so they can be sampled at once (Yan, Xu
//! and Qi, 2009). The grid depends on the corpus alone, so the threads do not change the result.
//!
//! Within a cell, occurrences are packed into batches that are drawn at once, in the lanes of a
//! vector.

use rayon::prelude::*;

use crate::Corpus;

/// The most occurrences in a batch.
pub(crate) const BATCH: usize = 16;

/// Draws of one batch do not see each other. They may share a topic, word or document only if that
/// has this many occurrences for each of them.
const PLENTY: usize = 100;

/// The fewest occurrences that make a cell worth a task.
const OCCURRENCES_A_CELL: usize = 16_384;

const MAX_SHARDS: usize = 16;

/// Documents whose occurrences take turns: enough to fill batches, and few enough to stay in the
/// cache.
const INTERLEAVED: usize = 2 * BATCH;

/// Batches that are filled side by side, one for each bit of a mask.
const OPEN: usize = u64::BITS as usize;

/// An occurrence, as rows counted from the start of its cell's shards.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occurrence {
    pub document: u32,
    pub word: u32,
}

/// The occurrences of one cell, batch after batch.
#[derive(Clone, Default)]
pub(crate) struct Batches {
    pub occurrences: Vec<Occurrence>,
    /// Where each is in its document.
    pub places: Vec<u32>,
    pub sizes: Vec<u8>,
}

pub(crate) struct Schedule {
    /// Where each shard of documents starts, and where the last one ends.
    pub document_bounds: Vec<usize>,
    /// The same for words.
    pub word_bounds: Vec<usize>,
    /// The cells, by document shard and then word shard.
    pub cells: Vec<Vec<Batches>>,
}

impl Schedule {
    pub(crate) fn new(corpus: &Corpus, topics: usize) -> Self {
        let occurrences = corpus.occurrences();
        // A power of two divides evenly among the usual numbers of threads.
        let shards = 1 << (occurrences / OCCURRENCES_A_CELL).isqrt().clamp(1, MAX_SHARDS).ilog2();
        let lengths: Vec<usize> = corpus.iter().map(<[u32]>::len).collect();
        let document_bounds = balanced_bounds(&lengths, occurrences, shards);
        let word_bounds = balanced_bounds(&corpus.frequencies, occurrences, shards);
        let batch = (occurrences / topics / PLENTY).clamp(1, BATCH);
        let cells_of = |documents: &[usize]| {
            let packer = |words: &[usize]| {
                Packer::new(
                    &lengths[documents[0]..documents[1]],
                    &corpus.frequencies[words[0]..words[1]],
                    batch,
                )
            };
            let mut packers: Vec<_> = word_bounds.windows(2).map(packer).collect();
            interleave(
                (documents[0]..documents[1]).map(|document| corpus.words_of(document)),
                |document, place, word| {
                    let shard =
                        word_bounds[1..].iter().filter(|&&end| end <= word as usize).count();
                    packers[shard].add(
                        Occurrence { document, word: word - word_bounds[shard] as u32 },
                        place,
                    );
                },
            );
            packers.into_iter().map(Packer::finish).collect()
        };
        let cells = document_bounds.par_windows(2).map(cells_of).collect();
        Self { document_bounds, word_bounds, cells }
    }
}

/// Calls `visit(document, place in it, word)` for every occurrence, with a few documents taking
/// turns.
fn interleave<'a>(
    documents: impl Iterator<Item = &'a [u32]>,
    mut visit: impl FnMut(u32, u32, u32),
) {
    let mut waiting = (0..).zip(documents).map(|(document, words)| (document, words, 0));
    let mut turns = Vec::with_capacity(INTERLEAVED);
    loop {
        turns.extend(waiting.by_ref().take(INTERLEAVED - turns.len()));
        if turns.is_empty() {
            return;
        }
        turns.retain_mut(|(document, words, place)| {
            let Some(&word) = words.get(*place) else { return false };
            visit(*document, *place as u32, word);
            *place += 1;
            true
        });
    }
}

/// Which open batches hold each word, or each document.
struct Holders<'a> {
    occurrences: &'a [usize],
    masks: Vec<u64>,
}

impl<'a> Holders<'a> {
    fn new(occurrences: &'a [usize]) -> Self {
        Self { occurrences, masks: vec![0; occurrences.len()] }
    }

    fn mark(&mut self, row: u32, batch: usize) {
        self.masks[row as usize] |=
            u64::from(self.occurrences[row as usize] < PLENTY * BATCH) << batch;
    }
}

/// Puts each occurrence of a cell into the first open batch that has room and lacks its word and
/// its document.
struct Packer<'a> {
    documents: Holders<'a>,
    words: Holders<'a>,
    batch: usize,
    open: [[(Occurrence, u32); BATCH]; OPEN],
    sizes: [u8; OPEN],
    full: u64,
    closed: Batches,
}

impl<'a> Packer<'a> {
    fn new(lengths: &'a [usize], frequencies: &'a [usize], batch: usize) -> Self {
        let (documents, words) = (Holders::new(lengths), Holders::new(frequencies));
        Self {
            documents,
            words,
            batch,
            open: [Default::default(); OPEN],
            sizes: [0; OPEN],
            full: 0,
            closed: Batches::default(),
        }
    }

    fn add(&mut self, occurrence: Occurrence, place: u32) {
        let barred = self.full
            | self.documents.masks[occurrence.document as usize]
            | self.words.masks[occurrence.word as usize];
        if barred == u64::MAX {
            self.close();
        }
        let batch = barred.trailing_ones() as usize % OPEN;
        self.open[batch][usize::from(self.sizes[batch])] = (occurrence, place);
        self.sizes[batch] += 1;
        self.full |= u64::from(usize::from(self.sizes[batch]) == self.batch) << batch;
        self.documents.mark(occurrence.document, batch);
        self.words.mark(occurrence.word, batch);
    }

    fn close(&mut self) {
        for (batch, size) in self.open.iter().zip(self.sizes).filter(|&(_, size)| size > 0) {
            let batch = &batch[..size.into()];
            for (occurrence, _) in batch {
                self.documents.masks[occurrence.document as usize] = 0;
                self.words.masks[occurrence.word as usize] = 0;
            }
            self.closed.occurrences.extend(batch.iter().map(|entry| entry.0));
            self.closed.places.extend(batch.iter().map(|entry| entry.1));
            self.closed.sizes.push(size);
        }
        (self.sizes, self.full) = ([0; OPEN], 0);
    }

    fn finish(mut self) -> Batches {
        self.close();
        self.closed.occurrences.shrink_to_fit();
        self.closed.places.shrink_to_fit();
        self.closed
    }
}

/// Cuts rows into `shards` runs that hold about equal shares of `total`.
fn balanced_bounds(sizes: &[usize], total: usize, shards: usize) -> Vec<usize> {
    let mut bounds = vec![0];
    let mut before = 0;
    for (row, size) in sizes.iter().enumerate() {
        if bounds.len() < shards && (before + size / 2) * shards > total * bounds.len() {
            bounds.push(row);
        }
        before += size;
    }
    bounds.resize(shards + 1, sizes.len());
    bounds
}
