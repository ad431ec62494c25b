//! Rows of many dimensions: joining by links and by likeness, and whitening.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::ops::ControlFlow;

use objdisc_manifold::{
    Distance, Error, Params, Progress, Whitening, cluster, cluster_by, cluster_instances,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

const WIDTH: usize = 16;
const UNWATCHED: Progress = &|_| ControlFlow::Continue(());

/// Noisy rows that begin as `start(group, angle)` says, with the group of each.
fn groups(
    sizes: &[usize],
    noise: f32,
    start: impl Fn(usize, f32) -> Vec<f32>,
) -> (Vec<f32>, Vec<usize>) {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let (mut values, mut truth) = (Vec::new(), Vec::new());
    for (group, &size) in sizes.iter().enumerate() {
        for step in 0..size {
            let mut row = start(group, TAU * step as f32 / size as f32);
            row.resize(WIDTH, 0.0);
            values
                .extend(row.iter().map(|at| at + noise * random.sample::<f32, _>(StandardNormal)));
            truth.push(group);
        }
    }
    (values, truth)
}

fn into(clusters: usize) -> Params {
    Params { clusters: Some(clusters), ..Params::default() }
}

fn same_partition(a: &[usize], b: &[usize]) -> bool {
    let first = |labels: &[usize], at: usize| labels.iter().position(|&label| label == labels[at]);
    a.len() == b.len() && (0..a.len()).all(|at| first(a, at) == first(b, at))
}

#[test]
fn blobs_of_very_different_sizes_are_counted() {
    for sizes in [&[800, 100, 20, 12][..], &[5, 5, 5], &[300]] {
        let (values, truth) = groups(sizes, 1.0, |group, _| vec![30.0 * group as f32]);
        assert!(
            same_partition(&cluster(&values, WIDTH, &Params::default()).unwrap().labels, &truth),
            "{sizes:?}"
        );
    }
}

#[test]
fn long_rings_stay_whole_though_any_cut_of_them_is_cheap() {
    let ring = |group: usize, angle: f32| {
        [angle.cos(), angle.sin()].map(|at| at * (1 + group) as f32).to_vec()
    };
    let (values, truth) = groups(&[700, 700, 700], 0.01, ring);
    for params in [Params::default(), into(3)] {
        assert!(same_partition(&cluster(&values, WIDTH, &params).unwrap().labels, &truth));
    }
}

#[track_caller]
fn assert_counted((values, truth): (Vec<f32>, Vec<usize>), least_accuracy: f64) {
    let found = cluster(&values, WIDTH, &Params::default()).unwrap();
    assert_eq!(found.clusters, truth[truth.len() - 1] + 1);
    let labels: Vec<_> = found.labels.into_iter().map(Some).collect();
    assert!(objdisc_eval::agreement(&truth, &labels).unwrap().accuracy >= least_accuracy);
}

#[test]
fn blobs_are_counted_at_any_size_whether_they_touch_or_not() {
    for size in [100, 1000, 3000] {
        assert_counted(groups(&[size], 1.0, |_, _| Vec::new()), 1.0);
        for (step, least_accuracy) in [(100.0, 1.0), (6.0, 0.97)] {
            let start = |group: usize, _| vec![step * group as f32];
            assert_counted(groups(&[size; 3], 1.0, start), least_accuracy);
        }
    }
}

#[test]
fn unevenly_sampled_loops_and_sheets_are_counted_at_any_size() {
    let random = RefCell::new(ChaCha8Rng::seed_from_u64(2));
    let draw = || random.borrow_mut().random::<f32>();
    for size in [200, 1000, 3000] {
        let ring = |group: usize, _| {
            let (sine, cosine) = (TAU * draw()).sin_cos();
            vec![cosine + 5.0 * group as f32, sine]
        };
        assert_counted(groups(&[size; 3], 1e-3, ring), 1.0);
        assert_counted(
            groups(&[size; 2], 1e-3, |group, _| vec![draw(), draw(), group as f32]),
            1.0,
        );
    }
}

#[test]
fn small_blobs_that_touch_are_parted_while_a_long_ring_stays_whole() {
    let start = |group: usize, angle: f32| match group {
        0 => vec![2000.0 * angle.cos(), 2000.0 * angle.sin()],
        _ => vec![6.0 * group as f32],
    };
    assert_counted(groups(&[3000, 100, 100], 1.0, start), 0.99);
}

#[test]
fn lines_that_cross_are_separated_when_they_are_turned_into_many_columns() {
    let (values, truth) =
        groups(&[300, 300], 0.01, |group, along| vec![along - 3.0, (along - 3.0) * group as f32]);
    let turned = |row: &[f32]| {
        let wave = |column: usize| (TAU * column as f32 / WIDTH as f32).sin_cos();
        (0..WIDTH).map(wave).map(|(x, y)| 7.0 + x * row[0] + y * row[1]).collect::<Vec<_>>()
    };
    assert_counted((values.chunks(WIDTH).flat_map(turned).collect(), truth), 0.97);
}

#[test]
fn pieces_of_the_graph_join_with_the_nearest_only_when_fewer_are_asked_for() {
    let (values, truth) = groups(&[50; 4], 1.0, |group, _| vec![[0.0, 30.0, 300.0, 330.0][group]]);
    let row = |item: usize| &values[item * WIDTH..][..WIDTH];
    let found =
        cluster_by(200, |a, b| objdisc_hierarchy::l1(row(a), row(b)), &Params::default()).unwrap();
    assert!(same_partition(&found.labels, &truth));
    let pairs: Vec<_> = truth.iter().map(|group| group / 2).collect();
    assert!(same_partition(&found.cut(2).unwrap(), &pairs));
}

#[test]
fn every_number_of_clusters_is_met_even_among_ties() {
    let (values, _) = groups(&[7, 6], 1.0, |group, _| vec![9.0 * group as f32]);
    for clusters in 1..=13 {
        let found = [
            cluster(&values, WIDTH, &into(clusters)),
            cluster_instances(&values, WIDTH, 8, &into(clusters), UNWATCHED),
            cluster_by(13, |_, _| 0.0, &into(clusters)),
            cluster_by(13, |_, _| f32::MAX, &into(clusters)),
        ];
        for found in found {
            assert_eq!(found.unwrap().labels.iter().max(), Some(&(clusters - 1)));
        }
    }
}

#[test]
fn instances_are_told_by_steady_values_and_kinds_by_whole_rows() {
    // Instance i is nearest to i + 1 by its steady values, but of the kind of i + 2.
    let pose = |instance: usize, angle: f32| {
        let mut row = vec![0.0; WIDTH];
        row[0] = instance as f32;
        (row[14], row[15]) = (
            (3 + 5 * (instance % 2)) as f32 * angle.cos(),
            3.0 * angle.sin() + (instance % 2 * 9) as f32,
        );
        row
    };
    let (values, truth) = groups(&[60; 6], 0.02, pose);
    let found = cluster_instances(&values, WIDTH, 14, &Params::default(), UNWATCHED).unwrap();
    assert!(same_partition(&found.labels, &truth));
    let kinds: Vec<_> = truth.iter().map(|instance| instance % 2).collect();
    assert!(same_partition(&found.cut(2).unwrap(), &kinds));
}

#[test]
fn whitening_shrinks_the_directions_of_pose() {
    let (values, truth) = groups(&[100, 100], 0.01, |group, angle| {
        vec![5.0 * angle.cos(), 5.0 * angle.sin(), 2.0 * group as f32]
    });
    // Half a turn of one ring, against the step to the other.
    let ratio = |values: &[f32]| {
        let from_first = |item: usize| {
            objdisc_hierarchy::squared_l2(&values[..WIDTH], &values[item * WIDTH..][..WIDTH])
        };
        (from_first(50) / from_first(100)).sqrt()
    };
    assert!(ratio(&values) > 4.9);
    let learnt = [
        Whitening::along_manifolds(&values, WIDTH, 0, UNWATCHED),
        Whitening::within_clusters(&values, WIDTH, &truth),
    ];
    for whitening in learnt.map(Result::unwrap) {
        let whitened = whitening.apply(&values).unwrap();
        assert!(ratio(&whitened) < 1.0, "{}", ratio(&whitened));
        assert_eq!(
            whitening.apply(&values[37 * WIDTH..][..WIDTH]).unwrap(),
            whitened[37 * WIDTH..][..WIDTH]
        );
    }
}

#[test]
fn degenerate_rows_are_clustered_and_bad_settings_refused() {
    let run =
        |values: &[f32], steady, params| cluster_instances(values, 4, steady, &params, UNWATCHED);
    assert_eq!(run(&[], 2, Params::default()).unwrap().clusters, 0);
    assert_eq!(run(&[1.0; 400], 2, Params::default()).unwrap().labels, [0; 100]);
    let mut values: Vec<f32> =
        (0..400).map(|at| if at % 4 == 3 { at as f32 } else { 1.0 }).collect();
    assert_eq!(run(&values, 2, into(3)).unwrap().clusters, 3);
    values[0] = 1e30;
    assert_eq!(run(&values, 2, into(3)).unwrap().clusters, 3);

    assert!(run(&values, 0, into(3)).is_err() && run(&values, 5, into(3)).is_err());
    assert_eq!(
        run(&values, 2, Params { distance: Distance::Cemd, ..into(3) }),
        Err(Error::WhitenedCemd)
    );
    assert!(Whitening::within_clusters(&values, 4, &[0; 99]).is_err());
    assert!(Whitening::within_clusters(&values, 4, &[usize::MAX; 100]).is_err());
    assert!(Whitening::within_clusters(&[0.0; 4096], 4096, &[0]).is_err());
}
