//! Grouping, the number of classes, and their topics.

use std::ops::ControlFlow;

use objdisc_classes::{
    ClassId, Error, GroupParams, MAX_GROUPS, Method, TopicParams, group, group_with_progress,
    topics_from_scratch, word_shares,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WIDTH: usize = 16;

const METHODS: [Method; 4] = [Method::Rank, Method::Lda, Method::Hierarchy, Method::Manifold];

/// Classes of these sizes, largest first, each with its own raised column.
fn blobs(sizes: &[usize]) -> (Vec<f32>, Vec<ClassId>) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let classes = sizes.iter().enumerate().flat_map(|(class, &size)| vec![ClassId(class); size]);
    let classes: Vec<_> = classes.collect();
    let cells = classes.iter().flat_map(|class| (0..WIDTH).map(|column| column == class.0));
    (cells.map(|raised| 0.5 * f32::from(raised) + rng.random_range(0.0..0.06)).collect(), classes)
}

fn given(classes: usize, method: Method) -> GroupParams {
    GroupParams { classes: Some(classes), method, seed: 0 }
}

#[test]
fn every_method_finds_plain_classes_and_numbers_them_by_size() {
    let (descriptors, classes) = blobs(&[40, 30, 20, 15]);
    for method in METHODS {
        assert_eq!(group(&descriptors, WIDTH, &given(4, method)).unwrap().classes, classes);
    }
}

#[test]
fn the_commonest_class_is_not_split_at_the_cost_of_rare_ones() {
    let (descriptors, classes) = blobs(&[300, 8, 6, 5]);
    for seed in 0..3 {
        let params = GroupParams { seed, ..given(4, Method::Rank) };
        assert_eq!(group(&descriptors, WIDTH, &params).unwrap().classes, classes);
    }
}

#[test]
fn the_number_of_classes_is_chosen_and_has_the_best_evidence() {
    for sizes in [&[50][..], &[16, 15], &[60, 30, 10], &[8; 12]] {
        let (descriptors, classes) = blobs(sizes);
        let found = group(&descriptors, WIDTH, &GroupParams::default()).unwrap();
        assert_eq!(found.classes, classes);
        let best = found.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
        assert_eq!(best.classes, sizes.len());
    }
}

#[test]
fn a_few_far_outliers_do_not_make_the_rest_one_class() {
    let (mut descriptors, classes) = blobs(&[40, 30, 20, 5]);
    descriptors.chunks_mut(WIDTH).skip(90).for_each(|outlier| outlier[3] += 6.0);
    assert_eq!(group(&descriptors, WIDTH, &GroupParams::default()).unwrap().classes, classes);
}

#[test]
fn objects_beyond_those_that_are_cut_join_their_class() {
    let (descriptors, classes) = blobs(&[3000, 900, 100]);
    assert_eq!(group(&descriptors, WIDTH, &given(3, Method::Rank)).unwrap().classes, classes);
}

#[test]
fn a_rare_class_among_thousands_is_found() {
    let (descriptors, classes) = blobs(&[5000, 3000, 7]);
    assert_eq!(group(&descriptors, WIDTH, &GroupParams::default()).unwrap().classes, classes);
}

#[test]
fn the_order_of_the_objects_does_not_matter() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    let values: Vec<f32> = (0..150 * WIDTH).map(|_| rng.random()).collect();
    let reversed: Vec<f32> = values.chunks(WIDTH).rev().flatten().copied().collect();
    let [forth, mut back] =
        [values, reversed].map(|all| group(&all, WIDTH, &given(5, Method::Rank)).unwrap().classes);
    back.reverse();
    assert!((0..150).all(|a| (0..150).all(|b| (forth[a] == forth[b]) == (back[a] == back[b]))));
}

