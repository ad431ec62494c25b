//! The steps by which an association starts, changes and retires tracks.

use std::collections::BTreeMap;

use objdisc_geometry::Point;
use rayon::prelude::*;

use crate::InstanceId;
use crate::association::{Absence, Assignment, Owner};
use crate::fusion::{Context, fuse, split_off};
use crate::patch::Patch;
use crate::shape::Reading;
use crate::store::Store;

/// The frames between searches of the whole map for tracks to drop.
const SWEEP_INTERVAL: u64 = 64;

/// Gives each patch with no owner a new track, whose number `start` returns.
pub(crate) fn start_tracks(
    patches: &[Patch],
    assignments: &mut [Assignment],
    mut start: impl FnMut() -> InstanceId,
) {
    for (patch, assignment) in patches.iter().zip(assignments) {
        if assignment.owners.is_empty() {
            let members = (0..patch.points.len()).collect();
            assignment.owners.push(Owner { id: start(), members, is_main: true, jump: None });
        }
    }
}

/// Moves surface from donors to the owners of its patch. Returns the donors that lost much.
pub(crate) fn move_parts(
    store: &mut Store,
    patches: &[Patch],
    assignments: &[Assignment],
) -> Vec<InstanceId> {
    let mut donors = Vec::new();
    for (patch, assignment) in patches.iter().zip(assignments) {
        for &id in &assignment.donors {
            let Some(mut donor) = store.remove(id) else { continue };
            let mut keeps = Vec::new();
            for (_, reading) in readings(patches, assignments).filter(|(owner, _)| owner.id == id) {
                keeps.extend(reading.points());
            }
            let part = split_off(&mut donor, patch, &keeps);
            if 4 * part.points.len() > donor.shape.points.len() {
                donors.push(id);
            }
            if let Some(mut heir) = store.remove(assignment.owners[0].id) {
                if !donor.motion.moving {
                    heir.shape.absorb(&part, 0);
                }
                store.insert(heir);
            }
            store.insert(donor);
        }
    }
    donors
}

pub(crate) fn fuse_all(
    store: &mut Store,
    patches: &[Patch],
    assignments: &[Assignment],
    context: &Context,
) {
    let mut by_track = BTreeMap::<_, (Vec<_>, Option<Point>)>::new();
    for (owner, reading) in readings(patches, assignments) {
        let entry = by_track.entry(owner.id).or_default();
        entry.0.push(reading);
        entry.1 = entry.1.or(owner.jump);
    }
    let take = |(id, seen)| Some((store.remove(id)?, seen));
    let mut seen: Vec<_> = by_track.into_iter().filter_map(take).collect();
    seen.par_iter_mut().for_each(|(track, (readings, jump))| fuse(track, readings, *jump, context));
    seen.into_iter().for_each(|(track, _)| store.insert(track));
}

/// Notes what a frame failed to show. Returns the tracks that are dropped.
pub(crate) fn retire(
    store: &mut Store,
    absent: &[(InstanceId, Absence)],
    context: &Context,
) -> Vec<InstanceId> {
    for &(id, absence) in absent {
        match (store.get_mut(id), absence) {
            (Some(track), Absence::Empty) => track.note_empty(),
            (Some(track), Absence::Missed) => track.misses = track.misses.saturating_add(1),
            (None, _) => {}
        }
    }
    store.mark_lost(context.frame.time);
    if !context.number.is_multiple_of(SWEEP_INTERVAL) {
        return Vec::new();
    }
    let expired = store.iter().filter(|track| track.is_expired(context.number));
    let expired: Vec<_> = expired.map(|track| track.id).collect();
    expired.iter().for_each(|&id| _ = store.remove(id));
    expired
}

/// In a segment that several tracks share only the largest grows, or a cup would creep over its
/// table.
fn readings<'a>(
    patches: &'a [Patch],
    assignments: &'a [Assignment],
) -> impl Iterator<Item = (&'a Owner, Reading<'a>)> {
    patches.iter().zip(assignments).flat_map(|(patch, assignment)| {
        assignment.owners.iter().enumerate().map(move |(rank, owner)| {
            (
                owner,
                Reading {
                    patch,
                    members: &owner.members,
                    is_main: owner.is_main,
                    extends: rank == 0,
                },
            )
        })
    })
}
