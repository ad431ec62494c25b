//! Fitting, inference and updates, on corpora whose topics are known.

use std::ops::{ControlFlow, Range};

use approx::assert_relative_eq;
use objdisc_lda::{
    Classes, Corpus, Error, MAX_CELLS, MAX_REPEATS, Model, Params, fit, fit_from_classes,
    fit_with_progress, score_topic_counts,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

/// The words of each true topic.
const BAND: u32 = 10;

/// Twenty documents for each topic, a fifth of whose words come from one more; and their main
/// topics.
fn planted(topics: Range<u32>) -> (Corpus, Vec<Option<usize>>) {
    let mut rng = ChaCha8Rng::seed_from_u64(topics.start.into());
    let classes: Vec<u32> = topics.clone().flat_map(|topic| [topic; 20]).collect();
    let document = |&main: &u32| -> Vec<u32> {
        let other = rng.random_range(topics.clone());
        (0..100)
            .map(|place| BAND * if place < 80 { main } else { other } + rng.random_range(0..BAND))
            .collect()
    };
    let documents: Vec<_> = classes.iter().map(document).collect();
    (
        Corpus::from_words(&documents, (topics.end * BAND) as usize).unwrap(),
        classes.iter().map(|&class| Some(class as usize)).collect(),
    )
}

fn params(topics: usize) -> Params {
    Params { topics, ..Params::default() }
}

fn heaviest(mixture: &[f32]) -> Option<usize> {
    (0..mixture.len()).max_by(|&a, &b| mixture[a].total_cmp(&mixture[b]))
}

fn band(topic: u32) -> Vec<u32> {
    (topic * BAND..(topic + 1) * BAND).collect()
}

#[test]
fn defaults_converge_on_the_true_topics() {
    let (corpus, _) = planted(0..5);
    let found = fit(&corpus, &params(5)).unwrap();
    let phi = found.model.phi();
    for topic in 0..5 {
        assert!(phi.chunks(50).any(|row| row[topic * 10..][..10].iter().sum::<f32>() > 0.97));
        assert_relative_eq!(phi[topic * 50..][..50].iter().sum::<f32>(), 1.0, epsilon = 1e-5);
    }
    let longer = fit(&corpus, &Params { sweeps: Some(1000), ..params(5) }).unwrap();
    let (end, longer_end) = (found.trace.last().unwrap(), longer.trace.last().unwrap());
    assert!(end.sweeps < 500 && found.trace[0].log_likelihood < end.log_likelihood - 1.0);
    assert_relative_eq!(end.log_likelihood, longer_end.log_likelihood, epsilon = 0.02);
}

#[test]
fn the_score_levels_off_at_the_true_number_of_topics() {
    let scores = score_topic_counts(&planted(0..4).0, 1..=6, &Params::default()).unwrap();
    for pair in scores.windows(2) {
        assert_eq!(
            pair[1].log_likelihood - pair[0].log_likelihood > 0.05,
            pair[1].topics <= 4,
            "{scores:?}"
        );
    }
}

#[test]
fn topics_keep_the_numbers_of_their_classes_and_mend_a_few_wrong_ones() {
    let (corpus, truth) = planted(0..4);
    let mut proposed = truth.clone();
    (proposed[0], proposed[30], proposed[70]) = (Some(3), None, Some(1));
    for weight in [0.0, 1.0] {
        let found =
            fit_from_classes(&corpus, &Classes { of_document: &proposed, weight }, &params(4))
                .unwrap();
        assert!(
            found
                .documents
                .iter()
                .map(|document| heaviest(&document.mixture))
                .eq(truth.iter().copied())
        );
    }
}

#[test]
fn inference_agrees_with_the_sampler_in_any_order_of_words() {
    let (corpus, _) = planted(0..4);
    let found = fit(&corpus, &params(4)).unwrap();
    for (words, sampled) in corpus.iter().zip(&found.documents) {
        let inferred = found.model.infer(words);
        assert_relative_eq!(&inferred.mixture[..], &sampled.mixture[..], epsilon = 0.05);
        assert!(
            inferred.topics.iter().zip(&sampled.topics).filter(|(a, b)| **a == Some(**b)).count()
                >= 95
        );
        assert_eq!(
            found.model.infer(&Vec::from_iter(words.iter().rev().copied())).mixture,
            inferred.mixture
        );
    }
}

#[test]
fn unseen_words_are_reported_and_leave_a_proper_mixture() {
    let corpus = Corpus::from_words(&[&[0, 0, 1][..], &[], &[3, 3]], 5).unwrap();
    let found = fit(&corpus, &params(2)).unwrap();
    assert_eq!(found.documents[1].mixture, [0.5, 0.5]);
    let partly = found.model.infer(&[2, 0, u32::MAX, 3]);
    assert_eq!(partly.unseen_share, 0.5);
    assert_eq!(
        Vec::from_iter(partly.topics.iter().map(Option::is_some)),
        [false, true, false, true]
    );
    assert_relative_eq!(partly.mixture.iter().sum::<f32>(), 1.0, epsilon = 1e-6);
    for (words, unseen_share) in [(&[2, 4, 99][..], 1.0), (&[], 0.0)] {
        let inferred = found.model.infer(words);
        assert_eq!((inferred.mixture, inferred.unseen_share), (vec![0.5, 0.5], unseen_share));
    }
}

#[test]
fn an_update_adds_a_topic_and_words_and_renumbers_nothing() {
    let ((old, old_classes), (new, new_classes)) = (planted(0..3), planted(2..4));
    let model =
        fit_from_classes(&old, &Classes { of_document: &old_classes, weight: 1.0 }, &params(3))
            .unwrap()
            .model;
    for classes in [None, Some(&Classes { of_document: &new_classes, weight: 1.0 })] {
        let mut model = model.clone();
        assert_eq!(model.update(&new, classes, &params(4)).unwrap().len(), 40);
        assert_eq!((model.topics(), model.vocabulary(), model.validate()), (4, 40, Ok(())));
        assert!(
            (0..4)
                .all(|topic| heaviest(&model.infer(&band(topic)).mixture) == Some(topic as usize))
        );
        let before = model.clone();
        assert!(matches!(
            model.update(&new, None, &params(3)),
            Err(Error::Parameter { name: "topics", .. })
        ));
        assert_eq!(
            model.update(&Corpus::from_counts(&[], 1).unwrap(), None, &params(4)),
            Ok(vec![])
        );
        assert_eq!(model, before);
    }
}

#[test]
fn updates_past_the_largest_count_keep_phi() {
    let corpus = Corpus::from_counts(&[6_000_000, 2_000_000], 2).unwrap();
    let params = Params { sweeps: Some(0), chains: 1, ..params(1) };
    let mut model = fit(&corpus, &params).unwrap().model;
    model.update(&corpus, None, &params).unwrap();
    assert_eq!(model.validate(), Ok(()));
    assert_relative_eq!(&model.phi()[..], &[0.75, 0.25][..], epsilon = 1e-6);
}

#[test]
fn extreme_priors_give_finite_results() {
    let (corpus, _) = planted(0..2);
    for (alpha, beta) in [(1e-6, 1e-6), (1e-6, 1e6), (1e6, 1e-6), (1e6, 1e6)] {
        let found = fit(&corpus, &Params { alpha, beta, sweeps: Some(5), ..params(20) }).unwrap();
        assert!(found.trace.iter().all(|point| point.log_likelihood.is_finite()));
        assert_relative_eq!(
            found.model.infer(&band(0)).mixture.iter().sum::<f32>(),
            1.0,
            epsilon = 1e-5
        );
    }
}

#[test]
fn bad_parameters_are_named() {
    let (corpus, classes) = planted(0..2);
    let cases = [
        ("topics", params(0)),
        ("topics", params(usize::MAX)),
        ("alpha", Params { alpha: f32::NAN, ..params(2) }),
        ("alpha", Params { alpha: 0.0, ..params(2) }),
        ("beta", Params { beta: -1.0, ..params(2) }),
        ("chains", Params { chains: 0, ..params(2) }),
        ("sweeps", Params { sweeps: Some(usize::MAX), ..params(2) }),
    ];
    for (expected, params) in cases {
        assert!(
            matches!(fit(&corpus, &params), Err(Error::Parameter { name, .. }) if name == expected)
        );
    }
    let refusal = |of_document, weight| {
        fit_from_classes(&corpus, &Classes { of_document, weight }, &params(1)).unwrap_err()
    };
    assert_eq!(refusal(&classes, 1.0), Error::Class { document: 20, class: 1, topics: 1 });
    assert_eq!(refusal(&[], 1.0), Error::ClassCount { classes: 0, documents: 40 });
    assert!(matches!(refusal(&classes, f32::NAN), Error::Parameter { .. }));
    assert_eq!(
        fit_with_progress(&corpus, None, &params(2), &|_| ControlFlow::Break(())),
        Err(Error::Cancelled)
    );
}

#[test]
fn bad_and_oversized_corpora_are_refused() {
    assert_eq!(
        Corpus::from_words(&[[0], [3]], 3),
        Err(Error::Word { document: 1, word: 3, vocabulary: 3 })
    );
    assert_eq!(Corpus::from_counts(&[1; 3], 2), Err(Error::Shape { counts: 3, vocabulary: 2 }));
    assert_eq!(
        Corpus::from_counts(&[u32::MAX], 1),
        Err(Error::TooManyOccurrences(u32::MAX.into()))
    );
    assert!(matches!(
        Corpus::from_counts(&[MAX_REPEATS as u32, 1], 1),
        Err(Error::TooManyRepeats { kind: "word", .. })
    ));
    assert!(matches!(Corpus::from_words(&[[0]], usize::MAX), Err(Error::TooManyCells { .. })));
    let wide = Corpus::from_words(&[[0]], MAX_CELLS / 1000).unwrap();
    assert!(matches!(fit(&wide, &params(1001)), Err(Error::TooManyCells { .. })));
    assert_eq!(score_topic_counts(&wide, [1], &Params::default()), Err(Error::NothingHeldOut));
    assert_eq!(fit(&Corpus::from_counts(&[0, 0], 2).unwrap(), &params(2)), Err(Error::Empty));
}

#[test]
fn a_saved_model_comes_back_and_a_damaged_one_is_noticed() {
    let model = fit(&planted(0..2).0, &params(2)).unwrap().model;
    let saved = serde_json::to_value(&model).unwrap();
    assert_eq!(serde_json::from_value::<Model>(saved.clone()).unwrap(), model);
    for (field, value) in [
        ("totals", json!([])),
        ("totals", json!([1, 1])),
        ("counts", json!([1])),
        ("beta", json!(0.0)),
    ] {
        let mut damaged = saved.clone();
        damaged[field] = value;
        assert!(serde_json::from_value::<Model>(damaged).unwrap().validate().is_err());
    }
}
