//! Decides which tracks each patch of a frame shows.

use objdisc_geometry::Point;
use objdisc_geometry::vector::{centroid, sub};
use rayon::prelude::*;
use rstar::Envelope;

use crate::InstanceId;
use crate::bounds::{diagonal, distance};
use crate::frame::Placed;
use crate::nearest::nearest_within;
use crate::overlap::{Candidate, Overlap, overlaps};
use crate::patch::Patch;
use crate::range_image::{RangeImage, Tally};

/// A patch and a track that do not overlap can be one object if their sizes are within this ratio.
const SIZE_RATIO: f32 = 1.7;
/// Absence counts only from this many times the usual distance of an object's sightings. From
/// farther off, the sensor may just fail to resolve it.
const TRUSTED_RANGE: f32 = 1.2;
/// An empty place also counts from within this many times the object's size.
const TRUSTED_SIZES: f32 = 8.0;

/// A track that a patch shows.
pub(crate) struct Owner {
    pub id: InstanceId,
    /// Places in the patch.
    pub members: Vec<usize>,
    /// Whether no other patch shows more of the track.
    pub is_main: bool,
    /// How far the track is from its place, if it was found beside it.
    pub jump: Option<Point>,
}

/// What became of one patch.
#[derive(Default)]
pub(crate) struct Assignment {
    /// The one with the most points first. With none, the patch starts a track.
    pub owners: Vec<Owner>,
    /// Tracks that held the patch's surface, and now give it up.
    pub donors: Vec<InstanceId>,
}

/// What a frame says of a track that it does not show.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Absence {
    /// Its place is empty.
    Empty,
    /// Its surface is there, but in no segment of its own.
    Missed,
}

pub(crate) struct Association {
    /// One for each patch.
    pub assignments: Vec<Assignment>,
    pub absent: Vec<(InstanceId, Absence)>,
}

pub(crate) fn associate(
    frame: &Placed,
    image: &RangeImage,
    patches: &[Patch],
    candidates: &[Candidate],
) -> Association {
    let overlaps: Vec<_> =
        patches.par_iter().map(|patch| overlaps(patch, candidates, |track| !track.gone)).collect();
    let mains = main_patches(&overlaps, candidates.len());
    let assign =
        |(at, overlaps)| assign(&patches[at], overlaps, candidates, |it| mains[it] == Some(at));
    let mut assignments: Vec<_> = overlaps.into_iter().enumerate().map(assign).collect();

    let unseen = candidates.iter().zip(mains).filter(|(_, main)| main.is_none());
    let look = |it: &Candidate| image.tally(it.probes(), frame.tolerance(it.bounds.center()));
    let mut unseen: Vec<_> = unseen.map(|(candidate, _)| (candidate, look(candidate))).collect();
    recover(patches, &mut assignments, &mut unseen);
    let absent =
        unseen.iter().filter_map(|(it, tally)| Some((it.track.id, absence(frame, it, tally)?)));
    Association { assignments, absent: absent.collect() }
}

/// For each candidate, the patch that shows most of it.
fn main_patches(overlaps: &[Vec<Overlap>], candidates: usize) -> Vec<Option<usize>> {
    let mut mains = vec![(None, 0.0); candidates];
    for (patch, overlaps) in overlaps.iter().enumerate() {
        for overlap in overlaps {
            if overlap.strength >= mains[overlap.candidate].1 {
                mains[overlap.candidate] = (Some(patch), overlap.strength);
            }
        }
    }
    mains.into_iter().map(|(patch, _)| patch).collect()
}

/// A track keeps a patch besides its main one only if most frames had that part in the main one.
fn assign(
    patch: &Patch,
    overlaps: Vec<Overlap>,
    candidates: &[Candidate],
    is_main: impl Fn(usize) -> bool,
) -> Assignment {
    let has_main = overlaps.iter().any(|overlap| is_main(overlap.candidate));
    let mut assignment = Assignment::default();
    for Overlap { candidate, members, cohesive, .. } in overlaps {
        let (track, is_main) = (candidates[candidate].track, is_main(candidate));
        let voters = if has_main { members.len() } else { patch.points.len() };
        if is_main || 2 * cohesive > voters {
            assignment.owners.push(Owner { id: track.id, members, is_main, jump: None });
        } else if 2 * cohesive <= members.len() {
            assignment.donors.push(track.id);
        }
    }
    share_out_the_rest(patch, &mut assignment.owners);
    assignment
}

