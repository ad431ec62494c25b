//! Clouds that hold no scene, and parameters that must be refused.

use objdisc_geometry::{Axis, Cloud, Point, Scene, SceneParams, Viewpoint, segment};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::stage::{Stage, checked};

fn scene_of(points: Vec<Point>) -> Scene {
    checked(&points.into(), &SceneParams::default())
}

#[test]
fn a_cloud_with_no_extent_has_no_segments() {
    assert_eq!(scene_of(vec![]), Scene::default());
    assert_eq!(scene_of(vec![[f32::NAN; 3]; 100]).dropped.non_finite, 100);
    assert_eq!(scene_of(vec![[1.0, 2.0, 3.0]; 1_000_000]).dropped.small, 1_000_000);
}

#[test]
fn a_line_has_no_ground() {
    let scene =
        scene_of((0..1_000_000).map(|at| [1.0, 0.5, 0.25].map(|v| v * at as f32)).collect());
    assert_eq!((scene.up, scene.dropped.ground), (None, 0));
}

#[test]
fn a_perfect_plane_is_all_ground() {
    let scene =
        scene_of((0..250_000).map(|at| [(at % 500) as f32, (at / 500) as f32, 5.0]).collect());
    assert_eq!((scene.up, scene.dropped.ground), (Some([0.0, 0.0, 1.0]), 250_000));
}

#[test]
fn strays_and_missing_returns_written_as_zero_do_not_move_the_scale() {
    let mut stage = Stage::new(0.03);
    stage.sheet([2.0, -2.0, -1.0], [6.0, 2.0, -1.0]);
    let objects = [stage.cuboid([4.0, 0.0, -1.0], [0.6; 3])];
    stage.points.push([1e30; 3]);
    stage.points.extend([[0.0; 3]; 30_000]);
    let scene = stage.segment();
    stage.assert_objects(&scene, &objects);
    assert_eq!(scene.dropped.small, 30_001);
}

#[test]
fn lengths_must_be_finite_and_above_zero() {
    for length in [0.0, -1.0, f32::NAN, f32::INFINITY].map(Some) {
        let refusal = |params| segment(&Cloud::default(), &params).unwrap_err().to_string();
        assert!(
            refusal(SceneParams { gap: length, ..Default::default() }).starts_with("the gap is")
        );
        let params = SceneParams { plane_tolerance: length, ..Default::default() };
        assert!(refusal(params).starts_with("the plane tolerance is"));
    }
}

#[test]
fn every_point_of_any_cloud_is_accounted_for() {
    for seed in 0..400 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let unit = *[1e-30, 1e-3, 1.0, 1.0, 1.0, 1e15, 1e37].choose(random).unwrap();
        let height = *[0.0, 0.1, 1.0].choose(random).unwrap();
        let count = random.random_range(0..40_usize).pow(2);
        let on_lattice = |_| {
            let [x, y, z] = [(); 3].map(|()| random.random_range(-12..12) as f32);
            [x, y, z.max(0.0) * height].map(|value| value * unit)
        };
        let mut points: Vec<Point> = (0..count).map(on_lattice).collect();
        points.extend((0..seed % 4).map(|_| [(); 3].map(|()| f32::from_bits(random.random()))));
        let sensor = Viewpoint::at([(); 3].map(|()| random.random_range(-30.0..30.0)));
        let length =
            |()| Some(10_f32.powi(random.random_range(-17..17))).filter(|_| random.random());
        let [gap, plane_tolerance] = [(); 2].map(length);
        let up = Axis::ALL.get(random.random_range(0..12)).copied();
        checked(
            &Cloud::from(points).with_viewpoint(sensor),
            &SceneParams { up, plane_tolerance, gap, seed },
        );
    }
}
