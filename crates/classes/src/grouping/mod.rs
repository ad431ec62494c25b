//! From descriptors to classes, and how many there are.

mod affinity;
mod count;
mod spectral;
mod spectrum;

use std::ops::ControlFlow;

use objdisc_hierarchy::l1;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{ClassId, Error};

/// The most classes that can be asked for.
pub const MAX_GROUPS: usize = 256;

/// The most objects that the spectral cut sees. The others join the class of their nearest.
const CUT_OBJECTS: usize = 1536;

/// How objects are grouped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// A spectral cut of the objects' graph proposes the classes, which become the topics of LDA.
    #[default]
    Lda,
    /// Average linkage, the baseline of Endres et al. Time and memory are quadratic.
    Hierarchy,
    /// Manifold growing.
    Manifold,
}

/// The settings of [`group`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GroupParams {
    /// The number of classes; chosen from the data if `None`.
    pub classes: Option<usize>,
    /// How the classes are found.
    pub method: Method,
    /// The seed of the random draws.
    pub seed: u64,
}

impl GroupParams {
    /// Checks that this many `objects` can be grouped.
    pub fn check(&self, objects: usize) -> Result<(), Error> {
        match self.classes {
            Some(classes) if !(1..=MAX_GROUPS).contains(&classes) => {
                Err(Error::ClassCount(classes))
            }
            _ if objects == 0 => Err(Error::NoObjects),
            Some(classes) if classes > objects => Err(Error::TooFewObjects { classes, objects }),
            _ => Ok(()),
        }
    }
}

/// The evidence for one number of classes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The number.
    pub classes: usize,
    /// Higher is better.
    pub score: f32,
}

/// Objects sorted into classes.
#[derive(Clone, Debug, PartialEq)]
pub struct Grouping {
    /// The class of each object. Class 0 has the most objects, and none is empty.
    pub classes: Vec<ClassId>,
    /// The evidence for each number of classes that was weighed.
    pub candidates: Vec<Candidate>,
}

/// Sorts objects, the rows of `descriptors`, into classes by their L1 distances.
pub fn group(descriptors: &[f32], width: usize, params: &GroupParams) -> Result<Grouping, Error> {
    group_with_progress(descriptors, width, params, &|_| ControlFlow::Continue(()))
}

/// [`group`], reporting the share done to a callback that can cancel the job.
pub fn group_with_progress(
    descriptors: &[f32],
    width: usize,
    params: &GroupParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Grouping, Error> {
    let count = descriptors.len().checked_div(width).unwrap_or(0);
    crate::catalogue::check(descriptors, width, count)?;
    params.check(count)?;
    let objects: Vec<_> = descriptors.chunks_exact(width).collect();
    let (labels, candidates) = match params.method {
        Method::Lda => by_spectral_cut(&objects, params, progress)?,
        Method::Hierarchy => by_linkage(descriptors, &objects, params, progress)?,
        Method::Manifold => by_growing(descriptors, width, params, progress)?,
    };
    Ok(Grouping { classes: largest_first(&labels), candidates })
}

type Labeled = (Vec<usize>, Vec<Candidate>);

fn by_spectral_cut(
    objects: &[&[f32]],
    params: &GroupParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Labeled, Error> {
    let report = |share| progress(share).continue_value().ok_or(Error::Cancelled);
    report(0.0)?;
    let seen = some_of(objects, params.seed);
    let distances = affinity::distances(&seen);
    let (classes, candidates) = match params.classes {
        Some(classes) => (classes, Vec::new()),
        None => count::choose(&distances, params.seed)?,
    };
    report(0.4)?;
    let labels = spectral::cut(&distances, classes, params.seed)?;
    report(0.8)?;
    if seen.len() == objects.len() {
        return Ok((labels, candidates));
    }
    let label_of_nearest = |object: &&[f32]| {
        let distances = seen.iter().map(|other| l1(object, other)).zip(&labels);
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, &label)| label)
    };
    Ok((objects.par_iter().map(label_of_nearest).collect(), candidates))
}

/// A dendrogram's heights are poor evidence for a number of classes, so that is the spectral one.
fn by_linkage(
    descriptors: &[f32],
    objects: &[&[f32]],
    params: &GroupParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Labeled, Error> {
    use objdisc_hierarchy::{Linkage, Metric, Params, cluster_with_progress};
    let linkage = Params { metric: Metric::L1, linkage: Linkage::Average };
    let tree = cluster_with_progress(descriptors, objects[0].len(), &linkage, progress)?;
    let (classes, candidates) = match params.classes {
        Some(classes) => (classes, Vec::new()),
        None => count::choose(&affinity::distances(&some_of(objects, params.seed)), params.seed)?,
    };
    Ok((tree.cut(classes)?, candidates))
}

fn by_growing(
    descriptors: &[f32],
    width: usize,
    params: &GroupParams,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Labeled, Error> {
    use objdisc_manifold::{Distance, Params, cluster_with_progress};
    let growing =
        Params { clusters: params.classes, distance: Distance::L1, paper: None, seed: params.seed };
    let found = cluster_with_progress(descriptors, width, &growing, progress)?;
    let candidates = found.candidates.iter();
    let candidates = candidates.map(|each| Candidate { classes: each.clusters, score: each.score });
    Ok((found.labels, candidates.collect()))
}

/// All the objects if the spectral cut can take them, or else a random choice.
fn some_of<'a>(objects: &[&'a [f32]], seed: u64) -> Vec<&'a [f32]> {
    if objects.len() <= CUT_OBJECTS {
        return objects.to_vec();
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let chosen = rand::seq::index::sample(&mut rng, objects.len(), CUT_OBJECTS);
    chosen.into_iter().map(|index| objects[index]).collect()
}

/// Numbers the groups by falling size and then by first member, which no seed affects.
fn largest_first(labels: &[usize]) -> Vec<ClassId> {
    let groups = labels.iter().max().map_or(0, |last| last + 1);
    let (mut sizes, mut firsts) = (vec![0_usize; groups], vec![usize::MAX; groups]);
    for (object, &label) in labels.iter().enumerate() {
        sizes[label] += 1;
        firsts[label] = firsts[label].min(object);
    }
    let mut order: Vec<usize> = (0..groups).collect();
    order.sort_by_key(|&label| (std::cmp::Reverse(sizes[label]), firsts[label]));
    let mut class_of = vec![ClassId(0); groups];
    order.into_iter().enumerate().for_each(|(class, label)| class_of[label] = ClassId(class));
    labels.iter().map(|&label| class_of[label]).collect()
}
