use std::ops::RangeInclusive;

use crate::{MAX_CELLS, MAX_OCCURRENCES, MAX_REPEATS};

/// Why LDA refused its input.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter lies outside its range.
    #[error("{name} is {value}, but must be from {least} to {most}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f32,
        /// The least that is accepted.
        least: f32,
        /// The most that is accepted.
        most: f32,
    },
    /// The counts are not a whole number of documents.
    #[error("{counts} counts do not make rows of {vocabulary} words")]
    Shape {
        /// The number of counts.
        counts: usize,
        /// The number of words in the vocabulary.
        vocabulary: usize,
    },
    /// A word lies outside the vocabulary.
    #[error(
        "document {document} holds word {word}, but words must be below the vocabulary's size, {vocabulary}"
    )]
    Word {
        /// The document.
        document: usize,
        /// The word.
        word: u32,
        /// The number of words in the vocabulary.
        vocabulary: usize,
    },
    /// The corpus has no occurrences to learn from.
    #[error("the corpus has no words, but at least one is needed")]
    Empty,
    /// The corpus is larger than [`MAX_OCCURRENCES`].
    #[error("the corpus has {0} occurrences, but the limit is {MAX_OCCURRENCES}")]
    TooManyOccurrences(u64),
    /// One word or document has more than [`MAX_REPEATS`] occurrences.
    #[error("{kind} {index} has {occurrences} occurrences, but the limit is {MAX_REPEATS}")]
    TooManyRepeats {
        /// "word" or "document".
        kind: &'static str,
        /// Which one.
        index: usize,
        /// How many it has.
        occurrences: usize,
    },
    /// The tables of counts would be larger than [`MAX_CELLS`].
    #[error(
        "{vocabulary} words and {documents} documents by {topics} topics are too many: \
         (words + documents) x topics, counting at least 8 topics, must not pass {MAX_CELLS}"
    )]
    TooManyCells {
        /// The number of words in the vocabulary.
        vocabulary: usize,
        /// The number of documents.
        documents: usize,
        /// The number of topics.
        topics: usize,
    },
    /// The classes are not one for each document.
    #[error("{classes} classes were given, but each of the {documents} documents needs one")]
    ClassCount {
        /// The number of classes given.
        classes: usize,
        /// The number of documents.
        documents: usize,
    },
    /// A document's class has no topic.
    #[error(
        "document {document} has class {class}, but classes must be below the number of topics, {topics}"
    )]
    Class {
        /// The document.
        document: usize,
        /// Its class.
        class: usize,
        /// The number of topics.
        topics: usize,
    },
    /// No document is long enough to hold some of its words back.
    #[error(
        "scoring holds back every fifth word of a document, so at least one document must have five"
    )]
    NothingHeldOut,
    /// A deserialised model contradicts itself.
    #[error("the topic model is damaged: {0}")]
    Damaged(&'static str),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

pub(crate) fn check_range(
    name: &'static str,
    value: f32,
    range: RangeInclusive<f32>,
) -> Result<(), Error> {
    let (least, most) = (*range.start(), *range.end());
    if range.contains(&value) { Ok(()) } else { Err(Error::Parameter { name, value, least, most }) }
}

/// For limits up to 2^24 - 1, which an `f32` tells from the next whole number.
pub(crate) fn check_count(
    name: &'static str,
    value: usize,
    range: RangeInclusive<usize>,
) -> Result<(), Error> {
    check_range(name, value as f32, *range.start() as f32..=*range.end() as f32)
}
