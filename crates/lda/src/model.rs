//! The fitted topics.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use crate::error::check_count;
use crate::fit::fit_after;
use crate::table::Table;
use crate::{Classes, Corpus, Document, Error, MAX_REPEATS, MAX_TOPICS, Params};

/// How often each word occurred in each topic. Its size does not depend on how many documents it
/// has seen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub(crate) alpha: f32,
    pub(crate) beta: f32,
    /// `n_wj`, word after word.
    counts: Vec<u32>,
    /// `n_j`.
    totals: Vec<u64>,
}

impl Model {
    pub(crate) fn from_counts(table: &Table, params: &Params) -> Self {
        let mut counts: Vec<u32> =
            table.rows().flat_map(|row| &row[..params.topics]).map(|&count| count as u32).collect();
        // Halving keeps phi, and leaves room to count another corpus exactly.
        if counts.iter().any(|&count| count as usize > MAX_REPEATS) {
            counts.iter_mut().for_each(|count| *count = count.div_ceil(2));
        }
        Self {
            alpha: params.alpha,
            beta: params.beta,
            totals: column_sums(&counts, params.topics),
            counts,
        }
    }

    /// The number of topics.
    pub fn topics(&self) -> usize {
        self.totals.len()
    }

    /// The number of words in the vocabulary.
    pub fn vocabulary(&self) -> usize {
        self.counts.len() / self.topics()
    }

    /// Phi: for each topic, a row with the probability of each word,
    /// `(n_wj + beta) / (n_j + W beta)`.
    pub fn phi(&self) -> Vec<f32> {
        let of_topic = |(topic, scale)| {
            self.word_rows().map(move |row| (row[topic] as f32 + self.beta) * scale)
        };
        self.scales().into_iter().enumerate().flat_map(of_topic).collect()
    }

    /// Learns from new documents without the old ones, whose counts stay as they are.
    ///
    /// The model takes the priors of `params`. More topics than it has are added after its own, and
    /// a larger vocabulary adds words. After an error the model is unchanged.
    ///
    /// # Errors
    /// As [`fit_from_classes`](crate::fit_from_classes), and if `params` has fewer topics than the
    /// model.
    pub fn update(
        &mut self,
        corpus: &Corpus,
        classes: Option<&Classes>,
        params: &Params,
    ) -> Result<Vec<Document>, Error> {
        check_count("topics", params.topics, self.topics()..=MAX_TOPICS)?;
        let fit = fit_after(Some(self), corpus, classes, params, &|_| ControlFlow::Continue(()))?;
        *self = fit.model;
        Ok(fit.documents)
    }

    /// Checks that the model is whole. Call it on one that was deserialised.
    ///
    /// # Errors
    /// Its counts contradict each other, or a prior is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        if self.counts.is_empty() || !self.counts.len().is_multiple_of(self.topics()) {
            return Err(Error::Damaged("its counts are not a whole number of words"));
        }
        let params = Params {
            topics: self.topics(),
            alpha: self.alpha,
            beta: self.beta,
            ..Params::default()
        };
        params.check(self.vocabulary(), 0)?;
        if self.counts.iter().any(|&count| count as usize > MAX_REPEATS) {
            return Err(Error::Damaged("a count is too large"));
        }
        if self.totals != column_sums(&self.counts, self.topics()) {
            return Err(Error::Damaged("its counts do not add up to its totals"));
        }
        Ok(())
    }

    pub(crate) fn word_rows(&self) -> impl Iterator<Item = &[u32]> {
        self.counts.chunks_exact(self.topics())
    }

    /// A word's count in each topic, if it ever occurred.
    pub(crate) fn seen(&self, word: u32) -> Option<&[u32]> {
        self.word_rows().nth(word as usize).filter(|row| row.iter().any(|&count| count > 0))
    }

    /// `1 / (n_j + W beta)` for each topic.
    pub(crate) fn scales(&self) -> Vec<f32> {
        self.totals
            .iter()
            .map(|&total| (total as f32 + self.vocabulary() as f32 * self.beta).recip())
            .collect()
    }
}

fn column_sums(counts: &[u32], topics: usize) -> Vec<u64> {
    let mut totals = vec![0; topics];
    for row in counts.chunks_exact(topics) {
        totals.iter_mut().zip(row).for_each(|(total, &count)| *total += u64::from(count));
    }
    totals
}
