//! The sampler against the exact posterior, and against a textbook sampler.

use std::collections::HashMap;

use approx::assert_relative_eq;
use objdisc_lda::{Classes, Corpus, Fit, Params, fit, fit_from_classes};
use rand::distr::{Distribution, weighted::WeightedIndex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The counts behind the weights of the textbook sampler.
struct Counts<'a> {
    params: &'a Params,
    /// With any prior on the document's class.
    documents: Vec<Vec<f64>>,
    words: Vec<Vec<f64>>,
    totals: Vec<f64>,
}

impl<'a> Counts<'a> {
    fn new(corpus: &Corpus, params: &'a Params) -> Self {
        let table = |rows| vec![vec![0.0; params.topics]; rows];
        Self {
            params,
            documents: table(corpus.documents()),
            words: table(corpus.vocabulary()),
            totals: vec![0.0; params.topics],
        }
    }

    fn add(&mut self, (document, word): (usize, usize), topic: usize, change: f64) {
        self.documents[document][topic] += change;
        self.words[word][topic] += change;
        self.totals[topic] += change;
    }

    fn weight(&self, (document, word): (usize, usize), topic: usize) -> f64 {
        let (alpha, beta) = (f64::from(self.params.alpha), f64::from(self.params.beta));
        (self.words[word][topic] + beta) / (self.totals[topic] + self.words.len() as f64 * beta)
            * (self.documents[document][topic] + alpha)
    }

    /// `ln p(words, topics)`, by the chain rule.
    fn log_joint(mut self, corpus: &Corpus, topics: &[usize]) -> f64 {
        let step = |(occurrence, &topic): ((usize, usize), &usize)| {
            let mass = self.documents[occurrence.0].iter().sum::<f64>()
                + self.params.topics as f64 * f64::from(self.params.alpha);
            let probability = self.weight(occurrence, topic) / mass;
            self.add(occurrence, topic, 1.0);
            probability.ln()
        };
        occurrences(corpus).zip(topics).map(step).sum()
    }
}

fn occurrences(corpus: &Corpus) -> impl Iterator<Item = (usize, usize)> {
    corpus
        .iter()
        .enumerate()
        .flat_map(|(document, words)| words.iter().map(move |&word| (document, word as usize)))
}

fn state(fit: &Fit) -> Vec<usize> {
    fit.documents.iter().flat_map(|document| &document.topics).map(|&topic| topic.into()).collect()
}

fn on_threads<T: Send>(threads: usize, job: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(job)
}

/// Pearson's test on pairs of a count and its expectation.
fn assert_frequencies(pairs: impl ExactSizeIterator<Item = (f64, f64)>) {
    let freedom = pairs.len() as f64 - 1.0;
    let chi_squared: f64 = pairs.map(|(seen, expected)| (seen - expected).powi(2) / expected).sum();
    assert!(
        chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
        "{chi_squared} on {freedom} degrees of freedom"
    );
}

/// Compares the last states of many short chains with the probability of every possible state.
fn assert_samples_posterior(documents: &[&[u32]], topics: usize, class_of_first: Option<usize>) {
    const RUNS: u64 = 20_000;
    let corpus = Corpus::from_words(documents, 3).unwrap();
    let params = Params { topics, alpha: 0.4, beta: 0.3, sweeps: Some(12), chains: 1, seed: 0 };
    let classes = Classes { of_document: &[class_of_first, None], weight: 1.0 };
    let mut seen = HashMap::new();
    on_threads(1, || {
        for seed in 0..RUNS {
            let found =
                fit_from_classes(&corpus, &classes, &Params { seed, ..params.clone() }).unwrap();
            *seen.entry(state(&found)).or_insert(0.0) += 1.0;
        }
    });
    let length = corpus.occurrences() as u32;
    let states: Vec<Vec<usize>> = (0..topics.pow(length))
        .map(|code| (0..length).map(|place| code / topics.pow(place) % topics).collect())
        .collect();
    let joint = |state: &Vec<usize>| {
        let mut counts = Counts::new(&corpus, &params);
        class_of_first.inspect(|&class| counts.documents[0][class] = documents[0].len() as f64);
        counts.log_joint(&corpus, state).exp()
    };
    let evidence: f64 = states.iter().map(joint).sum();
    assert_frequencies(
        states
            .iter()
            .map(|state| (*seen.get(state).unwrap_or(&0.0), RUNS as f64 * joint(state) / evidence)),
    );
}

