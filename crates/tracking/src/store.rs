//! The tracks, by number and by place.

use std::collections::{BTreeMap, BTreeSet};

use rstar::RTree;
use rstar::primitives::{GeomWithData, Rectangle};
use serde::{Deserialize, Serialize};

use crate::bounds::Bounds;
use crate::{InstanceId, Track};
use objdisc_geometry::Point;

type Entry = GeomWithData<Rectangle<Point>, InstanceId>;

/// A track is taken out to be changed, so the index always holds its true box.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Track>", into = "Vec<Track>")]
pub(crate) struct Store {
    tracks: BTreeMap<InstanceId, (Track, Bounds)>,
    index: RTree<Entry>,
    /// Has all the tracks that are moving and not gone.
    moving: BTreeSet<InstanceId>,
}

impl Store {
    pub fn get(&self, id: InstanceId) -> Option<&Track> {
        self.tracks.get(&id).map(|(track, _)| track)
    }

    /// For changes that leave the shape alone.
    pub fn get_mut(&mut self, id: InstanceId) -> Option<&mut Track> {
        self.tracks.get_mut(&id).map(|(track, _)| track)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Track> {
        self.tracks.values().map(|(track, _)| track)
    }

    pub fn insert(&mut self, track: Track) {
        // A damaged track is kept out of the index until validation refuses it.
        let bounds =
            if track.shape.is_valid() { track.shape.bounds() } else { crate::bounds::around([]) };
        self.index.insert(Entry::new(bounds.into(), track.id));
        self.moving.extend(track.motion.moving.then_some(track.id));
        self.tracks.insert(track.id, (track, bounds));
    }

    pub fn remove(&mut self, id: InstanceId) -> Option<Track> {
        let (track, bounds) = self.tracks.remove(&id)?;
        self.index.remove(&Entry::new(bounds.into(), id));
        Some(track)
    }

    /// Marks the moving tracks that have been out of sight for too long as gone.
    pub fn mark_lost(&mut self, time: f64) {
        self.moving.retain(|id| {
            let Some((track, _)) = self.tracks.get_mut(id) else { return false };
            track.gone |= track.is_lost(time);
            track.motion.moving && !track.gone
        });
    }

    /// The tracks whose boxes meet `region`, with those boxes, in order of number.
    pub fn within(&self, region: Bounds) -> impl Iterator<Item = &(Track, Bounds)> {
        let mut ids: Vec<_> =
            self.index.locate_in_envelope_intersecting(region).map(|entry| entry.data).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter().filter_map(|id| self.tracks.get(&id))
    }
}

impl From<Vec<Track>> for Store {
    fn from(tracks: Vec<Track>) -> Self {
        let mut store = Self::default();
        tracks.into_iter().for_each(|track| store.insert(track));
        store
    }
}

impl From<Store> for Vec<Track> {
    fn from(store: Store) -> Self {
        store.tracks.into_values().map(|(track, _)| track).collect()
    }
}
