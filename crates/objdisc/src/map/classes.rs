//! Finds the classes of a map's objects, here or on a thread of its own.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use objdisc_classes::ClassId;
use objdisc_geometry::Point;
use objdisc_tracking::InstanceId;

use super::view::{View, scan_of};
use crate::scans::{self, Candidate, Model, Params, Scan, discover_labeled};
use crate::{Error, Progress, UNWATCHED};

/// What finding the classes of a map gave.
#[derive(Clone, Debug, Default)]
pub struct Classes {
    /// Each object, with what the model makes of its best view.
    pub objects: Vec<(InstanceId, scans::Object)>,
    /// The evidence for each number of classes, if the number was chosen from the data.
    pub candidates: Vec<Candidate>,
}

/// A user's name for one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The object.
    pub instance: InstanceId,
    /// What it is.
    pub name: String,
}

/// All that is needed to find classes, apart from the map.
pub(super) struct Task {
    pub params: Params,
    pub up: Option<Point>,
    /// A model whose classes are kept.
    pub base: Option<Model>,
    pub subjects: Vec<Subject>,
}

pub(super) struct Subject {
    pub id: InstanceId,
    /// The best first.
    pub views: Vec<Arc<View>>,
    /// Under the last model.
    pub class: Option<ClassId>,
    pub learnt: bool,
    pub label: Option<String>,
}

pub(super) struct Found {
    pub model: Model,
    pub classes: Classes,
    /// For each object, the class and confidence of each view.
    pub votes: Vec<Vec<(Option<ClassId>, f32)>>,
}

impl Task {
    /// Classes are found among the objects' best views, so that each object counts once. The other
    /// views then vote too.
    pub fn run(mut self, progress: Progress) -> Result<Found, Error> {
        let (model, objects, candidates) = match self.base.take() {
            Some(mut model) => {
                let new: Vec<_> =
                    self.subjects.iter().filter(|it| !it.learnt || it.label.is_some()).collect();
                model.learn_labeled(&self.best_views(&new)?, &labels(&new), progress)?;
                let all = self.best_views(&Vec::from_iter(&self.subjects))?;
                let objects = model.classify_scans(&all, UNWATCHED)?;
                (model, objects, Vec::new())
            }
            None => {
                let all = Vec::from_iter(&self.subjects);
                let mut found = discover_labeled(
                    &self.best_views(&all)?,
                    &labels(&all),
                    &self.params,
                    progress,
                )?;
                let pairs = self
                    .subjects
                    .iter()
                    .zip(&found.objects)
                    .filter_map(|(old, new)| old.class.zip(new.class));
                let numbers = lasting_numbers(pairs, found.model.catalogue().classes());
                found.model.renumber(&numbers)?;
                found.objects.iter_mut().for_each(|object| renumber(object, &numbers));
                (found.model, found.objects, found.candidates)
            }
        };
        let others: Vec<_> =
            self.subjects.iter().flat_map(|it| it.views[1..].iter().map(|view| &**view)).collect();
        let others =
            model.classify_scans(&[scan_of(&others, self.up, &self.params)?], UNWATCHED)?;
        let mut others = others.iter();
        let votes = self.subjects.iter().zip(&objects).map(|(subject, best)| {
            let views = std::iter::once(best).chain(others.by_ref().take(subject.views.len() - 1));
            views.map(|view| (view.class, view.confidence)).collect()
        });
        let votes = votes.collect();
        let objects = self.subjects.iter().map(|subject| subject.id).zip(objects).collect();
        Ok(Found { model, classes: Classes { objects, candidates }, votes })
    }

    fn best_views(&self, subjects: &[&Subject]) -> Result<[Scan; 1], Error> {
        let views: Vec<_> = subjects.iter().map(|subject| &*subject.views[0]).collect();
        Ok([scan_of(&views, self.up, &self.params)?])
    }

    /// Runs it on one thread, so that it takes none from the frames.
    pub fn spawn(self, due: f64) -> Option<Job> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        let work = move || pool.install(|| self.run(UNWATCHED));
        Some(Job { due, thread: thread::Builder::new().spawn(work).ok()? })
    }
}

fn labels(subjects: &[&Subject]) -> Vec<scans::Label> {
    let label = |(segment, it): (usize, &&Subject)| {
        Some(scans::Label { scan: 0, segment, name: it.label.clone()? })
    };
    subjects.iter().enumerate().filter_map(label).collect()
}

/// For each new class, the number under which most objects keep theirs, given each object's old and
/// new class.
fn lasting_numbers(
    objects: impl Iterator<Item = (ClassId, ClassId)>,
    classes: usize,
) -> Vec<ClassId> {
    let mut shared = BTreeMap::<_, usize>::new();
    objects
        .filter(|(old, _)| old.0 < classes)
        .for_each(|pair| *shared.entry(pair).or_default() += 1);
    let mut shared = Vec::from_iter(shared);
    shared.sort_by_key(|&(_, count)| Reverse(count));
    let (mut numbers, mut free) =
        (vec![None; classes], BTreeSet::from_iter((0..classes).map(ClassId)));
    for ((old, new), _) in shared {
        if numbers[new.0].is_none() && free.remove(&old) {
            numbers[new.0] = Some(old);
        }
    }
    numbers.into_iter().filter_map(|number| number.or_else(|| free.pop_first())).collect()
}

fn renumber(object: &mut scans::Object, numbers: &[ClassId]) {
    object.class = object.class.map(|class| numbers[class.0]);
    if object.mixture.len() == numbers.len() {
        let shares = object.mixture.clone();
        numbers.iter().zip(shares).for_each(|(number, share)| object.mixture[number.0] = share);
    }
    for topic in object.topics.iter_mut().flatten() {
        *topic = numbers[usize::from(*topic)].0 as u16;
    }
}

/// A task under way.
#[derive(Debug)]
pub(super) struct Job {
    /// When its result takes effect, on the frames' clock, so that a run can be repeated exactly.
    pub due: f64,
    thread: JoinHandle<Result<Found, Error>>,
}

impl Job {
    /// `None` if the objects could not be grouped. The classes then stay as they were.
    pub fn finish(self) -> Option<Found> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_keeps_the_number_that_most_of_its_objects_had() {
        let objects =
            [(0, 2), (0, 2), (0, 1), (1, 0), (7, 1)].map(|(old, new)| (ClassId(old), ClassId(new)));
        assert_eq!(lasting_numbers(objects.into_iter(), 3), [1, 2, 0].map(ClassId));
    }
}
