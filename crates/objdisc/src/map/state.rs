//! The map, and what it can be asked.

use std::collections::BTreeMap;

use objdisc_classes::ClassId;
use objdisc_geometry::{Cloud, Point};
use objdisc_tracking::{InstanceId, Track, Tracker};
use serde::{Deserialize, Serialize};

use super::Object;
use super::appearance::Appearance;
use super::classes::Job;
use super::up::Up;
use crate::Error;
use crate::scans::{Model, Params};

/// The objects that a sensor has seen, each once, with their classes.
///
/// Its memory follows the number of objects, and the time of a frame follows that frame.
#[derive(Debug, Serialize, Deserialize)]
pub struct Map {
    /// This comes first in the file, where `Model::load` looks for it.
    pub(super) model: Option<Model>,
    pub(super) params: Params,
    /// Whether the model's classes are kept and added to, rather than found again.
    pub(super) keeps_classes: bool,
    pub(super) up: Up,
    pub(super) tracker: Tracker,
    pub(super) appearances: BTreeMap<InstanceId, Appearance>,
    /// The number of objects when classes were last found.
    pub(super) classified: usize,
    #[serde(skip)]
    pub(super) job: Option<Job>,
    #[serde(skip)]
    pub(super) defers_classes: bool,
}

impl Map {
    /// An empty map that discovers its classes as it goes.
    ///
    /// `params.up` is an axis of the map's frame.
    pub fn new(params: Params) -> Self {
        Self {
            model: None,
            params,
            keeps_classes: false,
            up: Up::default(),
            tracker: Tracker::default(),
            appearances: BTreeMap::new(),
            classified: 0,
            job: None,
            defers_classes: false,
        }
    }

    /// An empty map that starts with a model's classes, and adds new kinds to them.
    pub fn with_model(model: Model) -> Self {
        // The model's up was an axis of its own scans.
        let params = Params { up: None, segmented: false, classes: None, ..*model.params() };
        Self { model: Some(model), keeps_classes: true, ..Self::new(params) }
    }

    /// Says which way is up in the map's frame, so that it need not be found.
    ///
    /// # Errors
    /// If the vector is zero or not finite.
    pub fn with_up(mut self, up: Point) -> Result<Self, Error> {
        self.up.settled = Cloud::default().with_up(up)?.up();
        Ok(self)
    }

    /// Leaves all work on classes to [`find_classes`](Self::find_classes), which is quicker when
    /// only the finished map is wanted.
    #[must_use]
    pub fn deferring_classes(self) -> Self {
        Self { defers_classes: true, job: None, ..self }
    }

    /// Each physical thing, in order of number, those that are gone included.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        let up = self.up();
        self.tracker.objects().map(move |track| {
            let ((class, confidence), [first_seen, last_seen]) =
                (self.class_of(track), track.seen());
            Object {
                instance: track.id(),
                class,
                confidence,
                bounds: track.bounds(up),
                sightings: track.sightings() as usize,
                moving: track.is_moving(),
                velocity: track.velocity(),
                gone: track.is_gone(),
                first_seen,
                last_seen,
            }
        })
    }

    pub(super) fn class_of(&self, track: &Track) -> (Option<ClassId>, f32) {
        self.appearances.get(&track.id()).map_or((None, 0.0), |it| (it.class, it.confidence()))
    }

    /// The fused surface of an object in the map's frame, or `None` if there is no such object.
    pub fn shape(&self, instance: InstanceId) -> Option<Cloud> {
        self.tracker.track(instance).map(Track::cloud)
    }

    /// The number by which an object is known now. It differs if the object was merged into
    /// another, and is `None` if it turned out to be no object.
    pub fn current_instance(&self, instance: InstanceId) -> Option<InstanceId> {
        self.tracker.successor(instance).map(Track::id)
    }

    /// The unit vector that points up in the map's frame, if any frame has shown it.
    pub fn up(&self) -> Option<Point> {
        self.up.best()
    }

    /// The number of frames so far.
    pub fn frames(&self) -> u64 {
        self.tracker.frames()
    }

    /// The time of the last frame. It is the caller's own until that fails to advance, as when
    /// another run begins at zero: such a frame counts as 0.1 s after the one before.
    pub fn time(&self) -> f64 {
        self.tracker.time()
    }

    /// The settings.
    pub fn params(&self) -> &Params {
        &self.params
    }

    /// The settings, to change them for the frames and classes to come.
    pub fn params_mut(&mut self) -> &mut Params {
        &mut self.params
    }

    /// The classes, once there are any. The model classifies single scans too.
    pub fn model(&self) -> Option<&Model> {
        self.model.as_ref()
    }

    /// Whether its classes are kept and added to, rather than found again as it grows.
    pub fn keeps_classes(&self) -> bool {
        self.keeps_classes
    }

    /// Names a class. From then on the classes keep their numbers, and new kinds are added to them.
    ///
    /// # Errors
    /// If there is no such class.
    pub fn set_name(&mut self, class: ClassId, name: &str) -> Result<(), Error> {
        let none = objdisc_classes::Error::NoSuchClass { class: class.0, classes: 0 };
        self.model.as_mut().ok_or(none)?.catalogue_mut().set_name(class, name)?;
        (self.keeps_classes, self.job) = (true, None);
        Ok(())
    }
}
