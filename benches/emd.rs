//! Exact and greedy EMD under the correlation ground cost, between histograms about half full.

use criterion::Criterion;
use objdisc::manifold::Cemd;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Waves of random length and phase, whose troughs are empty, so that nearby bins are correlated.
fn waves(items: usize, bins: usize) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut values = Vec::new();
    for _ in 0..items {
        let (step, phase) =
            (rng.random_range(0.1..0.5), rng.random_range(0.0..std::f32::consts::TAU));
        values.extend(
            (0..bins).map(|bin| (bin as f32 * step + phase).sin().max(0.0) * rng.random::<f32>()),
        );
    }
    values
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("emd");
    for bins in [70, 700] {
        let values = waves(1_000, bins);
        let cemd = Cemd::fit(&values, bins).unwrap();
        // Taking turns keeps the branch predictor from learning one pair.
        let mut pairs = values.chunks(2 * bins).map(|pair| pair.split_at(bins)).cycle();
        group.bench_function(format!("fit/{bins}"), |bench| {
            bench.iter(|| Cemd::fit(&values, bins).unwrap())
        });
        group.bench_function(format!("exact/{bins}"), |bench| {
            bench.iter(|| pairs.next().map(|(a, b)| cemd.exact(a, b).unwrap()))
        });
        group.bench_function(format!("greedy/{bins}"), |bench| {
            bench.iter(|| pairs.next().map(|(a, b)| cemd.greedy(a, b).unwrap()))
        });
    }
}
