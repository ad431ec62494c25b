//! k-means against brute force, on ordinary and on degenerate input.

use std::ops::ControlFlow;

use approx::assert_relative_eq;
use objdisc_kmeans::{Centers, Error, Params, fit, fit_with_progress};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn uniform(count: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    (0..count).map(|_| rng.random()).collect()
}

fn params(clusters: usize) -> Params {
    Params { clusters, ..Params::default() }
}

/// Every centre with its squared distance from a row, nearest first.
fn ranked(centers: &Centers, row: &[f32]) -> Vec<(usize, f64)> {
    let distance = |center: &[f32]| {
        center.iter().zip(row).map(|(&c, &x)| (f64::from(c) - f64::from(x)).powi(2)).sum()
    };
    let mut all: Vec<(usize, f64)> =
        centers.values().chunks(centers.width()).map(distance).enumerate().collect();
    all.sort_by(|a, b| a.1.total_cmp(&b.1));
    all
}

#[test]
fn nearest_centers_are_those_of_brute_force() {
    let shapes: [fn(usize, f32) -> f32; 6] = [
        |_, value| value,
        |_, value| (value * 3.0).floor(),
        |_, value| value * 100.0 + 5e6,
        |row, value| value + (row % 2) as f32 * 1e4,
        |row, value| if row % 7 == 0 { value * 1e30 } else { value },
        |_, value| value * 1e-25,
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for shape in shapes.iter().cycle().take(120) {
        let (width, clusters, items) =
            (rng.random_range(1..70), rng.random_range(3..40), rng.random_range(0..300));
        let mut rows = |count: usize| -> Vec<f32> {
            (0..count * width).map(|place| shape(place / width, rng.random())).collect()
        };
        let (centers, items) = (Centers::new(rows(clusters), width).unwrap(), rows(items));
        let expected: Vec<_> = items.chunks(width).map(|row| ranked(&centers, row)[0].0).collect();
        assert_eq!(centers.assign(&items), Ok(expected));
    }
}

#[test]
fn a_fit_is_a_fixed_point_of_lloyds_iteration() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for _ in 0..30 {
        let (width, clusters) = (rng.random_range(1..20), rng.random_range(1..30));
        let values = uniform(rng.random_range(clusters..400) * width, &mut rng);
        let found = fit(&values, width, &params(clusters)).unwrap();
        let (labels, distances): (Vec<_>, Vec<_>) =
            values.chunks(width).map(|row| ranked(&found.centers, row)[0]).unzip();
        assert_eq!((found.centers.clusters(), &found.labels), (clusters, &labels));
        assert_relative_eq!(found.inertia, distances.iter().sum::<f64>(), max_relative = 1e-9);
        for (place, &value) in found.centers.values().iter().enumerate() {
            let members =
                values.chunks(width).zip(&labels).filter(|(_, label)| **label == place / width);
            let column: Vec<f32> = members.map(|(row, _)| row[place % width]).collect();
            assert_relative_eq!(
                value,
                column.iter().sum::<f32>() / column.len() as f32,
                max_relative = 1e-4
            );
        }
    }
}

#[test]
fn separate_blobs_are_found_wherever_they_lie() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    for offset in [0.0, 4e6] {
        let point = |item: usize| {
            [item % 5, item / 5 % 5].map(|cell| offset + cell as f32 * 20.0 + rng.random::<f32>())
        };
        let values: Vec<f32> = (0..1000).flat_map(point).collect();
        let labels = fit(&values, 2, &params(25)).unwrap().labels;
        assert!(
            (0..1000)
                .all(|item| (0..25)
                    .all(|blob| (labels[item] == labels[blob]) == (item % 25 == blob)))
        );
    }
}

#[test]
fn restarts_lower_the_inertia() {
    let values = uniform(2000, &mut ChaCha8Rng::seed_from_u64(5));
    let inertia = |restarts| fit(&values, 4, &Params { restarts, ..params(20) }).unwrap().inertia;
    assert!(inertia(30) < inertia(1));
}

#[test]
fn threads_do_not_change_the_result() {
    let values = uniform(20_000 * 8, &mut ChaCha8Rng::seed_from_u64(6));
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| fit(&values, 8, &Params { max_iterations: 10, ..params(30) }).unwrap())
    };
    assert!(on(1) == on(2) && on(1) == on(8));
}

#[test]
fn copies_of_few_items_give_only_as_many_centers() {
    let found = fit(&[1.5, -2.0].repeat(1_000_000), 2, &params(300)).unwrap();
    assert_eq!((found.centers.values(), found.inertia), (&[1.5, -2.0][..], 0.0));
    assert_eq!(fit(&[1.0, 2.0, 3.0].repeat(50), 1, &params(10)).unwrap().centers.clusters(), 3);
}

#[test]
fn a_far_outlier_gets_its_own_center_and_spoils_no_other() {
    let labels = fit(&[0.0, 0.1, 1e30, 5.0, 5.1], 1, &params(3)).unwrap().labels;
    assert!(labels[0] == labels[1] && labels[3] == labels[4]);
    assert!(labels[0] != labels[2] && labels[2] != labels[3] && labels[0] != labels[3]);
    assert_eq!(fit(&[f32::MIN, f32::MAX, f32::MAX], 1, &params(2)).unwrap().inertia, 0.0);
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(fit(&[], 2, &params(1)), Err(Error::Clusters { clusters: 1, items: 0 }));
    assert_eq!(fit(&[1.0], 1, &params(0)), Err(Error::Clusters { clusters: 0, items: 1 }));
    assert_eq!(fit(&[1.0], 0, &params(1)), Err(Error::Shape { values: 1, width: 0 }));
    assert_eq!(fit(&[1.0], 1, &Params { restarts: 0, ..params(1) }), Err(Error::Restarts(0)));
    assert!(matches!(
        fit(&[1.0, 2.0, 3.0, f32::NAN], 2, &params(1)),
        Err(Error::NotFinite { item: 1, column: 1, .. })
    ));
    assert_eq!(
        fit_with_progress(&[1.0], 1, &params(1), &|_| ControlFlow::Break(())),
        Err(Error::Cancelled)
    );

    let centers = Centers::new(vec![0.0, 1.0], 2).unwrap();
    assert_eq!(centers.assign(&[1.0]), Err(Error::Shape { values: 1, width: 2 }));
    assert_eq!(Centers::new(vec![], 2), Err(Error::NoCenters));
}

#[test]
fn saved_centers_come_back_and_damaged_ones_are_noticed() {
    let load = |text: &str| serde_json::from_str::<Centers>(text).unwrap();
    let saved = serde_json::to_string(&Centers::new(vec![0.0, 5.0], 1).unwrap()).unwrap();
    assert_eq!(load(&saved).assign(&[4.0, 1.0]), Ok(vec![1, 0]));
    assert_eq!(
        load(r#"{"values": [1.0], "width": 0}"#).validate(),
        Err(Error::Shape { values: 1, width: 0 })
    );
}
