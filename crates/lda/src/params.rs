//! The settings of a fit, and their limits.

use std::ops::RangeInclusive;

use crate::Error;
use crate::error::{check_count, check_range};

/// The most topics.
pub const MAX_TOPICS: usize = 4_096;

/// The limit on (vocabulary + documents) × topics, counting at least 8 topics. A chain's tables
/// then take 0.5 GB.
pub const MAX_CELLS: usize = 1 << 27;

/// The most chains.
pub const MAX_CHAINS: usize = 256;

/// The most sweeps that can be asked for.
pub const MAX_SWEEPS: usize = 1_000_000;

/// Within this range no weight of the sampler overflows or vanishes.
const PRIORS: RangeInclusive<f32> = 1e-6..=1e6;

/// How to fit.
#[derive(Clone, Debug, PartialEq)]
pub struct Params {
    /// The number of topics.
    pub topics: usize,
    /// The symmetric prior on a document's topics, from 1e-6 to 1e6. Smaller gives a document fewer
    /// topics.
    pub alpha: f32,
    /// The symmetric prior on a topic's words, from 1e-6 to 1e6. Smaller gives a topic fewer words.
    pub beta: f32,
    /// Passes over the corpus. `None` goes on until the likelihood stops rising, for 2,000 at most.
    pub sweeps: Option<usize>,
    /// Independent chains, run in parallel. The one that ends likeliest is kept.
    pub chains: usize,
    /// The seed of the random draws.
    pub seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self { topics: 10, alpha: 0.1, beta: 0.1, sweeps: None, chains: 4, seed: 0 }
    }
}

impl Params {
    /// Checks every value. A fit does so too; call this to fail before a corpus is made.
    ///
    /// # Errors
    /// Names the first value that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        check_count("topics", self.topics, 1..=MAX_TOPICS)?;
        check_range("alpha", self.alpha, PRIORS)?;
        check_range("beta", self.beta, PRIORS)?;
        check_count("sweeps", self.sweeps.unwrap_or(0), 0..=MAX_SWEEPS)?;
        check_count("chains", self.chains, 1..=MAX_CHAINS)
    }

    pub(crate) fn check(&self, vocabulary: usize, documents: usize) -> Result<(), Error> {
        self.validate()?;
        check_cells(vocabulary, documents, self.topics)
    }
}

pub(crate) fn check_cells(vocabulary: usize, documents: usize, topics: usize) -> Result<(), Error> {
    let cells = vocabulary.saturating_add(documents).saturating_mul(topics.max(8));
    if cells <= MAX_CELLS {
        Ok(())
    } else {
        Err(Error::TooManyCells { vocabulary, documents, topics })
    }
}

/// Classes proposed for the documents, so that topic `t` starts as class `t` and stays near it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Classes<'a> {
    /// Each document's class, in which all its occurrences start. A document with none starts at
    /// random.
    pub of_document: &'a [Option<usize>],
    /// How firmly a document is held to its class, from 0 to 1,000.
    ///
    /// Its prior on that topic grows by this many times its length. At 0 the class is only a start,
    /// and the topics may drift from the classes; at 1 the class counts as much as all its words.
    pub weight: f32,
}

impl Classes<'_> {
    pub(crate) fn check(&self, documents: usize, topics: usize) -> Result<(), Error> {
        check_range("the weight of the classes", self.weight, 0.0..=1000.0)?;
        if self.of_document.len() != documents {
            return Err(Error::ClassCount { classes: self.of_document.len(), documents });
        }
        let beyond = |(document, class): (usize, &Option<usize>)| {
            class.filter(|&class| class >= topics).map(|class| Error::Class {
                document,
                class,
                topics,
            })
        };
        self.of_document.iter().enumerate().find_map(beyond).map_or(Ok(()), Err)
    }
}