#[test]
fn more_than_forty_classes_can_be_chosen() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let centers: Vec<f32> = (0..60 * WIDTH).map(|_| rng.random()).collect();
    let values = centers.repeat(10).into_iter().map(|center| center + rng.random_range(0.0..0.1));
    let found = group(&values.collect::<Vec<_>>(), WIDTH, &GroupParams::default()).unwrap();
    assert_eq!(found.classes.iter().max(), Some(&ClassId(59)));
    assert_eq!(found.classes, found.classes[..60].repeat(10));
}

#[test]
fn every_number_of_classes_up_to_the_objects_is_met() {
    for objects in 1..=7 {
        let descriptors = blobs(&[objects]).0;
        for (classes, method) in (1..=objects).flat_map(|classes| METHODS.map(|m| (classes, m))) {
            let found = group(&descriptors, WIDTH, &given(classes, method)).unwrap();
            assert_eq!(found.classes.iter().max(), Some(&ClassId(classes - 1)));
        }
        assert_eq!(
            group(&descriptors, WIDTH, &GroupParams::default()).unwrap().classes.len(),
            objects
        );
    }
}

#[test]
fn copies_of_one_object_are_one_class() {
    let found = group(&[0.25; 40 * WIDTH], WIDTH, &GroupParams::default()).unwrap();
    assert_eq!(found.classes, [ClassId(0); 40]);
}

#[test]
fn the_widest_finite_values_are_grouped() {
    let descriptors = [[f32::MAX; 12], [f32::MIN; 12]].concat();
    let found = group(&descriptors, 2, &given(2, Method::Lda)).unwrap();
    assert_eq!(found.classes, [[ClassId(0); 6], [ClassId(1); 6]].concat());
}

#[test]
fn bad_input_is_named() {
    let refusal = |values: &[f32], width, classes| {
        group(values, width, &given(classes, Method::Lda)).unwrap_err()
    };
    assert_eq!(refusal(&[], 2, 1), Error::NoObjects);
    assert_eq!(refusal(&[0.0; 4], 2, 3), Error::TooFewObjects { classes: 3, objects: 2 });
    assert_eq!(refusal(&[0.0; 4], 2, 0), Error::ClassCount(0));
    assert_eq!(refusal(&[0.0; 4], 2, MAX_GROUPS + 1), Error::ClassCount(MAX_GROUPS + 1));
    assert_eq!(refusal(&[0.0, 0.0, f32::NAN, 0.0], 2, 1), Error::NonFiniteDescriptor(1));
    assert!(matches!(refusal(&[0.0; 5], 2, 1), Error::DescriptorLength { found: 5, .. }));
    assert!(matches!(refusal(&[0.0; 4], 0, 1), Error::DescriptorLength { found: 4, .. }));
}

#[test]
fn every_method_can_be_cancelled() {
    let descriptors = blobs(&[20, 20]).0;
    for method in METHODS {
        let found =
            group_with_progress(
                &descriptors,
                WIDTH,
                &given(2, method),
                &|_| ControlFlow::Break(()),
            );
        assert_eq!(found, Err(Error::Cancelled));
    }
}

#[test]
fn topics_from_a_random_start_part_documents_with_different_words() {
    let documents = [[0, 1, 4].repeat(20), [2, 3, 4].repeat(20)];
    let params = TopicParams { classes: 2, vocabulary: 5, alpha: 0.1, beta: 0.1, seed: 0 };
    let topics = topics_from_scratch(&documents, &params, &|_| ControlFlow::Continue(())).unwrap();
    let [first, second] = [[0, 1, 1], [2, 3, 3]].map(|words| topics.infer(&words).mixture[0]);
    assert!((first - second).abs() > 0.8);
}

#[test]
fn word_shares_sum_to_one_and_have_a_limit() {
    assert_eq!(
        word_shares(&[vec![0, 2, 2, 2], vec![]], 3).unwrap(),
        [0.25, 0.0, 0.75, 0.0, 0.0, 0.0]
    );
    assert!(matches!(word_shares(&[[0]; 2], 1 << 28), Err(Error::TooManyShares { .. })));
}
