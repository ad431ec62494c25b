//! Discovery: from scans to classes and a model.

use objdisc_classes::{self as classes, Candidate, Catalogue, ClassId, Grouping, Tree};
use objdisc_geometry::Cloud;
use objdisc_spin::Describer;
use rayon::prelude::*;

use super::cues::{self, Weights};
use super::labels::{self, Label};
use super::model::{Words, describe, topics_of};
use super::object::{Verdict, objects};
use super::repeats::Repeats;
use super::scan::{Sighting, reduce_all, sightings};
use super::units::check_units;
use super::{Model, Object, Params, Scan, published};
use crate::progress::{map_with_progress, report, stage};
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
    /// Finer and coarser groupings of the objects that are no scraps, in their order. It knows
    /// nothing of labels, and the published method makes none.
    pub tree: Option<Tree>,
}

impl Discovery {
    /// The places in `objects` of those most worth labelling, as [`Model::questions`].
    ///
    /// # Errors
    /// If the objects were changed, and are no longer the model's.
    pub fn questions(&self) -> Result<Vec<usize>, Error> {
        self.model.questions(&self.objects)
    }
}

/// Finds the objects in some clouds and sorts them into classes.
///
/// # Errors
/// If there is no object at all, if there are fewer than the classes asked for, if a setting is out
/// of range, or if the clouds [differ in their unit](check_units) and no scale is given.
pub fn discover(clouds: &[Cloud], params: &Params) -> Result<Discovery, Error> {
    discover_scans(&reduce_all(clouds, params)?, params, UNWATCHED)
}

/// [`discover`] on clouds that are already reduced.
///
/// # Errors
/// As [`discover`], and [`Error::Cancelled`].
pub fn discover_scans(
    scans: &[Scan],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    discover_labeled(scans, &[], params, progress)
}

/// [`discover_scans`], with labels for any few objects.
///
/// The labels become named classes, which the other objects follow. One name on two discovered
/// classes merges them, and two names in one split it. Classes that no label touches stay unnamed.
///
/// ```
/// use objdisc::scans::{Label, Params, Scan, discover_labeled, discover_scans};
/// use objdisc::{Cloud, UNWATCHED};
///
/// let tube = |height: f32| -> Cloud {
///     (0..500).map(|at| at as f32).map(|at| [at.cos(), at.sin(), at * height / 500.0]).collect()
/// };
/// let params = Params { segmented: true, ..Params::default() };
/// let scans = [1.0, 1.1, 1.2, 9.0, 10.0, 11.0].map(|height| Scan::new(&tube(height), &params).unwrap());
///
/// let first = discover_scans(&scans, &params, UNWATCHED)?;
/// let answer = |&object: &usize| {
///     let (scan, segment) = (first.objects[object].scan, first.objects[object].segment);
///     Label { scan, segment, name: if scan < 3 { "ring" } else { "pipe" }.into() }
/// };
/// let labels: Vec<_> = first.questions()?[..2].iter().map(answer).collect();
///
/// let found = discover_labeled(&scans, &labels, &params, UNWATCHED)?;
/// assert_eq!(found.objects[5].class, found.model.catalogue().find("pipe"));
/// # Ok::<(), objdisc::Error>(())
/// ```
///
/// # Errors
/// As [`discover_scans`], or if a label points at no segment, is empty or contradicts another. The
/// published method takes no labels.
pub fn discover_labeled(
    scans: &[Scan],
    labels: &[Label],
    params: &Params,
    progress: Progress,
) -> Result<Discovery, Error> {
    params.validate()?;
    let sightings = sightings(scans, params)?;
    params.grouping().check(sightings.len())?;
    if params.scale.is_none() {
        check_units(scans)?;
    }
    let taught = labels::of_sightings(scans, &sightings, labels)?;
    let (model, verdicts, candidates, tree) = match params.paper {
        true if !labels.is_empty() => return Err(Error::Published("takes no labels")),
        true => {
            let (model, verdicts) = published::discover(&sightings, params, progress)?;
            (model, verdicts, Vec::new(), None)
        }
        false => find_classes(&sightings, (labels, &taught), params, progress)?,
    };
    report(progress, 1.0)?;
    let mut objects = objects(scans, verdicts);
    labels::impose(&mut objects, scans, labels, model.catalogue());
    Ok(Discovery { objects, model, candidates, tree })
}

type Found = (Model, Vec<Verdict>, Vec<Candidate>, Option<Tree>);

fn find_classes(
    sightings: &[Sighting],
    (all_labels, labels): (&[Label], &[classes::Label]),
    params: &Params,
    progress: Progress,
) -> Result<Found, Error> {
    let repeats = Repeats::by_place(sightings);
    let subjects: Vec<_> = repeats.distinct(sightings).map(|each| each.subject).collect();
    let describer = Describer::fit(&subjects, &params.description())?;
    let full = Weights::full(&sightings.iter().map(|each| each.appearance).collect::<Vec<_>>());
    let describe = |sighting: &Sighting| describe(&describer, &full, sighting);
    let described = map_with_progress(sightings, describe, &stage(progress, 0.1..0.5))?;
    let (words, mut rows): (Vec<_>, Vec<_>) = described.into_iter().unzip();
    cues::complete(&mut rows);
    let repeats = repeats.confirmed(&rows, full.resolution(), labels);
    let repeats = repeats.leaving(params.classes.unwrap_or(1));

    let earned = full.earned(&full.descriptors(repeats.distinct(&rows))?);
    let converted = |to| rows.par_iter().map(|row| full.convert(row, to)).collect::<Vec<_>>();
    let mut descriptors = converted(earned);
    let Grouping { classes, candidates, tree } = earned
        .descriptors(repeats.distinct(&descriptors))?
        .with_clutter(!params.segmented)
        .group(&params.grouping(), params.priors(), &stage(progress, 0.5..0.8))?;

    let mut weights = earned;
    if !labels.is_empty() {
        weights = full.taught(earned, &rows, labels)?;
        descriptors = converted(weights);
    }
    let distinct =
        weights.descriptors(repeats.distinct(&descriptors))?.with_clutter(!params.segmented);
    let labels = repeats.labels(labels);
    let classes: Vec<_> =
        distinct.follow_labels(&classes, &labels, None)?.into_iter().map(Some).collect();
    let mut catalogue = Catalogue::with_labels(&distinct, &classes, &labels)?;
    labels::add_classes(&mut catalogue, all_labels)?;
    let topics = topics_of(&catalogue, params)?;
    report(progress, 0.9)?;

    let model = Model {
        params: *params,
        words: Words::Learnt(Box::new(describer)),
        weights,
        topics,
        catalogue,
    };
    let places = repeats.places();
    let classes: Vec<ClassId> = places.iter().filter_map(|&place| classes[place]).collect();
    let verdicts =
        (words, descriptors, classes).into_par_iter().map(|(words, descriptor, class)| {
            let confidence = model.catalogue.confidence(&descriptor, class)?;
            Ok(model.verdict(&words, descriptor, Some(class), confidence))
        });
    let verdicts = verdicts.collect::<Result<_, Error>>()?;
    let tree = tree
        .map(|tree| Tree { leaves: places.iter().map(|&at| tree.leaves[at]).collect(), ..tree });
    Ok((model, verdicts, candidates, tree))
}
