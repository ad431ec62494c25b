//! The best few views of an object, and the class that they vote for.

use std::collections::BTreeMap;
use std::sync::Arc;

use objdisc_classes::ClassId;
use serde::{Deserialize, Serialize};

use super::view::{POINTS, View};

/// The views that are kept of one object.
const VIEWS: usize = 4;
/// A sighting that is this much better than the best view is kept at once.
const BETTER: f32 = 1.3;
/// Another class must have this many times the votes of the present one to replace it.
const MARGIN: f32 = 2.0;

/// How much of an object a sighting shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Coverage {
    pub points: usize,
    /// Of its box.
    pub diagonal: f32,
}

impl Coverage {
    /// Highest for a sighting with many points and the size of the whole object.
    fn quality(self, diagonal: f32) -> f32 {
        let likeness =
            self.diagonal.min(diagonal) / self.diagonal.max(diagonal).max(f32::MIN_POSITIVE);
        likeness.powi(3) * (self.points.min(4 * POINTS) as f32).sqrt()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Appearance {
    /// The best first. They are shared with the thread that finds classes.
    views: Vec<(Coverage, Arc<View>)>,
    /// The summed confidence of the views that were taken for each class.
    votes: BTreeMap<ClassId, f32>,
    voters: u32,
    pub class: Option<ClassId>,
    /// Whether the model has learnt from this object.
    pub learnt: bool,
    /// Whether the user has given it its class.
    labeled: bool,
}

impl Appearance {
    /// Views are taken ever more rarely, so the cost of an object in plain sight dies away.
    pub fn wants(&self, coverage: Coverage, diagonal: f32, sightings: u32) -> bool {
        let best = self.views.iter().map(|(kept, _)| kept.quality(diagonal)).fold(0.0, f32::max);
        let quality = coverage.quality(diagonal);
        quality >= BETTER * best || (sightings.is_power_of_two() && quality * BETTER >= best)
    }

    pub fn keep(&mut self, coverage: Coverage, view: View, diagonal: f32) {
        self.views.insert(0, (coverage, Arc::new(view)));
        self.views.sort_by(|a, b| b.0.quality(diagonal).total_cmp(&a.0.quality(diagonal)));
        self.views.truncate(VIEWS);
    }

    /// Its views show more than it is, now that it has lost a part.
    pub fn forget_views(&mut self) {
        self.views.iter_mut().for_each(|(coverage, _)| coverage.points = 0);
    }

    pub fn views(&self) -> impl Iterator<Item = &Arc<View>> {
        let current = self.views.iter().enumerate().filter(|(at, it)| *at == 0 || it.0.points > 0);
        current.map(|(_, (_, view))| view)
    }

    pub fn vote(&mut self, class: Option<ClassId>, confidence: f32) {
        if self.labeled {
            return;
        }
        self.voters = self.voters.saturating_add(1);
        let Some(class) = class else { return };
        *self.votes.entry(class).or_default() += confidence;
        if self.votes[&class] >= MARGIN * self.votes_for(self.class) {
            self.class = Some(class);
        }
    }

    /// The votes were for the classes of another model. A user's label outlasts them.
    pub fn clear_votes(&mut self) {
        if !self.labeled {
            (self.votes, self.voters, self.class) = (BTreeMap::new(), 0, None);
        }
    }

    /// Counts these votes alone. The first is the best view's, which the margin favours.
    pub fn recount(&mut self, votes: &[(Option<ClassId>, f32)]) {
        self.clear_votes();
        votes.iter().for_each(|&(class, confidence)| self.vote(class, confidence));
    }

    pub fn label(&mut self, class: Option<ClassId>) {
        self.labeled = false;
        self.recount(&[(class, 1.0)]);
        self.labeled = true;
    }

    pub fn confidence(&self) -> f32 {
        (self.votes_for(self.class) / self.voters.max(1) as f32).min(1.0)
    }

    fn votes_for(&self, class: Option<ClassId>) -> f32 {
        class.and_then(|class| self.votes.get(&class)).copied().unwrap_or(0.0)
    }

    pub fn is_valid(&self, classes: usize) -> bool {
        self.views.iter().all(|(_, view)| view.is_valid())
            && self.votes.keys().chain(&self.class).all(|class| class.0 < classes)
    }
}
