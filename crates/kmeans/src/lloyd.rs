//! Lloyd's iterations, from each of several seedings.

use std::ops::ControlFlow;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::error::count_rows;
use crate::nearest::Search;
use crate::seeding::seed;
use crate::tile::{Lanes, TILE, middle, squared_distance, transpose};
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
pub fn fit(values: &[f32], width: usize, params: &Params) -> Result<Fit, Error> {
    fit_with_progress(values, width, params, &|_| ControlFlow::Continue(()))
}

/// [`fit`], reporting the share done at each iteration to a callback that can cancel the job.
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
    (1..params.restarts).try_fold(restart(0)?, |best, index| {
        let other = restart(index)?;
        Ok(if other.inertia < best.inertia { other } else { best })
    })
}

fn refine(
    items: &Items,
    mut centers: Vec<f32>,
    max_iterations: usize,
    progress: &dyn Fn(f32) -> ControlFlow<()>,
) -> Result<Fit, Error> {
    let clusters = centers.len() / items.width;
    let mut labels = items.label(&centers);
    let mut stale = vec![true; clusters];
    for iteration in 0..max_iterations {
        if progress(iteration as f32 / max_iterations as f32).is_break() {
            return Err(Error::Cancelled);
        }
        move_centers(items, &labels, &stale, &mut centers);
        let before = std::mem::replace(&mut labels, items.label(&centers));
        stale.fill(false);
        let mut moved = 0;
        for (&from, &to) in before.iter().zip(&labels).filter(|(from, to)| from != to) {
            (stale[from], stale[to]) = (true, true);
            moved += 1;
        }
        if moved == 0
            || (moved <= items.count() / SETTLED && !sizes(&labels, clusters).contains(&0))
        {
            break;
        }
    }
    let inertia = items.squared_distances(&centers, &labels).iter().sum();
    Ok(Fit { centers: Centers::new(centers, items.width)?, labels, inertia })
}

fn sizes(labels: &[usize], clusters: usize) -> Vec<usize> {
    let mut sizes = vec![0; clusters];
    labels.iter().for_each(|&label| sizes[label] += 1);
    sizes
}

/// Moves each stale centre to the mean of its items, or, if it has none, onto the worst-served item.
fn move_centers(items: &Items, labels: &[usize], stale: &[bool], centers: &mut [f32]) {
    let width = items.width;
    let sizes = sizes(labels, stale.len());
    let share = stale.len().div_ceil(rayon::current_num_threads());
    // One task sums all of a cluster's items, in order, so the result is the same however they are shared out.
    centers.par_chunks_mut(share * width).enumerate().for_each(|(task, centers)| {
        let own = task * share..task * share + centers.len() / width;
        let mut sums = vec![0.0; centers.len()];
        for (item, &label) in
            labels.iter().enumerate().filter(|(_, label)| own.contains(label) && stale[**label])
        {
            let sums = &mut sums[(label - own.start) * width..];
            sums.iter_mut().zip(items.row(item)).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        for ((label, center), sums) in
            own.zip(centers.chunks_exact_mut(width)).zip(sums.chunks_exact(width))
        {
            if stale[label] && sizes[label] > 0 {
                center
                    .iter_mut()
                    .zip(sums)
                    .for_each(|(value, sum)| *value = (sum / sizes[label] as f64) as f32);
            }
        }
    });
    if sizes.contains(&0) {
        let distances = items.squared_distances(centers, labels);
        let mut worst: Vec<usize> = (0..items.count()).collect();
        worst.sort_by(|&a, &b| distances[b].total_cmp(&distances[a]));
        for (label, item) in (0..sizes.len()).filter(|&label| sizes[label] == 0).zip(worst) {
            centers[label * width..][..width].copy_from_slice(items.row(item));
        }
    }
}

/// The items of a fit, both as rows and as tiles.
pub(crate) struct Items<'a> {
    values: &'a [f32],
    pub width: usize,
    pub origin: Vec<f32>,
    pub tiles: Vec<Lanes>,
}

impl<'a> Items<'a> {
    fn new(values: &'a [f32], width: usize) -> Self {
        let origin = middle(values, width);
        let mut tiles = vec![Lanes::default(); (values.len() / width).div_ceil(TILE) * width];
        let pairs = tiles.par_chunks_mut(width).zip(values.par_chunks(TILE * width));
        pairs.for_each(|(tile, rows)| transpose(rows, &origin, tile));
        Self { values, width, origin, tiles }
    }

    pub(crate) fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub(crate) fn row(&self, item: usize) -> &[f32] {
        &self.values[item * self.width..][..self.width]
    }

    /// How many tiles are worth a task, when each is compared with `centers` centres.
    pub(crate) fn tiles_a_task(&self, centers: usize) -> usize {
        (1usize << 15).div_ceil(centers * self.width)
    }

    fn label(&self, centers: &[f32]) -> Vec<usize> {
        let search = Search::new(centers, &self.origin);
        let mut labels = vec![0; self.count()];
        let tiles =
            self.tiles.par_chunks(self.width).zip(self.values.par_chunks(TILE * self.width));
        tiles
            .zip(labels.par_chunks_mut(TILE))
            .with_min_len(self.tiles_a_task(centers.len() / self.width))
            .for_each(|((tile, rows), labels)| {
                for (label, [nearest]) in labels.iter_mut().zip(search.nearest(centers, tile, rows))
                {
                    *label = nearest.center as usize;
                }
            });
        labels
    }

    fn squared_distances(&self, centers: &[f32], labels: &[usize]) -> Vec<f64> {
        let distance = |(row, label): (&[f32], &usize)| {
            squared_distance(row, &centers[label * self.width..][..self.width])
        };
        self.values.par_chunks(self.width).zip(labels).map(distance).collect()
    }
}
