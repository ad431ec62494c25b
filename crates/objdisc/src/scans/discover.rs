//! Discovery: from scans with no labels to classes and a model.

use objdisc_classes::{Candidate, Catalogue, Grouping, group_with_progress};
use objdisc_geometry::Cloud;
use objdisc_spin::{Describer, Subject};
use rayon::prelude::*;

use super::model::{Words, describe_all, descriptors, topics_of};
use super::object::{Verdict, objects};
use super::scan::{reduce_all, subjects};
use super::{Model, Object, Params, Scan, published};
use crate::progress::{report, stage};
use crate::{Error, Progress, UNWATCHED};

/// The classes found in a set of scans.
#[derive(Clone, Debug)]
pub struct Discovery {
    /// Every segment, in order of scan. Only scraps have no class.
    pub objects: Vec<Object>,
    /// Recognises the same classes in other scans.
    pub model: Model,
    /// The evidence for each number of classes, if the number was chosen from the data.
    pub candidates: Vec<Candidate>,
}

/// Finds the objects in some clouds and sorts them into classes.
///
/// It is an error if there is no object at all, or if there are fewer than the classes asked for.
pub fn discover(clouds: &[Cloud], params: &Params) -> Result<Discovery, Error> {
    discover_scans(&reduce_all(clouds, params)?, params, UNWATCHED)
}

/// [`discover`] on clouds that are already reduced.
pub fn discover_scans(
    scans: &[Scan],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    params.validate()?;
    let subjects = subjects(scans, params)?;
    params.grouping().check(subjects.len())?;
    let find = if params.paper { published::discover } else { find_classes };
    let (model, verdicts, candidates) = find(&subjects, params, progress)?;
    report(progress, 1.0)?;
    Ok(Discovery { objects: objects(scans, verdicts), model, candidates })
}

pub(super) type Found = (Model, Vec<Verdict>, Vec<Candidate>);

fn find_classes(subjects: &[Subject], params: &Params, progress: Progress) -> Result<Found, Error> {
    let describer = Describer::fit(subjects, &params.description())?;
    let descriptions = describe_all(&describer, subjects, &stage(progress, 0.1..0.5))?;
    let descriptors = descriptors(&descriptions);
    let grouping = stage(progress, 0.5..0.8);
    let Grouping { classes, candidates } =
        group_with_progress(&descriptors, Describer::WIDTH, &params.grouping(), &grouping)?;
    let known: Vec<_> = classes.iter().copied().map(Some).collect();
    let catalogue = Catalogue::new(&descriptors, Describer::WIDTH, &known)?;
    let topics = topics_of(&catalogue, params)?;
    report(progress, 0.9)?;

    let words = Words::Learnt(Box::new(describer));
    let model = Model { params: *params, words, topics, catalogue };
    let verdicts = descriptions.into_par_iter().zip(classes).map(|(description, class)| {
        let confidence = model.catalogue.confidence(&description.descriptor, class)?;
        Ok(model.verdict(description, Some(class), confidence))
    });
    let verdicts = verdicts.collect::<Result<_, Error>>()?;
    Ok((model, verdicts, candidates))
}