#[test]
fn frequencies_match_the_enumerated_posterior() {
    assert_samples_posterior(&[&[0, 0, 1], &[1, 2, 2]], 2, None);
    assert_samples_posterior(&[&[0, 1], &[1, 2, 0]], 3, None);
}

#[test]
fn frequencies_match_the_posterior_with_one_wide_vector_of_topics_and_with_several() {
    assert_samples_posterior(&[&[0, 0], &[0]], 10, None);
    assert_samples_posterior(&[&[0, 0], &[]], 37, None);
}

#[test]
fn frequencies_match_the_posterior_under_a_class_prior() {
    assert_samples_posterior(&[&[0, 1], &[1, 2, 0]], 3, Some(1));
}

#[test]
fn whole_batches_draw_by_phi_when_nothing_else_matters() {
    for topics in [5, 12, 37] {
        // The old documents fix phi, and this alpha makes the new ones' counts irrelevant.
        let params = Params { topics, alpha: 1e6, sweeps: Some(0), chains: 1, ..Params::default() };
        let counts: Vec<u32> = (0..topics as u32)
            .flat_map(|topic| [1 + topic % 7, 7 - topic % 7].map(|share| share * 8_000))
            .collect();
        let classes = Classes { of_document: &Vec::from_iter((0..topics).map(Some)), weight: 0.0 };
        let mut model =
            fit_from_classes(&Corpus::from_counts(&counts, 2).unwrap(), &classes, &params)
                .unwrap()
                .model;
        let phi = model.phi();
        let corpus = Corpus::from_counts(&[2; 2 * 15_000], 2).unwrap();
        let documents = model.update(&corpus, None, &Params { sweeps: Some(5), ..params }).unwrap();
        let of_word: f32 = phi.iter().step_by(2).sum();
        assert_frequencies((0..topics).map(|topic| {
            let drawn = documents.iter().flat_map(|document| &document.topics[..2]);
            (
                drawn.filter(|&&drawn| usize::from(drawn) == topic).count() as f64,
                f64::from(30_000.0 * phi[2 * topic] / of_word),
            )
        }));
    }
}

/// Large enough to be sampled in shards. Each document mixes two of five overlapping bands of
/// words.
fn large_corpus() -> Corpus {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut document = |length| -> Vec<u32> {
        let bands = [rng.random_range(0..5), rng.random_range(0..5)];
        (0..length).map(|place| bands[place % 2] * 20 + rng.random_range(0..30)).collect()
    };
    Corpus::from_words(&Vec::from_iter((0..800).map(|index| document(index % 200))), 110).unwrap()
}

fn textbook_sample(corpus: &Corpus, params: &Params) -> Vec<usize> {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let mut counts = Counts::new(corpus, params);
    let mut topics: Vec<usize> =
        occurrences(corpus).map(|_| rng.random_range(0..params.topics)).collect();
    occurrences(corpus)
        .zip(&topics)
        .for_each(|(occurrence, &topic)| counts.add(occurrence, topic, 1.0));
    for _ in 0..params.sweeps.unwrap() {
        for (occurrence, topic) in occurrences(corpus).zip(&mut topics) {
            counts.add(occurrence, *topic, -1.0);
            *topic = WeightedIndex::new(
                (0..params.topics).map(|topic| counts.weight(occurrence, topic)),
            )
            .unwrap()
            .sample(&mut rng);
            counts.add(occurrence, *topic, 1.0);
        }
    }
    topics
}

#[test]
fn the_sharded_sampler_reports_its_true_likelihood_and_keeps_pace_with_the_textbook() {
    let corpus = large_corpus();
    assert!(corpus.occurrences() >= 65_536, "{}", corpus.occurrences());
    for topics in [5, 20] {
        let params = Params { topics, sweeps: Some(60), chains: 1, ..Params::default() };
        let likelihood = |topics: &[usize]| {
            Counts::new(&corpus, &params).log_joint(&corpus, topics) / topics.len() as f64
        };
        let found = fit(&corpus, &params).unwrap();
        assert_relative_eq!(
            found.trace.last().unwrap().log_likelihood,
            likelihood(&state(&found)),
            epsilon = 1e-9
        );
        assert_relative_eq!(
            likelihood(&state(&found)),
            likelihood(&textbook_sample(&corpus, &params)),
            max_relative = 0.015
        );
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let corpus = large_corpus();
    let on = |threads| {
        on_threads(threads, || {
            fit(&corpus, &Params { sweeps: Some(10), ..Params::default() }).unwrap()
        })
    };
    assert!(on(1) == on(2) && on(1) == on(8));
}
