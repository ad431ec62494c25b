use approx::assert_abs_diff_eq;
use objdisc_manifold::{Branching, Params, Patch, cluster, manifold_growing};

use crate::scene::{Scene, line, ring};

fn clusters(values: &[f32], branching: Branching) -> usize {
    cluster(values, 1, &Params { paper: Some(branching), ..Params::default() }).unwrap().clusters
}

#[test]
fn only_dynamic_branching_jumps_a_gap() {
    let values: Vec<f32> = (0..30).chain(38..68).map(|at| at as f32).collect();
    assert!(clusters(&values, Branching::Static { k: 4 }) >= 2);
    assert_eq!(clusters(&values, Branching::Dynamic { k_min: 2, k_max: 21 }), 1);
}

#[test]
fn a_patch_finds_its_dimension_in_few_columns_or_many() {
    let curve = Scene::new(0).with(50, 0.001, |t, _| [t, 2.0 * t, -t]);
    let sheet =
        Scene::new(0).with(20, 0.001, |t, u| std::array::from_fn::<_, 40, _>(|at| [t, u][at % 2]));
    assert_eq!(Patch::fit(curve.values(), 3).unwrap().dimension(), 1);
    assert_eq!(Patch::fit(sheet.values(), 40).unwrap().dimension(), 2);
    assert_eq!(Patch::fit(&[1.0; 12], 3).unwrap().dimension(), 0);
    assert!(Patch::fit(&[], 3).is_err());
}

#[test]
fn continuity_follows_the_formulas() {
    // The patch is twice as wide along x as along y, so a step along y counts double.
    let patch = Patch::fit(
        [[2.0, 0.0, 0.0], [-2.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0]].as_flattened(),
        3,
    )
    .unwrap();
    let continuity = patch.continuity(&[1.0, -2.0, 3.0]).unwrap();
    assert_abs_diff_eq!(continuity.scaled_projected_distance, 5.0, epsilon = 1e-5);
    assert_abs_diff_eq!(continuity.embedding_error, 3.0, epsilon = 1e-5);
    assert_abs_diff_eq!(continuity.score(0.25), 3.5, epsilon = 1e-5);
    assert_eq!(patch.continuity(&[1.0]), None);
}

fn grown<const D: usize>(scene: &Scene<D>, branching: Branching) -> Vec<usize> {
    let params = Params { paper: Some(branching), ..Params::default() };
    manifold_growing(scene.values(), D, &params).unwrap().labels
}

/// The share of the points that have the commonest true part of their cluster.
fn purity<const D: usize>(scene: &Scene<D>, labels: &[usize]) -> f64 {
    let found: Vec<_> = labels.iter().copied().map(Some).collect();
    objdisc_eval::agreement(&scene.truth, &found).unwrap().purity
}

/// The growing as the slides describe it, with every distance measured and every list sorted.
fn naive(points: &[[f32; 2]], wanted: usize, looked_at: usize) -> Vec<usize> {
    let distance =
        |a: usize, b: usize| (points[a][0] - points[b][0]).hypot(points[a][1] - points[b][1]);
    let nearest = |item: usize| {
        let mut others: Vec<usize> = (0..points.len()).filter(|&other| other != item).collect();
        others.sort_by(|&a, &b| distance(item, a).total_cmp(&distance(item, b)));
        others[..looked_at.max(8)].to_vec()
    };
    let spread =
        |item: usize| nearest(item).iter().map(|&other| distance(item, other)).sum::<f32>();
    let mut labels = vec![None; points.len()];
    for cluster in 0.. {
        let free = (0..points.len()).filter(|&item| labels[item].is_none());
        let Some(start) = free.min_by_key(|&item| spread(item).to_bits()) else { break };
        labels[start] = Some(cluster);
        let mut queue = vec![start];
        while !queue.is_empty() {
            let item = queue.remove(0);
            let mut ranked = nearest(item);
            let members: Vec<f32> =
                ranked[..8].iter().chain([&item]).flat_map(|&at| points[at]).collect();
            let patch = Patch::fit(&members, 2).unwrap();
            ranked.sort_by_key(|&at| patch.continuity(&points[at]).unwrap().score(0.5).to_bits());
            ranked.truncate(looked_at);
            ranked.retain(|&at| labels[at].is_none());
            for &next in ranked.iter().take(wanted) {
                labels[next] = Some(cluster);
                queue.push(next);
            }
        }
    }
    labels.into_iter().flatten().collect()
}

#[test]
fn growing_matches_a_naive_twin() {
    for seed in 0..3 {
        let scene = Scene::new(seed).with(50, 0.02, ring(0.0, 0.0, 0.7)).with(40, 0.02, line(30.0));
        assert_eq!(grown(&scene, Branching::Static { k: 3 }), naive(&scene.points, 3, 3));
        assert_eq!(grown(&scene, Branching::PUBLISHED), naive(&scene.points, 1, 21));
        let dynamic = Branching::Dynamic { k_min: 2, k_max: 10 };
        assert_eq!(grown(&scene, dynamic), naive(&scene.points, 2, 10));
    }
}

#[test]
fn rings_that_lie_apart_grow_whole_and_never_mix() {
    let scene =
        Scene::new(3).with(150, 0.005, ring(0.0, 0.0, 1.0)).with(300, 0.005, ring(0.0, 0.0, 2.5));
    assert_eq!(purity(&scene, &grown(&scene, Branching::PUBLISHED)), 1.0);
    let wide = grown(&scene, Branching::Static { k: 21 });
    assert_eq!(scene.accuracy(&wide), 1.0);
}

#[test]
fn the_continuity_score_prefers_the_own_line_to_a_point_beside_it() {
    let mut points: Vec<[f32; 2]> = (0..9).map(|at| [at as f32, 0.0]).collect();
    let patch = Patch::fit(points.as_flattened(), 2).unwrap();
    points.extend([[9.0, 0.0], [8.0, 3.0]]);
    let [along, beside] = [9, 10].map(|at| patch.continuity(&points[at]).unwrap());
    assert!(along.score(0.5) < beside.score(0.5) && along.score(1.0) > beside.score(1.0));
}
