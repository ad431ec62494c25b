//! Finds the classes of a map's objects, here or on a thread of its own.

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use objdisc_geometry::Point;
use objdisc_tracking::InstanceId;
use rayon::prelude::*;

use super::view::View;
use crate::scans::{self, Candidate, Model, Params, Scan, discover_scans};
use crate::{Error, Progress, UNWATCHED};

/// What finding the classes of a map gave.
#[derive(Clone, Debug, Default)]
pub struct Classes {
    /// Each object, with what the model makes of its best view.
    pub objects: Vec<(InstanceId, scans::Object)>,
    /// The evidence for each number of classes, if the number was chosen from the data.
    pub candidates: Vec<Candidate>,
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
    pub learnt: bool,
}

pub(super) type Found = (Model, Classes);

impl Task {
    pub fn run(self, progress: Progress) -> Result<Found, Error> {
        let best = |subject: &Subject| subject.views[0].scan(self.up, &self.params);
        let scans = self.subjects.par_iter().map(best).collect::<Result<Vec<Scan>, _>>()?;
        let (model, objects, candidates) = match self.base {
            Some(mut model) => {
                let new = scans.iter().zip(&self.subjects).filter(|(_, subject)| !subject.learnt);
                model.learn_scans(
                    &new.map(|(scan, _)| scan.clone()).collect::<Vec<_>>(),
                    progress,
                )?;
                let objects = model.classify_scans(&scans, UNWATCHED)?;
                (model, objects, Vec::new())
            }
            None => {
                let found = discover_scans(&scans, &self.params, progress)?;
                (found.model, found.objects, found.candidates)
            }
        };
        let objects = self.subjects.iter().map(|subject| subject.id).zip(objects).collect();
        Ok((model, Classes { objects, candidates }))
    }

    /// Runs it on one thread, so that it takes none from the frames.
    pub fn spawn(self, due: f64) -> Option<Job> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().ok()?;
        let work = move || pool.install(|| self.run(UNWATCHED));
        Some(Job { due, thread: thread::Builder::new().spawn(work).ok()? })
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
