//! The spectral cut of Ng, Jordan and Weiss.

use nalgebra::DMatrix;
use objdisc_kmeans::Params;

use super::affinity::affinity;
use super::spectrum::Spectrum;
use crate::Error;

const RESTARTS: usize = 16;

/// The part that each object falls in, given the distances between them.
pub(super) fn cut(
    distances: &DMatrix<f32>,
    classes: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    let objects = distances.nrows();
    if classes == 1 {
        return Ok(vec![0; objects]);
    }
    // Half a class of mean size, so that a small class's neighbours are still its own.
    let neighbors = (objects / classes / 2).clamp(2, 10);
    parts(&Spectrum::new(&affinity(distances, neighbors), classes, seed), classes, RESTARTS, seed)
}

/// K-means on the first `clusters` eigenvectors.
pub(super) fn parts(
    spectrum: &Spectrum,
    clusters: usize,
    restarts: usize,
    seed: u64,
) -> Result<Vec<usize>, Error> {
    let params = Params { clusters, restarts, seed, ..Params::default() };
    Ok(objdisc_kmeans::fit(&spectrum.embedding(clusters), clusters, &params)?.labels)
}
