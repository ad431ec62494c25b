//! Lloyd's iterations, from each of several seedings.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::error::count_rows;
use crate::items::Items;
use crate::seeding::seed;
use crate::{Centers, Error};

/// The most restarts.
pub const MAX_RESTARTS: usize = 10_000;

/// A run has settled once an iteration moves no more than one item in this many.
const SETTLED: usize = 2_000;

/// How to fit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Params {
    /// The number of centres, from 1 to the number of items.
    pub clusters: usize,
    /// Runs from different seedings. The one of least inertia is kept.
    pub restarts: usize,
    /// The most times that a run moves its centres. It stops sooner once the labels settle.
    pub max_iterations: usize,
    /// The seed of the random draws.
    pub seed: u64,
}

impl Default for Params {
    fn default() -> Self {
        Self { clusters: 8, restarts: 3, max_iterations: 300, seed: 0 }
    }
}

/// The best run of k-means.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The centres: as many as were asked for, unless there are fewer distinct items.
    pub centers: Centers,
    /// Each item's nearest centre.
    pub labels: Vec<usize>,
    /// The sum of the items' squared distances from their centres.
    pub inertia: f64,
}

/// Clusters the rows of `values`, each `width` long.
///
/// # Errors
/// If the values do not make whole rows or are not finite, or a setting is out of range.
pub fn fit(values: &[f32], width: usize, params: &Params) -> Result<Fit, Error> {
    fit_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// [`fit`], reporting the share done at each iteration to a callback that can cancel the job.
///
/// # Errors
/// As [`fit`], and [`Error::Cancelled`].
pub fn fit_with_progress(
    values: &[f32],
    width: usize,
    params: &Params,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Fit, Error> {
    let count = count_rows(values, width)?;
    if !(1..=count).contains(&params.clusters) {
        return Err(Error::Clusters { clusters: params.clusters, items: count });
    }
    if !(1..=MAX_RESTARTS).contains(&params.restarts) {
        return Err(Error::Restarts(params.restarts));
    }
    let items = Items::new(values, width);
    let restart = |index: usize| {
        let mut rng = ChaCha8Rng::seed_from_u64(params.seed);
        rng.set_stream(index as u64);
        let report = |share: f32| progress((index as f32 + share) / params.restarts as f32);
        refine(&items, seed(&items, params.clusters, &mut rng), params.max_iterations, &report)
    };
    // Inside the pool, the many short parallel passes do not each have to wake it.
    rayon::scope(|_| {
        (1..params.restarts).try_fold(restart(0)?, |best, index| {
            let other = restart(index)?;
            Ok(if other.inertia < best.inertia { other } else { best })
        })
    })
}

fn refine(
    items: &Items,
    mut centers: Vec<f32>,
    max_iterations: usize,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<Fit, Error> {
    let mut labels = vec![0; items.count()];
    items.relabel(&centers, &mut labels);
    let mut sums = Sums::of(items, &labels, centers.len() / items.width);
    let mut fresh = true;
    for iteration in 0..max_iterations {
        if progress(iteration as f32 / max_iterations as f32).is_break() {
            return Err(Error::Cancelled);
        }
        sums.move_centers(&labels, &mut centers);
        let moves = items.relabel(&centers, &mut labels);
        moves.iter().for_each(|&(item, from)| sums.transfer(item, from, labels[item]));
        let settled = moves.is_empty()
            || (moves.len() <= items.count() / SETTLED && !sums.sizes.contains(&0));
        if settled && fresh {
            break;
        }
        // An outlier that passes through a sum takes its digits away, so a run ends on fresh sums.
        fresh = settled;
        if fresh {
            sums = Sums::of(items, &labels, sums.sizes.len());
        }
    }
    let inertia = items.squared_distances(&centers, &labels).iter().sum();
    Ok(Fit { centers: Centers::new(centers, items.width)?, labels, inertia })
}

/// The sum and the number of each cluster's items, kept up to date as items move.
struct Sums<'a> {
    items: &'a Items<'a>,
    values: Vec<f64>,
    sizes: Vec<usize>,
}

impl<'a> Sums<'a> {
    fn of(items: &'a Items, labels: &[usize], clusters: usize) -> Self {
        let mut sums =
            Self { items, values: vec![0.0; clusters * items.width], sizes: vec![0; clusters] };
        for (item, &label) in labels.iter().enumerate() {
            sums.add(item, label, 1);
        }
        sums
    }

    fn transfer(&mut self, item: usize, from: usize, to: usize) {
        self.add(item, from, -1);
        self.add(item, to, 1);
    }

    fn add(&mut self, item: usize, cluster: usize, times: isize) {
        let sums = self.values[cluster * self.items.width..].iter_mut();
        sums.zip(self.items.row(item))
            .for_each(|(sum, &value)| *sum += times as f64 * f64::from(value));
        self.sizes[cluster] = self.sizes[cluster].wrapping_add_signed(times);
    }

    /// Moves each centre to the mean of its items, or, if it has none, onto the worst-served item.
    fn move_centers(&self, labels: &[usize], centers: &mut [f32]) {
        let width = self.items.width;
        let clusters = centers.chunks_exact_mut(width).zip(self.values.chunks_exact(width));
        for ((center, sums), &size) in clusters.zip(&self.sizes).filter(|(_, size)| **size > 0) {
            center
                .iter_mut()
                .zip(sums)
                .for_each(|(value, sum)| *value = (sum / size as f64) as f32);
        }
        if self.sizes.contains(&0) {
            let distances = self.items.squared_distances(centers, labels);
            let mut worst: Vec<usize> = (0..labels.len()).collect();
            worst.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
            let empty =
                centers.chunks_exact_mut(width).zip(&self.sizes).filter(|(_, size)| **size == 0);
            empty
                .zip(worst)
                .for_each(|((center, _), item)| center.copy_from_slice(self.items.row(item)));
        }
    }
}
