//! Hands the signatures to the chosen clusterer.

use objdisc_classes::Candidate;
use objdisc_hierarchy::{self as hierarchy, Metric};
use objdisc_kmeans as kmeans;
use objdisc_manifold::{self as manifold, Branching, Distance, Whitening};
use objdisc_signature::Recipe;

use super::{Method, Params, Tree};
use crate::progress::stage;
use crate::{Error, Progress};

pub(super) struct Groups {
    pub labels: Vec<usize>,
    pub candidates: Vec<Candidate>,
    pub tree: Option<Tree>,
    pub recall: f32,
}

pub(super) fn group(rows: &[f32], params: &Params, progress: Progress) -> Result<Groups, Error> {
    let baseline = match params.method {
        Method::Manifold | Method::Growing => return by_manifolds(rows, params, progress),
        Method::KMeans => by_centers,
        Method::Hierarchy => by_hierarchy,
    };
    let (classes, candidates) = match params.classes {
        Some(classes) => (classes, Vec::new()),
        None => {
            let Groups { labels, candidates, .. } =
                by_manifolds(rows, params, &stage(progress, 0.0..0.4))?;
            (labels.iter().max().map_or(1, |last| last + 1), candidates)
        }
    };
    let steady = steady_rows(rows, params, &stage(progress, 0.4..0.7))?;
    Ok(Groups { candidates, ..baseline(&steady, classes, params, &stage(progress, 0.7..1.0))? })
}

fn by_manifolds(rows: &[f32], params: &Params, progress: Progress) -> Result<Groups, Error> {
    let recipe = params.recipe();
    let settings = manifold::Params {
        clusters: params.classes,
        distance: params.manifold_distance(),
        paper: (params.paper || params.method == Method::Growing).then_some(Branching::PUBLISHED),
        seed: params.seed,
    };
    let found = match recipe {
        Recipe::Published => {
            manifold::cluster_with_progress(rows, recipe.width(), &settings, progress)
        }
        Recipe::Standard => manifold::cluster_instances(
            rows,
            recipe.width(),
            recipe.steady_width(),
            &settings,
            progress,
        ),
    }?;
    let candidate = |of: &manifold::Candidate| Candidate { classes: of.clusters, score: of.score };
    Ok(Groups {
        labels: found.labels,
        candidates: found.candidates.iter().map(candidate).collect(),
        tree: found.tree.map(|dendrogram| Tree { dendrogram, leaves: found.fragments }),
        recall: found.recall,
    })
}

/// The rows among which the manifold method finds neighbours, so that the baselines meet it fairly.
fn steady_rows(rows: &[f32], params: &Params, progress: Progress) -> Result<Vec<f32>, Error> {
    let recipe = params.recipe();
    if recipe == Recipe::Published {
        return Ok(rows.to_vec());
    }
    let width = recipe.steady_width();
    let steady: Vec<f32> =
        rows.chunks_exact(recipe.width()).flat_map(|row| &row[..width]).copied().collect();
    Ok(Whitening::along_manifolds(&steady, width, params.seed, progress)?.apply(&steady)?)
}

fn by_centers(
    rows: &[f32],
    clusters: usize,
    params: &Params,
    progress: Progress,
) -> Result<Groups, Error> {
    let settings = kmeans::Params { clusters, seed: params.seed, ..Default::default() };
    let fit = kmeans::fit_with_progress(rows, params.recipe().steady_width(), &settings, progress)?;
    let distinct = fit.centers.clusters();
    if distinct < clusters {
        return Err(manifold::Error::TooFewItems { clusters, distinct }.into());
    }
    Ok(Groups { labels: fit.labels, candidates: Vec::new(), tree: None, recall: 1.0 })
}

fn by_hierarchy(
    rows: &[f32],
    classes: usize,
    params: &Params,
    progress: Progress,
) -> Result<Groups, Error> {
    let metric = if params.distance() == Distance::L2 { Metric::L2 } else { Metric::L1 };
    let settings = hierarchy::Params { metric, ..Default::default() };
    let width = params.recipe().steady_width();
    let dendrogram = hierarchy::cluster_with_progress(rows, width, &settings, progress)?;
    let tree = Tree { leaves: (0..dendrogram.items()).collect(), dendrogram };
    Ok(Groups { labels: tree.cut(classes)?, candidates: Vec::new(), tree: Some(tree), recall: 1.0 })
}
