use objdisc_classes::{Candidate, ClassId, Label, Tree};
use objdisc_geometry::View;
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

impl Discovery {
    /// The places of the views that are most worth labelling, as [`Model::questions`]. These also
    /// cover the branches of the tree.
    ///
    /// # Errors
    /// If the objects or the tree were changed, and are no longer the model's.
    pub fn questions(&self) -> Result<Vec<usize>, Error> {
        self.model.questions_in(&self.objects, self.tree.as_ref())
    }
}

/// Finds the classes of object in views that each show one object.
///
/// # Errors
/// If there are no views, a mask is empty, a setting is out of range, or more classes are asked for
/// than there are different views.
pub fn discover(views: &[View], params: &Params) -> Result<Discovery, Error> {
    discover_described(&describe(views, params)?, params, UNWATCHED)
}

/// As [`discover`], for views that were described one by one under the same `params`.
///
/// # Errors
/// As [`discover`], and [`Error::Cancelled`].
pub fn discover_described(
    views: &[Described],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    discover_labeled(views, &[], params, progress)
}

/// As [`discover_described`], with labels for any few views.
///
/// The labels become named classes, which the other views follow. If they name kinds rather than
/// single objects, so do the objects that no label touches.
///
/// # Errors
/// As [`discover_described`], or if a label points at no view, is empty or contradicts another.
pub fn discover_labeled(
    views: &[Described],
    labels: &[Label],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    params.validate()?;
    Label::check(labels, views.len())?;
    let signatures = signatures(views);
    let completion = Completion::fit(&signatures, params.recipe())?;
    let rows = completion.complete(&signatures)?;
    let groups = group(&rows, params, &stage(progress, 0.0..0.85))?;
    let found = groups.labels.iter().max().map_or(0, |last| last + 1);
    check_classes("the number of classes found", found)?;
    let (model, descriptors, classes) = Model::fit(*params, completion, rows, &groups, labels)?;
    report(progress, 0.9)?;
    let object = |(descriptor, &class): (&[f32], &ClassId)| {
        let confidence = model.catalogue().confidence(descriptor, class)?;
        Ok(Object { class: Some(class), confidence, descriptor: descriptor.to_vec() })
    };
    let descriptors = descriptors.par_chunks_exact(model.catalogue().width());
    let mut objects = descriptors.zip(&classes).map(object).collect::<Result<Vec<_>, Error>>()?;
    model.impose(&mut objects, labels);
    report(progress, 1.0)?;
    let Groups { candidates, tree, recall, .. } = groups;
    Ok(Discovery { objects, model, candidates, tree, recall })
}
