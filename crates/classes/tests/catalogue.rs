//! Recognition, novelty and learning, on blobs whose kinds are known.

use objdisc_classes::{Catalogue, ClassId, Error, FOUNDERS};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

const WIDTH: usize = 48;

/// Objects of one kind: unit noise about a corner of a simplex.
fn objects(kind: usize, count: usize, seed: u64) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed * 100 + kind as u64);
    let value = |at: usize| {
        let noise: f32 = StandardNormal.sample(&mut rng);
        noise + if at % WIDTH == kind { 60.0 } else { 0.0 }
    };
    (0..count * WIDTH).map(value).collect()
}

fn catalogue(kinds: usize, each: usize) -> Catalogue {
    let descriptors: Vec<_> = (0..kinds).flat_map(|kind| objects(kind, each, 0)).collect();
    let classes: Vec<_> = (0..kinds * each).map(|at| Some(ClassId(at / each))).collect();
    Catalogue::new(&descriptors, WIDTH, &classes).unwrap()
}

fn answers(catalogue: &Catalogue, kind: usize) -> Vec<Option<usize>> {
    let class = |row| catalogue.recognize(row).unwrap().class.map(|class| class.0);
    objects(kind, 20, 9999).chunks(WIDTH).map(class).collect()
}

#[test]
fn known_kinds_are_recognised_and_others_are_unknown() {
    // More classes than are shortlisted.
    let catalogue = catalogue(40, 12);
    for kind in 0..40 {
        assert_eq!(answers(&catalogue, kind), [Some(kind); 20]);
    }
    assert_eq!(answers(&catalogue, 41), [None; 20]);
}

#[test]
fn confidence_falls_between_classes_and_beyond_them() {
    let catalogue = catalogue(2, 20);
    let confidence = |row: &[f32]| catalogue.recognize(row).unwrap().confidence;
    let (first, second) = (objects(0, 1, 1), objects(1, 1, 1));
    let between: Vec<_> = first.iter().zip(&second).map(|(a, b)| a.midpoint(*b)).collect();
    assert!(confidence(&first) > 0.9);
    assert!(confidence(&between) < 0.6);
    assert!(confidence(&objects(2, 1, 1)) < 0.5);
    assert!(catalogue.confidence(&first, ClassId(1)).unwrap() < 0.01);
}

#[test]
fn unknown_objects_become_a_class_once_enough_agree() {
    let mut catalogue = catalogue(2, 20);
    catalogue.set_name(ClassId(1), "chair").unwrap();
    let newcomers = objects(2, FOUNDERS, 1);
    for (seen, row) in (1..).zip(newcomers.chunks(WIDTH)) {
        let expected = (seen == FOUNDERS).then_some(ClassId(2));
        assert_eq!(catalogue.learn(row).unwrap()[0].class, expected);
    }
    for kind in 0..3 {
        assert_eq!(answers(&catalogue, kind), [Some(kind); 20]);
    }
    assert_eq!(catalogue.name(ClassId(1)).as_deref(), Some("chair"));
}

#[test]
fn two_new_kinds_in_one_batch_become_two_classes() {
    let mut catalogue = catalogue(2, 20);
    catalogue.learn(&[objects(2, 30, 1), objects(0, 30, 1), objects(3, 30, 1)].concat()).unwrap();
    assert_eq!(catalogue.classes(), 4);
    let mut found = [2, 3].map(|kind| answers(&catalogue, kind));
    found.sort();
    assert_eq!(found, [[Some(2); 20], [Some(3); 20]]);
}

#[test]
fn neither_unlike_objects_nor_copies_of_one_found_a_class() {
    let mut catalogue = catalogue(2, 20);
    catalogue.learn(&(2..WIDTH).flat_map(|kind| objects(kind, 1, 1)).collect::<Vec<_>>()).unwrap();
    catalogue.learn(&objects(2, 1, 1).repeat(50)).unwrap();
    assert_eq!(catalogue.classes(), 2);
}

#[test]
fn long_learning_neither_grows_nor_drifts() {
    let mut catalogue = catalogue(2, 20);
    for day in 1..40 {
        catalogue.learn(&[objects(0, 30, day), objects(1, 30, day)].concat()).unwrap();
    }
    assert_eq!(catalogue.exemplars().count(), 2 * 256);
    assert_eq!(answers(&catalogue, 0), [Some(0); 20]);
    assert_eq!(answers(&catalogue, 2), [None; 20]);
}

#[test]
fn classes_of_one_object_work() {
    for kinds in [1, 3] {
        let catalogue = catalogue(kinds, 1);
        catalogue.validate().unwrap();
        assert_eq!(catalogue.recognize(&objects(0, 1, 0)).unwrap().class, Some(ClassId(0)));
        assert_eq!(answers(&catalogue, 5), [None; 20]);
    }
}

#[test]
fn bad_input_is_refused_and_changes_nothing() {
    let mut catalogue = catalogue(2, 5);
    let before = catalogue.clone();
    let mut rows = objects(0, 2, 1);
    assert!(matches!(catalogue.learn(&rows[1..]), Err(Error::DescriptorLength { .. })));
    rows[WIDTH] = f32::NAN;
    assert_eq!(catalogue.learn(&rows), Err(Error::NonFiniteDescriptor(1)));
    assert!(matches!(catalogue.set_name(ClassId(2), "x"), Err(Error::NoSuchClass { .. })));
    assert_eq!(catalogue, before);
    assert_eq!(Catalogue::new(&[], WIDTH, &[]), Err(Error::NothingToRemember));
}
