//! Blobs that overlap, shapes in noise, and inputs that are too large to be fitted whole.

use objdisc_manifold::Algorithm;

use crate::scene::{Scene, ring};

/// Round Gaussians on a square grid, `apart` standard deviations from each other.
fn grid(side: usize, each: usize, apart: f32) -> Scene<2> {
    let add = |scene: Scene<2>, at: usize| {
        scene.with(each, 1.0, |_, _| [(at % side) as f32 * apart, (at / side) as f32 * apart])
    };
    (0..side * side).fold(Scene::new(0), add)
}

#[test]
fn overlapping_blobs_are_told_apart_nearly_as_well_as_by_their_true_centres() {
    let scene = grid(4, 200, 3.5);
    let nearest = |value: f32| (value / 3.5).round().clamp(0.0, 3.0) as usize;
    let ideal: Vec<_> = scene.points.iter().map(|&[x, y]| nearest(x) + 4 * nearest(y)).collect();
    let found = scene.cluster(Some(16));
    assert_eq!(found.algorithm, Algorithm::GaussianMixture);
    assert!(scene.accuracy(&found.labels) > scene.accuracy(&ideal) - 0.02);
    assert_eq!(grid(4, 200, 4.5).cluster(None).clusters, 16);
}

#[test]
fn an_even_area_is_not_cut_into_blobs() {
    for seed in 0..4 {
        let scene = Scene::new(seed).with(600, 0.0, |t, u| [t, 1.5 * u]);
        let found = scene.cluster(None);
        // Chance sometimes leaves one valley.
        assert!(found.algorithm == Algorithm::PatchMixture && found.clusters <= 2, "{seed}");
    }
}

#[test]
fn noise_neither_joins_shapes_nor_takes_a_cluster() {
    let shapes = Scene::new(1)
        .with(400, 0.04, ring(0.0, 0.0, 1.0))
        .with(200, 0.15, |_, _| [0.0, 0.0])
        .with(400, 0.04, |t, _| [2.5 + t, 0.4 * (4.0 * t).sin()])
        .with(400, 0.0, |t, u| [2.5 + t, 1.2 + 0.25 * u]);
    let mut scene = shapes.with(500, 0.0, |t, u| [1.2 + 3.0 * t, 2.0 * u]);
    let labels = scene.cluster(Some(4)).labels;
    scene.truth.truncate(1400);
    assert!(scene.accuracy(&labels[..1400]) > 0.98);
}

#[test]
fn noise_is_a_cluster_when_one_more_is_asked_for() {
    let scene =
        Scene::new(2).with(300, 0.0, |t, u| [t, u]).with(300, 0.0, |t, u| [6.0 * t, 6.0 * u]);
    assert!(scene.accuracy(&scene.cluster(Some(2)).labels) > 0.9);
}

#[test]
fn sampling_loses_neither_a_small_far_group_nor_many_small_blobs() {
    let far = Scene::new(3).with(30_000, 1.0, |_, _| [0.0; 3]).with(20, 1.0, |_, _| [50.0; 3]);
    assert_eq!(far.accuracy(&far.cluster(None).labels), 1.0);
    for apart in [12.0, 7.0] {
        let many = grid(14, 100, apart);
        assert!(many.accuracy(&many.cluster(None).labels) > 0.98, "{apart}");
    }
}
