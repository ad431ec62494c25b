use std::ops::ControlFlow;

use objdisc_manifold::{Branching, Distance, Error, Params, cluster, cluster_with_progress};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::scene::{Scene, ring};

fn with(clusters: usize) -> Params {
    Params { clusters: Some(clusters), ..Params::default() }
}

fn rings() -> Scene<2> {
    Scene::new(0).with(300, 0.02, ring(0.0, 0.0, 1.0)).with(300, 0.02, ring(0.0, 0.0, 2.0))
}

#[test]
fn nothing_and_one_item_are_clustered() {
    for paper in [None, Some(Branching::PUBLISHED)] {
        let params = Params { paper, ..Params::default() };
        assert_eq!(cluster(&[], 3, &params).unwrap().clusters, 0);
        assert_eq!(cluster(&[1.0, 2.0], 2, &params).unwrap().labels, [0]);
    }
}

#[test]
fn a_million_copies_of_one_point_are_one_cluster() {
    let values = vec![1.5; 3_000_000];
    assert_eq!(cluster(&values, 3, &Params::default()).unwrap().clusters, 1);
    assert_eq!(cluster(&values, 3, &with(2)), Err(Error::TooFewItems { clusters: 2, distinct: 1 }));
}

#[test]
fn repeats_and_constant_columns_change_nothing() {
    let scene = rings();
    let padded: Vec<f32> = scene.points.iter().flat_map(|&[x, y]| [7.0, x, y]).collect();
    assert_eq!(
        cluster(&padded.repeat(20), 3, &with(2)).unwrap().labels,
        scene.cluster(Some(2)).labels.repeat(20)
    );
}

#[test]
fn the_tree_gives_the_labels_back_even_if_repeats_make_a_small_cluster_the_commonest() {
    let scene = rings().with(100, 0.02, ring(0.0, 0.0, 0.2));
    for (repeats, label) in [(0, 2), (9, 0)] {
        let values = [scene.values(), &scene.values()[1200..].repeat(repeats)].concat();
        let found = cluster(&values, 2, &with(3)).unwrap();
        assert_eq!(found.cut(3).unwrap(), found.labels);
        assert_eq!(found.labels[600], label);
    }
}

#[test]
fn a_few_rows_that_are_each_repeated_many_times_are_a_cluster_each() {
    let rows = [0.0, 0.0, 1.0, 0.0, 5.0, 5.0];
    let count = |copies| cluster(&rows.repeat(copies), 2, &Params::default()).unwrap().clusters;
    assert_eq!([count(2), count(100)], [1, 3]);
}

#[test]
fn a_line_and_a_perfect_plane_are_one_cluster() {
    let line: Vec<f32> =
        (0..2000).flat_map(|at| [1.0, 2.0, 3.0].map(|step| step * at as f32)).collect();
    let plane: Vec<f32> =
        (0..2500).flat_map(|at| [at % 50, at / 50, at % 50].map(|at| at as f32)).collect();
    for values in [line, plane] {
        assert_eq!(cluster(&values, 3, &Params::default()).unwrap().clusters, 1);
    }
}

#[test]
fn one_point_very_far_away_does_not_disturb_the_rest() {
    let scene = rings();
    for far in [1e3, 1e30] {
        let values = [scene.values(), &[far, -far]].concat();
        for params in [with(2), Params::default()] {
            assert_eq!(
                scene.accuracy(&cluster(&values, 2, &params).unwrap().labels[..600]),
                1.0,
                "{far} {params:?}"
            );
        }
        assert!(
            cluster(&values, 2, &Params { paper: Some(Branching::PUBLISHED), ..Params::default() })
                .is_ok()
        );
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let message =
        |values: &[f32], width, params| cluster(values, width, &params).unwrap_err().to_string();
    let paper = |branching| Params { paper: Some(branching), ..Params::default() };
    let cemd = Params { distance: Distance::Cemd, ..Params::default() };
    assert!(
        message(&[0.0, 1.0, 2.0, f32::NAN], 2, with(1)).starts_with("item 1 has NaN in column 1")
    );
    assert!(message(&[0.0; 3], 2, with(1)).starts_with("3 values do not make rows of width 2"));
    assert!(message(&[], 0, with(1)).contains("width 0"));
    assert!(message(&[0.0], 1, with(0)).starts_with("clusters is 0"));
    assert!(message(&[0.0], 1, paper(Branching::Static { k: 0 })).starts_with("k is 0"));
    assert!(
        message(&[0.0], 1, paper(Branching::Dynamic { k_min: 3, k_max: 2 }))
            .starts_with("k_min is 3")
    );
    assert!(
        message(&[0.0], 1, Params { clusters: Some(1), ..paper(Branching::PUBLISHED) })
            .contains("published")
    );
    assert!(
        message(&[1.0, 2.0, 3.0, 1.0, 0.0, 0.0], 2, cemd)
            .starts_with("item 2 (counted from 0) is all zero")
    );
}

#[test]
fn a_job_can_be_cancelled_midway() {
    let stop =
        |share: f32| if share > 0.3 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    assert_eq!(
        cluster_with_progress(rings().values(), 2, &Params::default(), &stop),
        Err(Error::Cancelled)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_finite_table_gives_the_clusters_asked_for(
        cells in prop::collection::vec((-6..6, prop::sample::select(vec![1.0_f32, 1.0, 1.0, 0.37, 1e-30, 1e-5, 1e6, 1e37])), 600),
        width in 1..6_usize,
        wild in any::<bool>(),
        clusters in 1..9_usize,
    ) {
        let values: Vec<f32> = cells.iter().map(|&(step, unit)| step as f32 * if wild { unit } else { 1.0 }).collect();
        let found = cluster(&values, width, &with(clusters)).unwrap();
        prop_assert!((0..clusters).all(|label| found.labels.contains(&label)));
        prop_assert!(found.labels.iter().all(|&label| label < clusters));
        prop_assert!(found.candidates.iter().all(|candidate| !candidate.score.is_nan()));
    }
}
