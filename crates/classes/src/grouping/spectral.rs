//! The spectral cut of Ng, Jordan and Weiss, and the eigengap as evidence for a number of classes.

use super::affinity::affinity;
use super::spectrum::Spectrum;
use super::{Candidate, GroupParams};
use crate::Error;

/// The most classes that are weighed when their number is not given.
const MOST_CANDIDATES: usize = 40;

/// The fewest objects that a class has on average, when the number of classes is not given.
const LEAST_MEAN_SIZE: usize = 3;

/// Neighbours in the graph while the size of the classes is unknown.
const COUNTING_NEIGHBORS: usize = 6;

const RESTARTS: usize = 16;

/// The number of classes, and if it was not given, the evidence for each candidate.
pub(super) fn count(objects: &[&[f32]], params: &GroupParams) -> (usize, Vec<Candidate>) {
    if let Some(classes) = params.classes {
        return (classes, Vec::new());
    }
    let most = MOST_CANDIDATES.min(objects.len() / LEAST_MEAN_SIZE);
    if most < 2 {
        return (1, Vec::new());
    }
    let neighbors = COUNTING_NEIGHBORS.min(most);
    let values = Spectrum::new(&affinity(objects, neighbors), most + 1, params.seed).values;
    let gap = |classes: usize| Candidate { classes, score: values[classes - 1] - values[classes] };
    let candidates: Vec<_> = (1..=most).map(gap).collect();
    let best = candidates.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score));
    (best.map_or(1, |best| best.classes), candidates)
}

/// The part that each object falls in.
pub(super) fn cut(objects: &[&[f32]], classes: usize, seed: u64) -> Result<Vec<usize>, Error> {
    if classes == 1 {
        return Ok(vec![0; objects.len()]);
    }
    // Half a class of mean size, so that a small class's neighbours are still its own.
    let neighbors = (objects.len() / classes / 2).clamp(2, 10);
    let embedding = Spectrum::new(&affinity(objects, neighbors), classes, seed).embedding(classes);
    let params = objdisc_kmeans::Params {
        clusters: classes,
        restarts: RESTARTS,
        seed,
        ..Default::default()
    };
    Ok(objdisc_kmeans::fit(&embedding, classes, &params)?.labels)
}
