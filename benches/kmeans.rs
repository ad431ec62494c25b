//! k-means at the size of a spin-image vocabulary.

use criterion::{Criterion, Throughput};
use objdisc::kmeans::{Centers, Params, fit};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const WIDTH: usize = 60;
const CLUSTERS: usize = 300;

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("kmeans");
    for items in [2_000, 20_000] {
        let values: Vec<f32> =
            ChaCha8Rng::seed_from_u64(0).random_iter().take(items * WIDTH).collect();
        let centers = Centers::new(values[..CLUSTERS * WIDTH].to_vec(), WIDTH).unwrap();
        let params = Params { clusters: CLUSTERS, restarts: 1, max_iterations: 5, seed: 0 };
        group.throughput(Throughput::Elements(items as u64));
        group.bench_function(format!("assign/{items}"), |bench| {
            bench.iter(|| centers.assign(&values).unwrap())
        });
        group.bench_function(format!("fit/{items}"), |bench| {
            bench.iter(|| fit(&values, WIDTH, &params).unwrap())
        });
    }
}