/// Gives each point that lies on no owner to the owner of the nearest point that does.
fn share_out_the_rest(patch: &Patch, owners: &mut [Owner]) {
    if let [only] = owners {
        only.members = (0..patch.points.len()).collect();
        return;
    }
    let mut is_owned = vec![false; patch.points.len()];
    let (mut owned, mut owner_of) = (Vec::new(), Vec::new());
    for (at, owner) in owners.iter().enumerate() {
        for &member in &owner.members {
            is_owned[member] = true;
            owned.push(patch.points[member]);
            owner_of.push(at);
        }
    }
    let rest = (0..is_owned.len()).filter(|&member| !is_owned[member]);
    let (rest, points): (Vec<_>, Vec<_>) =
        rest.map(|member| (member, patch.points[member])).unzip();
    for (member, found) in rest.into_iter().zip(nearest_within(&points, &owned, f32::MAX)) {
        if let Some(found) = found {
            owners[owner_of[found.index]].members.push(member);
        }
    }
}

/// Gives patches with no owner to unseen tracks that have moved, drifted or come back, the closest
/// pairs first. Those tracks leave `unseen`.
fn recover(
    patches: &[Patch],
    assignments: &mut [Assignment],
    unseen: &mut Vec<(&Candidate, Tally)>,
) {
    let orphans: Vec<_> =
        (0..patches.len()).filter(|&at| assignments[at].owners.is_empty()).collect();
    let mut pairs = Vec::new();
    for (at, (candidate, tally)) in unseen.iter().enumerate() {
        let fit =
            |&patch: &usize| Some((recovery_cost(&patches[patch], candidate, tally)?, patch, at));
        pairs.extend(orphans.iter().filter_map(fit));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut found = vec![false; unseen.len()];
    for (_, patch, at) in pairs {
        if assignments[patch].owners.is_empty() && !std::mem::replace(&mut found[at], true) {
            let (track, patch_center) = (unseen[at].0.track, patches[patch].center);
            let center = centroid(track.shape.points.iter().copied()).unwrap_or(patch_center);
            assignments[patch].owners.push(Owner {
                id: track.id,
                members: (0..patches[patch].points.len()).collect(),
                is_main: true,
                jump: Some(sub(patch_center, center)),
            });
        }
    }
    let mut found = found.into_iter();
    unseen.retain(|_| found.next() != Some(true));
}

/// From 0 to 1 if the patch could be the track, and lower the likelier that is.
fn recovery_cost(patch: &Patch, candidate: &Candidate, tally: &Tally) -> Option<f32> {
    let track = candidate.track;
    let [size, other] = [patch.bounds, candidate.bounds].map(|it| diagonal(&it) + patch.tolerance);
    let (smaller, larger) = (size.min(other), size.max(other));
    let (gate, ratio) = match (track.gone, track.motion.moving) {
        (true, true) => return None,
        (true, false) => (smaller / 2.0, SIZE_RATIO),
        // What comes out from behind something shows only a part at first.
        (false, true) => (
            larger / 2.0 + distance(candidate.travel, [0.0; 3]) / 2.0 + patch.tolerance,
            2.0 * SIZE_RATIO,
        ),
        (false, false) if tally.free > tally.occupied + tally.hidden => (smaller, SIZE_RATIO),
        // What comes towards the sensor hides the place that it has just left.
        (false, false) if candidate.is_recent && tally.free + tally.hidden > tally.occupied => {
            (smaller / 2.0, SIZE_RATIO)
        }
        (false, false) => (2.0 * patch.tolerance, SIZE_RATIO),
    };
    let cost = distance(patch.bounds.center(), candidate.bounds.center()) / gate;
    (cost < 1.0 && larger < ratio * smaller).then_some(cost)
}

fn absence(frame: &Placed, candidate: &Candidate, tally: &Tally) -> Option<Absence> {
    let Tally { free, occupied, hidden, all } = *tally;
    let track = candidate.track;
    let range = frame.range(candidate.bounds.center());
    let is_near = range <= TRUSTED_RANGE * track.range;
    if track.gone {
        None
    } else if free > 2 * (occupied + hidden) && 8 * free >= all {
        (is_near || range < TRUSTED_SIZES * track.size).then_some(Absence::Empty)
    } else {
        (is_near && occupied > free + hidden && 4 * occupied >= all).then_some(Absence::Missed)
    }
}
