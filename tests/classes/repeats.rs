use objdisc::geometry::Scene;
use objdisc::scans::{Params, Scan, discover, discover_scans};
use objdisc::{Cloud, UNWATCHED};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{accuracy, params, reduced, vessel, vessels};

/// Turned about z by `angle`, with up to 5 mm of noise.
fn again(cloud: &Cloud, angle: f32, rng: &mut ChaCha8Rng) -> Cloud {
    let (sin, cos) = angle.sin_cos();
    let turned = cloud.points().iter().map(|&[x, y, z]| [cos * x - sin * y, sin * x + cos * y, z]);
    turned.map(|point| point.map(|value| value + rng.random_range(-0.005..0.005))).collect()
}

#[test]
fn a_robot_that_stands_still_finds_the_same_classes() {
    let whole = Params { segmented: false, ..params() };
    let room = |seed: u64| -> Cloud {
        let placed = (0..12).flat_map(|at| {
            let points = vessel(at % 4, 100 * seed + at as u64).points().to_vec();
            points.into_iter().map(move |[x, y, z]| [x + 3.0 * at as f32, y + 3.0 * seed as f32, z])
        });
        placed.collect()
    };
    let reduce = |cloud: &Cloud| {
        let segments: Vec<i32> = (0..cloud.len() as i32).map(|point| point / 300).collect();
        let scene =
            Scene { up: Some([0.0, 0.0, 1.0]), ..Scene::from_labels(cloud, &segments).unwrap() };
        Scan::from_scene(cloud, scene, &whole).unwrap()
    };
    let mut scans: Vec<_> = (0..4).map(|seed| reduce(&room(seed))).collect();
    let before = discover_scans(&scans, &whole, UNWATCHED).unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    scans.extend((0..20).map(|_| reduce(&again(&room(0), 0.0, &mut rng))));
    let after = discover_scans(&scans, &whole, UNWATCHED).unwrap();

    assert_eq!([&before, &after].map(|found| found.model.catalogue().classes()), [4, 4]);
    let classes: Vec<_> = after.objects.iter().map(|object| object.class).collect();
    assert!(classes[48..].chunks(12).all(|repeat| repeat == &classes[..12]));
}

#[test]
fn learning_the_same_objects_again_and_again_costs_no_accuracy() {
    let (seen, unseen) = (vessels(&[0, 1, 2, 3], 0..12), reduced(&vessels(&[0, 1, 2, 3], 20..40)));
    let mut model = discover(&seen, &params()).unwrap().model;
    let before = accuracy(&model.classify_scans(&unseen, UNWATCHED).unwrap(), 20);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for batch in 0..20 {
        let copies: Vec<_> =
            seen.iter().map(|cloud| again(cloud, batch as f32, &mut rng)).collect();
        model.learn(&copies).unwrap();
    }
    let after = accuracy(&model.classify_scans(&unseen, UNWATCHED).unwrap(), 20);
    assert!(before >= 0.9 && after >= before - 0.03, "{before} became {after}");
    assert_eq!(model.catalogue().classes(), 4);
    assert!(model.catalogue().exemplars().count() < 3 * seen.len());
}

#[test]
fn many_sightings_of_one_stranger_make_no_class() {
    let mut model = discover(&vessels(&[0, 1], 0..12), &params()).unwrap().model;
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let copies: Vec<_> = (0..30).map(|at| again(&vessel(3, 0), at as f32, &mut rng)).collect();
    assert!(model.learn(&copies).unwrap().iter().all(|object| object.is_unknown()));
}
