use std::f32::consts::PI;

use objdisc_manifold::{Branching, Params, cluster, cluster_table};

use crate::scene::{Scene, line, ring};

/// Checks the accuracy with the number of parts given, and that the evidence points to that number.
#[track_caller]
fn assert_separated<const D: usize>(scene: &Scene<D>, least: f64) {
    let found = scene.cluster(Some(scene.parts()));
    let accuracy = scene.accuracy(&found.labels);
    assert!(accuracy >= least, "accuracy {accuracy}");
    let best = found.candidates.iter().max_by(|a, b| a.score.total_cmp(&b.score)).unwrap();
    assert_eq!(best.clusters, scene.parts());
}

#[test]
fn lines_that_cross_are_separated_at_several_angles_and_noise_levels() {
    for (degrees, noise) in [(90.0, 0.03), (45.0, 0.01), (20.0, 0.005), (60.0, 0.0)] {
        assert_separated(
            &Scene::new(1).with(300, noise, line(0.0)).with(300, noise, line(degrees)),
            0.95,
        );
    }
}

#[test]
fn rings_that_cross_are_separated() {
    let scene =
        Scene::new(2).with(400, 0.02, ring(0.0, 0.0, 1.0)).with(400, 0.02, ring(1.0, 0.0, 1.0));
    assert_separated(&scene.with(400, 0.02, ring(0.5, 0.9, 1.0)), 0.95);
}

#[test]
fn a_plane_is_separated_from_the_cylinder_that_it_cuts() {
    let cylinder = Scene::new(3).with(1200, 0.01, |t, u| [(PI * t).cos(), (PI * t).sin(), u]);
    assert_separated(&cylinder.with(800, 0.01, |t, u| [2.0 * t, 0.2, u]), 0.95);
}

#[test]
fn a_corner_does_not_end_a_manifold() {
    let mut counted_right = 0;
    for seed in 0..10 {
        let vee = Scene::new(seed).with(300, 0.01, |t, _| [t, t.abs()]);
        let scene = vee.with(100, 0.05, |_, _| [0.0, 1.0]);
        assert_eq!(scene.accuracy(&scene.cluster(Some(2)).labels), 1.0);
        counted_right += usize::from(scene.cluster(None).clusters == 2);
    }
    // Chance sometimes leaves a gap in so few points.
    assert!(counted_right >= 8, "{counted_right}");
}

#[test]
fn blobs_that_touch_or_differ_in_density_are_separated() {
    let touching =
        Scene::new(5).with(400, 1.0, |_, _| [0.0, 0.0]).with(400, 1.0, |_, _| [5.0, 0.0]);
    assert_separated(&touching.with(60, 3.0, |_, _| [0.0, 25.0]), 0.98);
}

#[test]
fn blobs_in_five_dimensions_are_separated() {
    assert_separated(
        &Scene::new(6).with(200, 1.0, |_, _| [0.0; 5]).with(200, 1.0, |_, _| [4.0; 5]),
        0.99,
    );
}

#[test]
fn one_blob_is_one_cluster() {
    assert_eq!(Scene::new(7).with(1000, 1.0, |_, _| [0.0; 3]).cluster(None).clusters, 1);
}

#[test]
fn pieces_stay_apart_until_fewer_are_asked_for_and_then_the_nearest_join() {
    let scene = [0.0, 3.0, 30.0]
        .into_iter()
        .fold(Scene::new(8), |scene, x| scene.with(100, 0.2, |_, _| [x, 0.0]));
    let free = scene.cluster(None);
    assert_eq!(scene.accuracy(&free.labels), 1.0);
    for labels in [scene.cluster(Some(2)).labels, free.cut(2).unwrap()] {
        assert!(labels[0] == labels[100] && labels[0] != labels[200]);
    }
}

#[test]
fn any_number_of_clusters_can_be_had() {
    let scene = Scene::new(9).with(120, 0.05, ring(0.0, 0.0, 1.0));
    for clusters in [1, 2, 5, 17, 30, 31, 119, 120] {
        let mut labels = scene.cluster(Some(clusters)).labels;
        labels.sort_unstable();
        labels.dedup();
        assert_eq!(labels, Vec::from_iter(0..clusters));
    }
}

#[test]
fn a_large_input_is_sampled_and_gives_one_result_at_any_thread_count() {
    let scene = Scene::new(10).with(8000, 0.01, line(0.0)).with(8000, 0.01, line(70.0));
    let on = |threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| scene.cluster(Some(2)))
    };
    let found = on(1);
    assert!(scene.accuracy(&found.labels) > 0.98);
    assert_eq!(found, on(3));
}

#[test]
fn shuffling_changes_nothing() {
    let scene = Scene::new(11).with(250, 0.02, ring(0.0, 0.0, 1.0)).with(251, 0.02, line(30.0));
    let order: Vec<usize> = (0..501).map(|at| at * 100 % 501).collect();
    let shuffled: Vec<f32> = order.iter().flat_map(|&item| scene.points[item]).collect();
    for paper in [None, Some(Branching::PUBLISHED)] {
        let labels =
            |values| cluster(values, 2, &Params { paper, ..Params::default() }).unwrap().labels;
        let before = labels(scene.values());
        assert_eq!(labels(&shuffled), Vec::from_iter(order.iter().map(|&item| before[item])));
    }
}

#[test]
fn a_table_may_lie_far_from_the_origin_or_be_in_any_unit() {
    let scene = Scene::new(12).with(300, 0.005, line(0.0)).with(300, 0.005, line(60.0));
    for (unit, origin) in [(1.0, 5e6), (1e-200, 0.0), (1e200, 0.0)] {
        let table: Vec<f64> =
            scene.values().iter().map(|&value| origin + unit * f64::from(value)).collect();
        assert!(
            scene.accuracy(&cluster_table(&table, 2, &Params::default()).unwrap().labels) > 0.97
        );
    }
}

#[test]
fn a_new_item_gets_a_cluster_or_none() {
    let scene =
        Scene::new(13).with(200, 0.02, ring(0.0, 0.0, 1.0)).with(200, 0.02, ring(0.0, 0.0, 2.0));
    let chebyshev = |a: [f32; 2], b: [f32; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs());
    let between = |a: usize, b: usize| chebyshev(scene.points[a], scene.points[b]);
    let found = objdisc_manifold::cluster_by(
        400,
        between,
        &Params { clusters: Some(2), ..Params::default() },
    )
    .unwrap();
    let assign = |new| found.assign(|item| chebyshev(scene.points[item], new), between);
    let nearest =
        |new| (0..400).min_by_key(|&item| chebyshev(scene.points[item], new).to_bits()).unwrap();
    for new in [[0.0, 1.0], [2.0, 0.0]] {
        assert_eq!(assign(new), Some(found.labels[nearest(new)]));
    }
    assert_eq!(assign([0.0, 0.0]), None);
    assert_eq!(found.assign(|_| f32::NAN, between), None);
}
