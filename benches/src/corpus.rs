//! Made-up documents.

use rand::distr::{Distribution, weighted::WeightedIndex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Documents of 200 words that each mix three of twenty topics.
///
/// As in text, words follow Zipf's law, and every topic shares the commonest.
pub fn text_like(documents: usize, vocabulary: u32) -> Vec<Vec<u32>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut topic = || {
        let weight = |word: u32| (0.01 + rng.random::<f64>().powi(20)) / f64::from(word + 3);
        WeightedIndex::new((0..vocabulary).map(weight)).expect("weights are above zero")
    };
    let topics = [(); 20].map(|()| topic());
    let document = |_| {
        let mixed = [(); 3].map(|()| &topics[rng.random_range(0..topics.len())]);
        (0..200).map(|place| mixed[place % 3].sample(&mut rng) as u32).collect()
    };
    (0..documents).map(document).collect()
}
