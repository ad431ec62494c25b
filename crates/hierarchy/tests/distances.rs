//! The vectorised distances against their definitions.

use approx::assert_relative_eq;
use objdisc_hierarchy::{
    Linkage, Metric, Params, chi_squared, cluster, cluster_by, intersection, kl_divergence, l1,
    squared_l2,
};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Distance = fn(&[f32], &[f32]) -> f32;
type Term = fn(f64, f64) -> f64;

const DEFINITIONS: [(Distance, Term); 5] = [
    (l1, |a, b| (a - b).abs()),
    (squared_l2, |a, b| (a - b).powi(2)),
    (intersection, f64::min),
    (chi_squared, |a, b| if a + b > 0.0 { (a - b).powi(2) / (a + b) / 2.0 } else { 0.0 }),
    (kl_divergence, |p, q| (p + 1e-6) * ((p + 1e-6) / (q + 1e-6)).ln()),
];

/// Sums to 1, with about a third of its bins empty.
fn histogram(bins: usize, rng: &mut ChaCha8Rng) -> Vec<f32> {
    let counts: Vec<f32> = (0..bins)
        .map(|bin| rng.random_range(if bin == 0 { 0.1 } else { -0.5f32 }..1.0).max(0.0))
        .collect();
    let mass: f32 = counts.iter().sum();
    counts.iter().map(|count| count / mass).collect()
}

#[test]
fn distances_match_their_definitions_at_every_length() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for bins in (0..100).chain([1192]) {
        let (a, b) = (histogram(bins, &mut rng), histogram(bins, &mut rng));
        for (distance, term) in DEFINITIONS {
            let expected: f64 = a.iter().zip(&b).map(|(&a, &b)| term(a.into(), b.into())).sum();
            assert_relative_eq!(
                f64::from(distance(&a, &b)),
                expected,
                epsilon = 2e-7,
                max_relative = 1e-5
            );
        }
    }
}

#[test]
fn nan_and_unequal_lengths_give_nan() {
    for (distance, _) in DEFINITIONS {
        assert!(distance(&[0.5; 3], &[0.5; 4]).is_nan());
        for bins in [1, 20] {
            let (good, mut bad) = (vec![0.5; bins], vec![0.5; bins]);
            bad[0] = f32::NAN;
            assert!(distance(&good, &bad).is_nan() && distance(&bad, &good).is_nan());
        }
    }
}

#[test]
fn each_metric_clusters_as_its_distance_function_does() {
    let metrics: [(Metric, f32, Distance); 5] = [
        (Metric::Intersection, 7.0, |a, b| 1.0 - intersection(a, b)),
        (Metric::ChiSquared, 7.0, chi_squared),
        (Metric::Kl, 7.0, |p, q| (kl_divergence(p, q) + kl_divergence(q, p)) / 2.0),
        (Metric::L1, 1.0, l1),
        (Metric::L2, 1.0, |a, b| squared_l2(a, b).sqrt()),
    ];
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (metric, mass, distance) in metrics {
        for items in [2, 3, 16, 17, 33, 70] {
            let rows: Vec<_> = (0..items).map(|_| histogram(21, &mut rng)).collect();
            let values: Vec<f32> = rows.iter().flatten().map(|value| value * mass).collect();
            let tree = cluster(&values, 21, &Params { metric, linkage: Linkage::Average }).unwrap();
            let expected =
                cluster_by(items, Linkage::Average, |i, j| distance(&rows[i], &rows[j])).unwrap();
            assert_eq!(tree.leaf_order(), expected.leaf_order());
            for (merge, expected) in tree.merges().iter().zip(expected.merges()) {
                assert_relative_eq!(merge.height, expected.height, max_relative = 1e-4);
            }
        }
    }
}
