//! Each algorithm under its own name, for callers who do not want [`cluster`](crate::cluster) to
//! choose.

use crate::cluster::{Choice, cluster_as};
use crate::progress::Stage;
use crate::{Branching, Clustering, Error, Params};

/// Erai's manifold growing: a label spreads from item to item along the best continuations of each
/// one's local patch. It finds its own number of clusters, and builds no merge tree.
///
/// The branching is `params.paper`, or else [`Branching::PUBLISHED`].
///
/// ```
/// use objdisc_manifold::{Algorithm, Params, manifold_growing};
///
/// let values: Vec<f32> = (0..30).chain(500..530).map(|at| at as f32).collect();
/// let found = manifold_growing(&values, 1, &Params::default())?;
/// assert_eq!(found.algorithm, Algorithm::Growing);
/// assert_ne!(found.labels[29], found.labels[30]);
/// # Ok::<(), objdisc_manifold::Error>(())
/// ```
///
/// # Errors
/// As [`cluster`](crate::cluster), and if `params.clusters` is set.
pub fn manifold_growing(
    values: &[f32],
    width: usize,
    params: &Params,
) -> Result<Clustering, Error> {
    let paper = params.paper.or(Some(Branching::PUBLISHED));
    cluster_as(Choice::Any, values, width, &Params { paper, ..*params }, Stage::silent())
}

/// Fits a mixture of flat and bent Gaussian patches to points, and joins the patches across the
/// borders with the least evidence against. It separates manifolds that cross.
///
/// `params.paper` is ignored.
///
/// # Errors
/// As [`cluster`](crate::cluster), and [`Error::NoPoints`] for rows that it cannot be fitted to.
pub fn patch_mixture(values: &[f32], width: usize, params: &Params) -> Result<Clustering, Error> {
    let params = Params { paper: None, ..*params };
    cluster_as(Choice::PatchMixture, values, width, &params, Stage::silent())
}

/// Joins fragments of the nearest-neighbour graph by the weight of the links between them. It takes
/// rows of any width under any distance.
///
/// `params.paper` is ignored.
///
/// # Errors
/// As [`cluster`](crate::cluster).
pub fn graph_linkage(values: &[f32], width: usize, params: &Params) -> Result<Clustering, Error> {
    let params = Params { paper: None, ..*params };
    cluster_as(Choice::GraphLinkage, values, width, &params, Stage::silent())
}
