//! The evidence for each number of topics.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::{Corpus, Error, Params, fit};

/// One in this many of each document's occurrences is held back.
const HELD_OUT: usize = 5;

/// How well one number of topics predicts words that it was not fitted to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TopicScore {
    /// The number of topics.
    pub topics: usize,
    /// The mean log probability of a held-out occurrence. Higher is better, and perplexity is
    /// `exp(-score)`.
    pub log_likelihood: f64,
}

/// Scores each number of topics: fits four fifths of every document with it, and predicts the rest.
///
/// The score rises until there are enough topics and then levels off, so choose the count at the
/// bend. `params.topics` is not used.
///
/// # Errors
/// As [`fit`](crate::fit()), for any of the counts.
pub fn score_topic_counts(
    corpus: &Corpus,
    counts: impl IntoIterator<Item = usize>,
    params: &Params,
) -> Result<Vec<TopicScore>, Error> {
    let checked = |topics| {
        let params = Params { topics, ..params.clone() };
        params.check(corpus.vocabulary(), corpus.documents()).map(|()| params)
    };
    let candidates: Vec<Params> = counts.into_iter().map(checked).collect::<Result<_, _>>()?;
    let mut rng = ChaCha8Rng::seed_from_u64(params.seed);
    let (kept, held): (Vec<_>, Vec<_>) = corpus.iter().map(|words| split(words, &mut rng)).unzip();
    let held_count: usize = held.iter().map(Vec::len).sum();
    if held_count == 0 {
        return Err(Error::NothingHeldOut);
    }
    let training = Corpus::from_words(&kept, corpus.vocabulary())?;
    let score = |params: &Params| {
        let fit = fit(&training, params)?;
        let phi = fit.model.phi();
        let log_probability = |mixture: &[f32], word: u32| {
            let topics = mixture.iter().zip(phi.chunks_exact(corpus.vocabulary()));
            topics
                .map(|(&share, phi)| f64::from(share) * f64::from(phi[word as usize]))
                .sum::<f64>()
                .ln()
        };
        let documents = fit.documents.iter().zip(&held);
        let sum: f64 = documents
            .flat_map(|(document, held)| {
                held.iter().map(|&word| log_probability(&document.mixture, word))
            })
            .sum();
        Ok(TopicScore { topics: params.topics, log_likelihood: sum / held_count as f64 })
    };
    candidates.iter().map(score).collect()
}

/// The occurrences that are kept, and those that are held back.
///
/// They are shuffled first: words in sorted order would be shared out far more evenly than chance
/// does.
fn split(words: &[u32], rng: &mut ChaCha8Rng) -> (Vec<u32>, Vec<u32>) {
    let mut kept = words.to_vec();
    kept.shuffle(rng);
    let held = kept.split_off(words.len() - words.len() / HELD_OUT);
    (kept, held)
}
