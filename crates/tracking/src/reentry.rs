//! Gives a moving object that comes back into sight the number that it had.

use rstar::Envelope;

use crate::bounds::{distance, grown};
use crate::store::Store;
use crate::{InstanceId, Track};

/// A new track is compared with the lost ones at these counts of sightings, as its size firms up.
const COMPARED_AT: [u32; 4] = [6, 12, 24, 48];
/// It must be within this many times its own size of where the other was lost.
const REACH: f32 = 3.0;
/// Their sizes must be within this ratio.
const SIZE_RATIO: f32 = 1.3;

/// The nearest track that moved, had this one's size, and was lost before this one appeared.
pub(crate) fn earlier_self(store: &Store, track: &Track) -> Option<InstanceId> {
    if !(track.motion.moving && COMPARED_AT.contains(&track.sightings)) {
        return None;
    }
    let bounds = track.shape.bounds();
    let is_alike = |other: &Track| {
        other.motion.moved_at.is_some()
            && (other.motion.moving || other.gone)
            && other.last_seen < track.first_seen
            && other.size.max(track.size) < SIZE_RATIO * other.size.min(track.size)
    };
    let alike =
        store.within(grown(&bounds, REACH * track.size)).filter(|(other, _)| is_alike(other));
    let apart = alike.map(|(other, place)| (distance(place.center(), bounds.center()), other.id));
    apart.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The track goes on under the earlier number.
pub(crate) fn resume(store: &mut Store, id: InstanceId, earlier: InstanceId) -> Option<()> {
    let (mut track, earlier) = (store.remove(id)?, store.remove(earlier)?);
    track.id = earlier.id;
    track.inherit_ids(earlier.former_ids, id);
    track.links.clear();
    track.sightings = track.sightings.saturating_add(earlier.sightings);
    (track.first_seen, track.size) = (earlier.first_seen, earlier.size.max(track.size));
    store.insert(track);
    Some(())
}
