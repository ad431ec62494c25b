//! Gives an object that comes back into sight, or has shifted unseen, the number that it had.

use rstar::Envelope;

use crate::bounds::{around, distance, grown};
use crate::store::Store;
use crate::{InstanceId, Track};

/// A new track is compared with the lost ones at these counts of sightings, as its size firms up.
const COMPARED_AT: [u32; 4] = [6, 12, 24, 48];
/// It must be within this many times its own size of where the other was lost.
const MOVING_REACH: f32 = 3.0;
const STANDING_REACH: f32 = 0.5;
/// Their sizes must be within this ratio.
const SIZE_RATIO: f32 = 1.3;

/// Gives those of the `seen` tracks that are back their earlier numbers. Returns the numbers that
/// end and go on.
pub(crate) fn resume_returned(
    store: &mut Store,
    seen: impl Iterator<Item = InstanceId>,
) -> Vec<(InstanceId, InstanceId)> {
    let resumed = seen.filter_map(|id| {
        let earlier = earlier_self(store, store.get(id)?)?;
        resume(store, id, earlier).map(|()| (id, earlier))
    });
    resumed.collect()
}

/// The nearest track of this one's size that was lost before this one appeared.
fn earlier_self(store: &Store, track: &Track) -> Option<InstanceId> {
    if !COMPARED_AT.contains(&track.sightings) {
        return None;
    }
    let (middle, moving) = (track.shape.bounds().center(), track.motion.moving);
    let reach = track.size * if moving { MOVING_REACH } else { STANDING_REACH };
    let is_alike = |other: &Track| {
        (other.gone || (moving && other.motion.moving))
            && other.motion.moved_at.is_some() == moving
            && other.last_seen < track.first_seen
            && other.size.max(track.size) < SIZE_RATIO * other.size.min(track.size)
    };
    let alike = store.within(grown(&around([middle]), reach)).filter(|(other, _)| is_alike(other));
    let apart = alike.map(|(other, place)| (distance(place.center(), middle), other.id));
    apart.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
}

/// The track goes on under the earlier number.
fn resume(store: &mut Store, id: InstanceId, earlier: InstanceId) -> Option<()> {
    let (mut track, earlier) = (store.remove(id)?, store.remove(earlier)?);
    track.id = earlier.id;
    track.inherit_ids(earlier.former_ids, id);
    track.links.clear();
    track.sightings = track.sightings.saturating_add(earlier.sightings);
    (track.first_seen, track.size) = (earlier.first_seen, earlier.size.max(track.size));
    store.insert(track);
    Some(())
}
