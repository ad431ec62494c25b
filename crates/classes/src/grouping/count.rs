//! The number of classes, read from the data.
//!
//! The gap after the k-th eigenvalue says that no further cheap cut exists, and the silhouette that
//! the k parts stand apart. Either alone misleads: the gap counts the sub-kinds within two distant
//! classes, and the silhouette prefers the one coarsest split.

use nalgebra::DMatrix;
use rayon::prelude::*;

use super::Candidate;
use super::affinity::affinity;
use super::spectral::parts;
use super::spectrum::Spectrum;
use crate::Error;

/// The most classes that are weighed.
const MAX_CANDIDATES: usize = 40;

/// The fewest objects that a class has on average.
const LEAST_MEAN_SIZE: usize = 2;

/// Neighbours in the graph, while the size of the classes is unknown.
const NEIGHBORS: usize = 6;

const RESTARTS: usize = 4;

const SILHOUETTE_WEIGHT: f32 = 2.0;

/// Silhouettes below this all mean that the parts run into each other, and rank nothing.
const NO_STRUCTURE: f32 = 0.25;

/// The distance between objects that have nothing in common. The next part counts as no further, or
/// a few far outliers would make all the rest look like one class.
const UNRELATED: f32 = 1.2;

/// The best number of classes, and the evidence for each candidate.
pub(super) fn choose(
    distances: &DMatrix<f32>,
    seed: u64,
) -> Result<(usize, Vec<Candidate>), Error> {
    let most = MAX_CANDIDATES.min(distances.nrows() / LEAST_MEAN_SIZE);
    if most < 2 {
        return Ok((1, vec![Candidate { classes: 1, score: 0.0 }]));
    }
    let neighbors = (distances.nrows() / NEIGHBORS).clamp(3, NEIGHBORS);
    let spectrum = Spectrum::new(&affinity(distances, neighbors), most + 1, seed);
    let weigh = |classes: usize| {
        let gap = spectrum.values[classes - 1].max(0.0) - spectrum.values[classes].max(0.0);
        let apart = silhouette(distances, &parts(&spectrum, classes, RESTARTS, seed)?, classes);
        Ok(Candidate { classes, score: gap + SILHOUETTE_WEIGHT * apart.max(NO_STRUCTURE) })
    };
    let candidates = (1..=most).into_par_iter().map(weigh).collect::<Result<Vec<_>, Error>>()?;
    let best = candidates.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
    Ok((best.map_or(1, |best| best.classes), candidates))
}

/// Rousseeuw's mean silhouette: how much nearer objects are to their own part than to the next,
/// from -1 to 1. It is 0 for an object that is alone in its part.
fn silhouette(distances: &DMatrix<f32>, labels: &[usize], parts: usize) -> f32 {
    let mut sums = DMatrix::<f32>::zeros(labels.len(), parts);
    let mut sizes = vec![0.0_f32; parts];
    for (distances, &label) in distances.column_iter().zip(labels) {
        sums.column_mut(label).axpy(1.0, &distances, 1.0);
        sizes[label] += 1.0;
    }
    let widths = labels.iter().enumerate().map(|(object, &label)| {
        let own = sums[(object, label)] / (sizes[label] - 1.0);
        let others = (0..parts).filter(|&part| part != label && sizes[part] > 0.0);
        let next = others.map(|part| sums[(object, part)] / sizes[part]).fold(UNRELATED, f32::min);
        (next - own) / next.max(own)
    });
    widths.filter(|width| width.is_finite()).sum::<f32>() / labels.len() as f32
}
