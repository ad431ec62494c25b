//! The steps of each [`Method`].

use objdisc_hierarchy::{Linkage, Metric};
use objdisc_manifold::{Branching, Clustering, Distance};

use super::params::{Candidate, GroupParams, Method};
use super::{lda, rank};
use crate::ranking::Ranking;
use crate::sample::Sample;
use crate::square::Square;
use crate::tree::link;
use crate::{Descriptors, Error, Priors, Progress, Tree};

pub(super) struct Found {
    pub labels: Vec<usize>,
    pub candidates: Vec<Candidate>,
    pub tree: Option<Tree>,
}

pub(super) fn run(
    objects: &Descriptors,
    params: &GroupParams,
    priors: Priors,
    progress: Progress,
) -> Result<Found, Error> {
    let report = |share| progress(share).continue_value().ok_or(Error::Cancelled);
    report(0.0)?;
    if params.method == Method::Manifold {
        return by_manifolds(objects, params, progress);
    }
    let sample = Sample::new(objects, &[], params.classes.unwrap_or(1));
    report(0.5)?;
    let ranking = Ranking::new(&sample.distances);
    let similarities = ranking.similarities();
    let rows = sample.select(&objects.rows);
    let rest = |share| progress(0.5 + 0.5 * share);
    let (labels, candidates) = match params.method {
        Method::Growing => (by_growing(&rows, &similarities, params, &rest)?, Vec::new()),
        _ => rank::group(&ranking, &similarities, params, objects.cluttered)?,
    };
    let classes = labels.iter().max().map_or(1, |last| last + 1);
    let labels = match params.method {
        Method::Hierarchy => return by_hierarchy(objects, classes, candidates, &rest),
        Method::Lda => {
            let sampler = priors.sampler(classes, params.seed);
            lda::heaviest_topics(&rows, &labels, &sampler, &rest)?
        }
        _ => labels,
    };
    let dendrogram = link(&similarities, Some(&labels))?;
    let labels = sample.expand(&labels);
    Ok(Found { labels, candidates, tree: Some(Tree { dendrogram, leaves: sample.member_of }) })
}

fn by_growing(
    rows: &[&[f32]],
    similarities: &Square,
    params: &GroupParams,
    progress: Progress,
) -> Result<Vec<usize>, Error> {
    let grown = cluster(rows, None, Some(Branching::PUBLISHED), params.seed, progress)?.labels;
    match params.classes {
        Some(classes) => Ok(link(similarities, Some(&grown))?.cut(classes)?),
        None => Ok(grown),
    }
}

/// A dendrogram's heights are poor evidence for a number of classes, so that comes from the ranks.
fn by_hierarchy(
    objects: &Descriptors,
    classes: usize,
    candidates: Vec<Candidate>,
    progress: Progress,
) -> Result<Found, Error> {
    let params = objdisc_hierarchy::Params { metric: Metric::L1, linkage: Linkage::Average };
    let values = objects.rows.concat();
    let dendrogram =
        objdisc_hierarchy::cluster_with_progress(&values, objects.width, &params, progress)?;
    let tree = Tree { dendrogram, leaves: (0..objects.len()).collect() };
    Ok(Found { labels: tree.cut(classes)?, candidates, tree: Some(tree) })
}

fn by_manifolds(
    objects: &Descriptors,
    params: &GroupParams,
    progress: Progress,
) -> Result<Found, Error> {
    let found = cluster(&objects.rows, params.classes, None, params.seed, progress)?;
    let candidates = found.candidates.iter();
    let candidates = candidates.map(|each| Candidate { classes: each.clusters, score: each.score });
    let tree = found.tree.map(|dendrogram| Tree { dendrogram, leaves: found.fragments });
    Ok(Found { labels: found.labels, candidates: candidates.collect(), tree })
}

fn cluster(
    rows: &[&[f32]],
    clusters: Option<usize>,
    paper: Option<Branching>,
    seed: u64,
    progress: Progress,
) -> Result<Clustering, Error> {
    let params = objdisc_manifold::Params { clusters, distance: Distance::L1, paper, seed };
    Ok(objdisc_manifold::cluster_with_progress(&rows.concat(), rows[0].len(), &params, progress)?)
}
