//! Documents as lists of word occurrences.

use std::iter::repeat_n;
use std::ops::Range;

use crate::Error;
use crate::params::check_cells;

/// The most occurrences in a corpus. Larger ones can be learnt in parts, with
/// [`Model::update`](crate::Model::update).
pub const MAX_OCCURRENCES: usize = 1 << 27;

/// The most occurrences of one word, or in one document: the sampler counts them exactly in `f32`.
pub const MAX_REPEATS: usize = 1 << 23;

/// Documents over a vocabulary of numbered words. A document may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Corpus {
    /// Every occurrence, document after document.
    words: Vec<u32>,
    /// Where each document starts, and where the last one ends.
    starts: Vec<usize>,
    /// The occurrences of each word.
    pub(crate) frequencies: Vec<usize>,
}

impl Corpus {
    /// From each document's words, one entry an occurrence, all below `vocabulary`.
    ///
    /// # Errors
    /// A word is not below `vocabulary`, or the corpus is past a limit.
    pub fn from_words(documents: &[impl AsRef<[u32]>], vocabulary: usize) -> Result<Self, Error> {
        let occurrences = documents.iter().map(|words| words.as_ref().len() as u64).sum();
        Self::collect(
            documents.iter().map(|words| words.as_ref().iter().copied()),
            occurrences,
            vocabulary,
        )
    }

    /// From a row of `vocabulary` counts for each document. Its occurrences are then in order of
    /// word.
    ///
    /// # Errors
    /// The counts make no whole rows, or the corpus is past a limit.
    pub fn from_counts(counts: &[u32], vocabulary: usize) -> Result<Self, Error> {
        if vocabulary == 0 || !counts.len().is_multiple_of(vocabulary) {
            return Err(Error::Shape { counts: counts.len(), vocabulary });
        }
        let documents = counts
            .chunks_exact(vocabulary)
            .map(|row| (0..).zip(row).flat_map(|(word, &count)| repeat_n(word, count as usize)));
        Self::collect(documents, counts.iter().copied().map(u64::from).sum(), vocabulary)
    }

    fn collect(
        documents: impl ExactSizeIterator<Item: Iterator<Item = u32>>,
        occurrences: u64,
        vocabulary: usize,
    ) -> Result<Self, Error> {
        if occurrences > MAX_OCCURRENCES as u64 {
            return Err(Error::TooManyOccurrences(occurrences));
        }
        check_cells(vocabulary, documents.len(), 1)?;
        let mut corpus = Self {
            words: Vec::with_capacity(occurrences as usize),
            starts: vec![0],
            frequencies: vec![0; vocabulary],
        };
        for (document, words) in documents.enumerate() {
            for word in words {
                let Some(frequency) = corpus.frequencies.get_mut(word as usize) else {
                    return Err(Error::Word { document, word, vocabulary });
                };
                *frequency += 1;
                corpus.words.push(word);
            }
            corpus.starts.push(corpus.words.len());
        }
        check_repeats("document", corpus.lengths())?;
        check_repeats("word", corpus.frequencies.iter().copied())?;
        Ok(corpus)
    }

    /// The number of documents.
    pub fn documents(&self) -> usize {
        self.starts.len() - 1
    }

    /// The number of words in the vocabulary.
    pub fn vocabulary(&self) -> usize {
        self.frequencies.len()
    }

    /// The number of occurrences in all documents.
    pub fn occurrences(&self) -> usize {
        self.words.len()
    }

    /// Each document's words.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.documents()).map(|document| self.words_of(document))
    }

    pub(crate) fn words_of(&self, document: usize) -> &[u32] {
        &self.words[self.span(document)]
    }

    /// The places of a document's occurrences among those of the corpus.
    pub(crate) fn span(&self, document: usize) -> Range<usize> {
        self.starts[document]..self.starts[document + 1]
    }

    pub(crate) fn lengths(&self) -> impl Iterator<Item = usize> {
        self.iter().map(<[u32]>::len)
    }
}

fn check_repeats(kind: &'static str, counts: impl Iterator<Item = usize>) -> Result<(), Error> {
    match counts.enumerate().find(|&(_, occurrences)| occurrences > MAX_REPEATS) {
        Some((index, occurrences)) => Err(Error::TooManyRepeats { kind, index, occurrences }),
        None => Ok(()),
    }
}
