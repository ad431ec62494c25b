//! Words learnt by k-means.

use objdisc_kmeans::{Centers, Params};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::keys::WIDTH;
use crate::Error;

/// Independent codebooks. Two key points that one happens to part share a word in another, so a
/// description depends less on where k-means drew its borders, and so on the seed.
pub(super) const CODEBOOKS: usize = 3;

const WORDS_EACH: usize = 64;

pub(super) const WORDS: usize = CODEBOOKS * WORDS_EACH;

/// The most key points that train a codebook.
const TRAINING_ROWS: usize = 6000;

/// Words need only cover the key points evenly, so k-means is not run to its end.
const ITERATIONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LearntVocabulary([Centers; CODEBOOKS]);

impl LearntVocabulary {
    /// Learns from at least one row of key point features. Each codebook sees its own share.
    pub fn fit(features: &[f32], seed: u64) -> Result<Self, Error> {
        // An odd step visits every place in the segments' runs of keys.
        let step = (features.len() / WIDTH).div_ceil(TRAINING_ROWS) | 1;
        let codebook = |index: usize| {
            let rows = features.chunks_exact(WIDTH).skip(index % step).step_by(step);
            let rows: Vec<f32> = rows.flatten().copied().collect();
            let params = Params {
                clusters: WORDS_EACH.min(rows.len() / WIDTH),
                restarts: 1,
                max_iterations: ITERATIONS,
                seed: seed.wrapping_mul(CODEBOOKS as u64).wrapping_add(index as u64),
            };
            Ok(objdisc_kmeans::fit(&rows, WIDTH, &params)?.centers)
        };
        let codebooks = (0..CODEBOOKS).into_par_iter().map(codebook);
        let codebooks = codebooks.collect::<Result<Vec<_>, Error>>()?;
        Ok(Self(std::array::from_fn(|index| codebooks[index].clone())))
    }

    /// The word of each row in the first codebook, then in the second, and so on.
    pub fn words(&self, features: &[f32]) -> Result<Vec<u32>, Error> {
        let mut words = Vec::with_capacity(CODEBOOKS * features.len() / WIDTH);
        for (first, codebook) in (0..).step_by(WORDS_EACH).zip(&self.0) {
            words.extend(codebook.assign(features)?.into_iter().map(|word| first + word as u32));
        }
        Ok(words)
    }

    pub fn validate(&self) -> Result<(), Error> {
        self.0.iter().try_for_each(|codebook| {
            codebook.validate()?;
            let fits = codebook.width() == WIDTH && codebook.clusters() <= WORDS_EACH;
            if fits { Ok(()) } else { Err(Error::Damaged("a codebook has the wrong shape")) }
        })
    }
}
