//! Merges tracks that most frames show as one segment.

use std::collections::BTreeMap;

use crate::association::Assignment;
use crate::bounds::distance;
use crate::store::Store;
use crate::track::{COASTING, Link};
use crate::{InstanceId, Track};

/// The most tracks in one segment, and the most neighbours of one track, whose votes are kept.
const MAX_LINKS: usize = 24;
/// A merge is harder to undo than to put off, so it takes this many votes for each one against.
const MAJORITY: f32 = 1.5;

/// Counts the frame's votes. Returns the merges, each as the number that ends and the one that
/// goes on.
pub(crate) fn merge_by_votes(
    store: &mut Store,
    assignments: &[Assignment],
) -> Vec<(InstanceId, InstanceId)> {
    let mut patch_of = BTreeMap::new();
    for (patch, assignment) in assignments.iter().enumerate() {
        let mains = assignment.owners.iter().filter(|owner| owner.is_main);
        let ids: Vec<_> = mains.map(|owner| owner.id).take(MAX_LINKS).collect();
        patch_of.extend(ids.iter().map(|&id| (id, patch)));
        for (at, &a) in ids.iter().enumerate() {
            ids[..at].iter().for_each(|&b| _ = link(store, a.min(b), a.max(b)));
        }
    }
    let mut due = Vec::new();
    for (&id, patch) in &patch_of {
        let Some(track) = store.get_mut(id) else { continue };
        for link in &mut track.links {
            match patch_of.get(&link.other) {
                Some(other) if other == patch => {
                    link.together = link.together.saturating_add(1);
                    due.extend(
                        (link.together as f32 > MAJORITY * link.apart as f32)
                            .then_some((id, link.other)),
                    );
                }
                Some(_) => link.apart = link.apart.saturating_add(1),
                None => {}
            }
        }
    }
    due.into_iter().filter_map(|(a, b)| merge(store, a, b)).collect()
}

/// Links two tracks that share a segment for the first time. Until now they were seen apart.
fn link(store: &mut Store, id: InstanceId, other: InstanceId) -> Option<()> {
    let sightings = store.get(other)?.sightings;
    let track = store.get_mut(id)?;
    if track.links.iter().all(|link| link.other != other) {
        let apart = sightings.min(track.sightings).saturating_sub(1);
        track.links.push(Link { other, together: 0, apart });
        track.links.drain(..track.links.len().saturating_sub(MAX_LINKS));
    }
    Some(())
}

/// The larger track goes on. Tracks merge only if they move alike, and a pause does not count.
fn merge(store: &mut Store, a: InstanceId, b: InstanceId) -> Option<(InstanceId, InstanceId)> {
    let (first, second) = (store.get(a)?, store.get(b)?);
    let [one, other] = [first, second].map(|track| track.motion.velocity);
    let is_alike = 2.0 * distance(one, other) <= distance(one, [0.0; 3]);
    let has_moved =
        |it: &Track| it.motion.moved_at.is_some_and(|then| it.last_seen - then < 2.0 * COASTING);
    if !is_alike || has_moved(first) != has_moved(second) {
        return None;
    }
    let weight = |track: &Track| track.shape.area() * track.sightings as f32;
    let (ending, lasting) = if weight(first) < weight(second) { (a, b) } else { (b, a) };
    let (ended, mut track) = (store.remove(ending)?, store.remove(lasting)?);
    track.shape.absorb(&ended.shape, 1);
    track.inherit_ids(ended.former_ids, ending);
    track.links.retain(|link| link.other != ending);
    track.structure_votes =
        track.structure_votes.max(if track.is_structure() { ended.structure_votes } else { 0 });
    track.sightings = track.sightings.max(ended.sightings);
    track.first_seen = track.first_seen.min(ended.first_seen);
    track.motion.restart();
    store.insert(track);
    Some((ending, lasting))
}
