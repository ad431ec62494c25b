//! The topics of a new document, with phi fixed.
//!
//! In place of drawing a topic for each occurrence, it is shared among the topics by the weights
//! that the sampler would use, until the mixture settles. Nothing is random, so there is no noise
//! and no seed.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;
use rayon::prelude::*;

use crate::table::WIDE;
use crate::{Corpus, Model};

const MAX_ITERATIONS: usize = 200;

/// The mixture has settled once an iteration moves no topic's share by more than this.
const SETTLED: f32 = 1e-4;

/// What a model makes of a new document.
#[derive(Clone, Debug, PartialEq)]
pub struct Inference {
    /// Theta: the share of each topic. It sums to 1, and is uniform if no word is known.
    pub mixture: Vec<f32>,
    /// The likeliest topic of each occurrence; none for a word that the model has never seen.
    pub topics: Vec<Option<u16>>,
    /// The share of the occurrences whose words the model has never seen. They do not affect the
    /// mixture.
    pub unseen_share: f32,
}

/// Sixteen of a document's distinct words, one a lane.
type Lanes = [f32; WIDE];

/// The distinct words of a document that the model has seen.
struct Known {
    words: Vec<u32>,
    /// Their occurrences, and zero for padding.
    counts: Vec<Lanes>,
    /// For each sixteen words and each topic, phi; one for padding.
    phi: Vec<Lanes>,
}

impl Model {
    /// Infers the topics of new documents, which are made as those of the fit were: by
    /// [`Corpus::from_counts`] or [`Corpus::from_words`]. Their vocabulary may be larger.
    pub fn infer_corpus(&self, corpus: &Corpus) -> Vec<Inference> {
        let documents = (0..corpus.documents()).into_par_iter();
        documents.map(|document| self.infer(corpus.words_of(document))).collect()
    }

    /// Infers one document's topics from its words' numbers, one for each occurrence. For a row of
    /// counts use [`infer_corpus`](Self::infer_corpus). Words beyond the vocabulary count as unseen.
    ///
    /// The mixture depends only on how often each word occurs.
    pub fn infer(&self, words: &[u32]) -> Inference {
        let known = self.known(words);
        let mixture =
            dispatch!(Level::new(), simd => settle(simd, &known, self.topics(), self.alpha));
        let likeliest: Vec<u16> = (0..known.words.len())
            .map(|index| {
                let phi = &known.phi[index / WIDE * mixture.len()..];
                let weights =
                    phi.iter().zip(&mixture).map(|(phi, share)| phi[index % WIDE] * share);
                (0..)
                    .zip(weights)
                    .fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
                    .0
            })
            .collect();
        let topics: Vec<_> = words
            .iter()
            .map(|word| known.words.binary_search(word).ok().map(|index| likeliest[index]))
            .collect();
        let unseen = topics.iter().filter(|topic| topic.is_none()).count();
        Inference { mixture, topics, unseen_share: unseen as f32 / words.len().max(1) as f32 }
    }

    fn known(&self, words: &[u32]) -> Known {
        let mut sorted = words.to_vec();
        sorted.sort_unstable();
        let scales = self.scales();
        let mut known = Known { words: Vec::new(), counts: Vec::new(), phi: Vec::new() };
        for run in sorted.chunk_by(|a, b| a == b) {
            let Some(row) = self.seen(run[0]) else { continue };
            let (block, lane) = (known.words.len() / WIDE, known.words.len() % WIDE);
            known.words.push(run[0]);
            known.counts.resize(block + 1, [0.0; WIDE]);
            known.counts[block][lane] = run.len() as f32;
            known.phi.resize((block + 1) * row.len(), [1.0; WIDE]);
            for ((phi, &count), scale) in
                known.phi[block * row.len()..].iter_mut().zip(row).zip(&scales)
            {
                phi[lane] = (count as f32 + self.beta) * scale;
            }
        }
        known
    }
}

#[simd]
fn settle<S: Simd>(simd: S, known: &Known, topics: usize, alpha: f32) -> Vec<f32> {
    let zero = f32x16::splat(simd, 0.0);
    let total = known.counts.as_flattened().iter().sum::<f32>() + topics as f32 * alpha;
    let mut mixture = vec![1.0 / topics as f32; topics];
    let mut support = vec![zero; topics];
    for _ in 0..MAX_ITERATIONS {
        support.fill(zero);
        for (counts, phi) in known.counts.iter().zip(known.phi.chunks_exact(topics)) {
            let mut probabilities = zero;
            for (phi, &share) in phi.iter().zip(&mixture) {
                probabilities += f32x16::load_array_ref(simd, phi) * share;
            }
            let weights = f32x16::load_array_ref(simd, counts) / probabilities;
            for (support, phi) in support.iter_mut().zip(phi) {
                *support += f32x16::load_array_ref(simd, phi) * weights;
            }
        }
        let mut moved = 0.0f32;
        for (share, support) in mixture.iter_mut().zip(&support) {
            let next = (*share * support.reduce_sum() + alpha) / total;
            moved = moved.max((next - *share).abs());
            *share = next;
        }
        if moved <= SETTLED {
            break;
        }
    }
    mixture
}
