//! One remembered class, and how far a descriptor lies from it.

use objdisc_hierarchy::l1;
use serde::{Deserialize, Serialize};

use crate::descriptors::hash;

/// A bounded sample of the descriptors of one class. It is empty once labels have merged it into
/// another.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Class {
    /// The labelled ones first, and then in order of their hashes.
    pub exemplars: Vec<Exemplar>,
    /// Their mean, by which the classes worth a closer look are picked.
    pub mean: Vec<f32>,
    /// Not a `String`, for which a decoder allocates whatever length a damaged file claims.
    pub name: Vec<char>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Exemplar {
    pub descriptor: Vec<f32>,
    /// How far the exemplars around this one lie from each other.
    pub spread: f32,
    /// Whether the user has given it the name of its class. It is then never forgotten.
    pub labeled: bool,
}

impl Class {
    /// Adds objects, each with whether it is labelled, and keeps the `capacity` of least hash. That
    /// is a uniform sample of all that were ever added. An object within `resolution` of an
    /// exemplar is no news, and is left out.
    pub fn add(&mut self, mut objects: Vec<(&[f32], bool)>, capacity: usize, resolution: f32) {
        objects.sort_by_cached_key(|&(descriptor, labeled)| (!labeled, hash(descriptor)));
        let most = self.exemplars.len() + capacity;
        for (descriptor, labeled) in objects {
            let is_copy = |known: &Exemplar| l1(&known.descriptor, descriptor) <= resolution;
            if labeled || (self.exemplars.len() < most && !self.exemplars.iter().any(is_copy)) {
                self.exemplars.push(Exemplar {
                    descriptor: descriptor.to_vec(),
                    spread: 1.0,
                    labeled,
                });
            }
        }
        self.exemplars.sort_by_cached_key(|each| (!each.labeled, hash(&each.descriptor)));
        self.exemplars.dedup_by(|a, b| a.descriptor == b.descriptor);
        self.exemplars.truncate(capacity.max(self.exemplars.partition_point(|each| each.labeled)));

        let weight = (self.exemplars.len() as f32).recip();
        self.mean.fill(0.0);
        for Exemplar { descriptor, .. } in &self.exemplars {
            self.mean.iter_mut().zip(descriptor).for_each(|(mean, value)| *mean += weight * value);
        }
    }

    pub fn reach(&self, descriptor: &[f32]) -> Reach {
        let nearer = |reach: Reach, exemplar: &Exemplar| {
            reach.with(l1(&exemplar.descriptor, descriptor), exemplar.spread)
        };
        self.exemplars.iter().fold(Reach::NONE, nearer)
    }
}

/// The two exemplars nearest to a descriptor, so that one stray cannot speak for its class.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reach {
    nearest: [f32; 2],
    /// That of the nearest.
    pub spread: f32,
    /// Whether the descriptor is itself an exemplar. It then does not count among the nearest.
    pub remembered: bool,
}

impl Reach {
    pub const NONE: Self = Self { nearest: [f32::INFINITY; 2], spread: 1.0, remembered: false };

    pub fn with(self, distance: f32, spread: f32) -> Self {
        if distance == 0.0 {
            return Self { remembered: true, ..self };
        }
        let [first, second] = self.nearest;
        let spread = if distance < first { spread } else { self.spread };
        Self { nearest: [first.min(distance), second.min(first.max(distance))], spread, ..self }
    }

    /// The mean distance to the nearest exemplars; infinite if there are none.
    pub fn distance(self) -> f32 {
        let [first, second] = self.nearest;
        if second.is_finite() { first.midpoint(second) } else { first }
    }

    /// Whether the descriptor is an exemplar, or within `resolution` of one.
    pub fn is_copy(self, resolution: f32) -> bool {
        self.remembered || self.nearest[0] <= resolution
    }

    /// The [`distance`](Self::distance) in the unit of the limits.
    pub fn scaled(self) -> f32 {
        scaled(self.distance(), self.spread)
    }
}

/// A loose class reaches further than a tight one, but only by the root of its spread, or it would
/// take in every stranger.
pub(super) fn scaled(distance: f32, spread: f32) -> f32 {
    distance / spread.sqrt()
}

/// The classes whose exemplars are compared with an object.
const SHORTLIST: usize = 16;

/// The reach of a descriptor to the classes whose means are nearest.
pub(super) fn survey(classes: &[Class], descriptor: &[f32]) -> Vec<(usize, Reach)> {
    let filled = classes.iter().enumerate().filter(|(_, class)| !class.exemplars.is_empty());
    let mut shortlist: Vec<_> =
        filled.map(|(at, class)| (l1(&class.mean, descriptor), at)).collect();
    if shortlist.len() > SHORTLIST {
        shortlist.select_nth_unstable_by(SHORTLIST, |a, b| a.0.total_cmp(&b.0));
        shortlist.truncate(SHORTLIST);
    }
    shortlist.into_iter().map(|(_, at)| (at, classes[at].reach(descriptor))).collect()
}
