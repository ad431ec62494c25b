//! Distances between histograms, and their linkage.

use std::hint::black_box;

use criterion::Criterion;
use objdisc::hierarchy::{Metric, Params, cluster, kl_divergence, l1};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const BINS: usize = 300;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("hierarchy");
    let values: Vec<f32> = ChaCha8Rng::seed_from_u64(0).random_iter().take(2_000 * BINS).collect();
    let (a, b) = values[..2 * BINS].split_at(BINS);
    group.bench_function("l1", |bench| bench.iter(|| l1(black_box(a), b)));
    group.bench_function("kl_divergence", |bench| bench.iter(|| kl_divergence(black_box(a), b)));
    for metric in [Metric::Intersection, Metric::ChiSquared, Metric::Kl] {
        let params = Params { metric, ..Params::default() };
        group.bench_function(format!("cluster/{metric:?}"), |bench| {
            bench.iter(|| cluster(&values, BINS, &params).unwrap())
        });
    }
}
