//! Neighbour graphs and manifold clustering, at the usual size and at ten times it.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use objdisc::manifold::{Branching, Distance, Params, cluster, neighbor_graph};
use objdisc_benches::manifolds::{loops, surfaces};

const BINS: usize = 1000;

fn manifold(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("manifold");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_secs(1));
    for count in [1_000, 10_000, 100_000, 1_000_000] {
        group.bench_function(format!("points/{count}"), |bencher| {
            let values = surfaces(count);
            bencher.iter(|| cluster(&values, 3, &Params::default()).unwrap());
        });
    }
    let under_l1 = Params { distance: Distance::L1, ..Params::default() };
    for count in [5_000, 50_000] {
        group.bench_function(format!("signatures/{count}"), |bencher| {
            let values = loops(count, BINS);
            bencher.iter(|| cluster(&values, BINS, &under_l1).unwrap());
        });
    }
    let values = loops(2_000, BINS);
    group.bench_function("exact graph/2000", |bencher| {
        bencher.iter(|| neighbor_graph(&values, BINS, Distance::L1, 20, 0).unwrap());
    });
    group.bench_function("published growing/2000", |bencher| {
        let params = Params { paper: Some(Branching::PUBLISHED), ..under_l1 };
        bencher.iter(|| cluster(&values, BINS, &params).unwrap());
    });
}

criterion_group!(benches, manifold);
criterion_main!(benches);
