use objdisc_classes::{Candidate, ClassId};
use objdisc_geometry::View;
use objdisc_hierarchy::Dendrogram;
use objdisc_signature::Completion;
use rayon::prelude::*;

use super::described::{describe, signatures};
use super::group::{Groups, group};
use super::params::check_classes;
use super::{Described, Model, Object, Params};
use crate::progress::{report, stage};
use crate::{Error, Progress, UNWATCHED};

/// The classes found in a set of views.
#[derive(Clone, Debug)]
pub struct Discovery {
    /// One for each view, in order.
    pub objects: Vec<Object>,
    /// Recognises the classes in new views.
    pub model: Model,
    /// The evidence for each number of classes that was weighed.
    pub candidates: Vec<Candidate>,
    /// How the views join, from single objects up to kinds. K-means and the published method
    /// make none.
    pub tree: Option<Tree>,
    /// The share of the true neighbours that the manifold method's search found, by a sample. It is
    /// 1 for an exact search, and for the other methods.
    pub recall: f32,
}

/// The order in which groups of views join.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The joins.
    pub dendrogram: Dendrogram,
    /// For each view, the leaf of the dendrogram that holds it.
    pub leaves: Vec<usize>,
}

impl Tree {
    /// The group of each view when there are `groups` of them, from 1 to the number of leaves.
    pub fn cut(&self, groups: usize) -> Result<Vec<usize>, Error> {
        let of_leaf = self.dendrogram.cut(groups)?;
        let group = |&leaf: &usize| of_leaf.get(leaf).copied();
        let groups: Option<_> = self.leaves.iter().map(group).collect();
        groups.ok_or(Error::Settings("a view's leaf is not in the dendrogram"))
    }
}

/// Finds the classes of object in views that each show one object.
///
/// No views, an empty mask, and more classes than there are different views are errors.
pub fn discover(views: &[View], params: &Params) -> Result<Discovery, Error> {
    discover_described(&describe(views, params)?, params, UNWATCHED)
}

/// As [`discover`], for views that were described one by one under the same `params`.
pub fn discover_described(
    views: &[Described],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    params.validate()?;
    let signatures = signatures(views);
    let completion = Completion::fit(&signatures, params.recipe())?;
    let rows = completion.complete(&signatures)?;
    let groups = group(&rows, params, &stage(progress, 0.0..0.85))?;
    let found = groups.labels.iter().max().map_or(0, |last| last + 1);
    check_classes("the number of classes found", found)?;
    let classes: Vec<_> = groups.labels.iter().map(|&label| ClassId(label)).collect();
    let (model, descriptors) = Model::fit(*params, completion, rows, &groups.labels)?;
    report(progress, 0.9)?;
    let object = |(descriptor, &class): (&[f32], &ClassId)| {
        let confidence = model.catalogue().confidence(descriptor, class)?;
        Ok(Object { class: Some(class), confidence, descriptor: descriptor.to_vec() })
    };
    let descriptors = descriptors.par_chunks_exact(model.catalogue().width());
    let objects = descriptors.zip(&classes).map(object).collect::<Result<_, Error>>()?;
    report(progress, 1.0)?;
    let Groups { candidates, tree, recall, .. } = groups;
    Ok(Discovery { objects, model, candidates, tree, recall })
}
