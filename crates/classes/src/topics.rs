//! The topic model of a set of classes, in which topic `t` is class `t`.

use objdisc_lda::{Classes, Corpus, Model, Params};

use crate::{ClassId, Error, Progress};

/// Sweeps from the classes. The chain starts at its answer's doorstep and needs few.
const SWEEPS: usize = 10;

/// How firmly a document is held to its class: as much as all its words.
const CLASS_WEIGHT: f32 = 1.0;

/// The symmetric priors of LDA.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Priors {
    /// On a document's topics.
    pub alpha: f32,
    /// On a topic's words.
    pub beta: f32,
}

impl Default for Priors {
    fn default() -> Self {
        Self { alpha: 0.1, beta: 0.1 }
    }
}

impl Priors {
    pub(crate) fn sampler(self, topics: usize, seed: u64) -> Params {
        Params { topics, alpha: self.alpha, beta: self.beta, seed, ..Params::default() }
    }
}

/// The shape and priors of a topic model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TopicParams {
    /// The number of classes, and so of topics.
    pub classes: usize,
    /// The number of distinct words.
    pub vocabulary: usize,
    /// The prior on a document's topics.
    pub alpha: f32,
    /// The prior on a topic's words.
    pub beta: f32,
    /// The seed of the sampler.
    pub seed: u64,
}

impl TopicParams {
    /// Checks the priors, so that a long job can fail before it starts.
    ///
    /// # Errors
    /// If a prior or the number of classes is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        Ok(self.sampler().validate()?)
    }

    fn sampler(&self) -> Params {
        let Self { classes, alpha, beta, seed, .. } = *self;
        Priors { alpha, beta }.sampler(classes, seed)
    }
}

/// LDA by Gibbs sampling, started from the class of each document and held near it.
///
/// # Errors
/// If a word, a class or a setting is out of range, or there are no words.
pub fn topics_of_classes(
    documents: &[impl AsRef<[u32]>],
    classes: &[ClassId],
    params: &TopicParams,
) -> Result<Model, Error> {
    let corpus = Corpus::from_words(documents, params.vocabulary)?;
    let of_document: Vec<_> = classes.iter().map(|class| Some(class.0)).collect();
    let classes = Classes { of_document: &of_document, weight: CLASS_WEIGHT };
    let sampler = Params { sweeps: Some(SWEEPS), chains: 1, ..params.sampler() };
    Ok(objdisc_lda::fit_from_classes(&corpus, &classes, &sampler)?.model)
}

/// LDA from a random start, as Endres et al. run it: the topics are the discovered classes.
///
/// # Errors
/// If a word or a setting is out of range, there are no words, or `progress` breaks.
pub fn topics_from_scratch(
    documents: &[impl AsRef<[u32]>],
    params: &TopicParams,
    progress: Progress,
) -> Result<Model, Error> {
    let corpus = Corpus::from_words(documents, params.vocabulary)?;
    Ok(objdisc_lda::fit_with_progress(&corpus, None, &params.sampler(), progress)?.model)
}

/// For each document, a row with the share of each word below `vocabulary`.
///
/// # Errors
/// If a word is out of range, or the table would have more than 2^28 cells.
pub fn word_shares(documents: &[impl AsRef<[u32]>], vocabulary: usize) -> Result<Vec<f32>, Error> {
    if documents.len().saturating_mul(vocabulary) > 1 << 28 {
        return Err(Error::TooManyShares { objects: documents.len(), words: vocabulary });
    }
    let corpus = Corpus::from_words(documents, vocabulary)?;
    let mut shares = vec![0.0; documents.len() * vocabulary];
    for (row, words) in shares.chunks_mut(vocabulary.max(1)).zip(corpus.iter()) {
        words.iter().for_each(|&word| row[word as usize] += 1.0 / words.len() as f32);
    }
    Ok(shares)
}
