//! Made-up point sets whose parts are known.

use std::f32::consts::TAU;

use objdisc_manifold::{Clustering, Params, cluster};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

pub struct Scene<const D: usize> {
    pub points: Vec<[f32; D]>,
    pub truth: Vec<usize>,
    rng: ChaCha8Rng,
}

impl<const D: usize> Scene<D> {
    pub fn new(seed: u64) -> Self {
        Self { points: Vec::new(), truth: Vec::new(), rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub fn parts(&self) -> usize {
        self.truth.last().map_or(0, |last| last + 1)
    }

    /// Adds a part: `shape` of two numbers drawn from -1 to 1, with Gaussian noise.
    pub fn with(mut self, count: usize, noise: f32, shape: impl Fn(f32, f32) -> [f32; D]) -> Self {
        self.truth.extend(std::iter::repeat_n(self.parts(), count));
        for _ in 0..count {
            let point = shape(self.rng.random_range(-1.0..1.0), self.rng.random_range(-1.0..1.0));
            self.points
                .push(point.map(|at| at + noise * self.rng.sample::<f32, _>(StandardNormal)));
        }
        self
    }

    pub fn values(&self) -> &[f32] {
        self.points.as_flattened()
    }

    pub fn cluster(&self, clusters: Option<usize>) -> Clustering {
        cluster(self.values(), D, &Params { clusters, ..Params::default() }).unwrap()
    }

    pub fn accuracy(&self, labels: &[usize]) -> f64 {
        let found: Vec<_> = labels.iter().copied().map(Some).collect();
        objdisc_eval::agreement(&self.truth, &found).unwrap().accuracy
    }
}

pub fn ring(x: f32, y: f32, radius: f32) -> impl Fn(f32, f32) -> [f32; 2] {
    move |t, _| [x + radius * (t * TAU / 2.0).cos(), y + radius * (t * TAU / 2.0).sin()]
}

pub fn line(degrees: f32) -> impl Fn(f32, f32) -> [f32; 2] {
    move |t, _| [t * degrees.to_radians().cos(), t * degrees.to_radians().sin()]
}
