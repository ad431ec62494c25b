//! Shares the points of a frame's segments among the tracks that they show.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use objdisc_geometry::{Point, voxel_thin};
use rstar::Envelope;

use crate::bounds::{self, Bounds};
use crate::frame::{Placed, is_sane};
use crate::nearest::nearest_within;
use crate::{InstanceId, Track};

/// How far from a track's surface, in tolerances, a point can be its own.
const REACH: f32 = 1.3;
/// Consecutive points that are ruled out together. Sensors deliver near points together.
const RUN: usize = 32;

/// The points of one frame that show one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The object.
    pub instance: InstanceId,
    /// Indices in the cloud, ascending.
    pub indices: Vec<u32>,
}

/// Parts of segments, each with its track.
pub(crate) type Parts = Vec<(InstanceId, Vec<u32>)>;

/// Gives each point to the owner whose surface is nearest. The first takes those that are near none.
pub(crate) fn divide(frame: &Placed, segment: &[u32], owners: &[&Track]) -> Parts {
    let Some((first, others)) = owners.split_first() else { return Vec::new() };
    if others.is_empty() {
        return vec![(first.id, segment.to_vec())];
    }
    let points: Vec<_> =
        segment.iter().map(|&index| frame.place(frame.points[index as usize])).collect();
    let runs: Vec<_> =
        points.chunks(RUN).map(|run| bounds::around(run.iter().copied().filter(is_sane))).collect();
    let mut best = vec![(0_u32, f32::INFINITY); segment.len()];
    for (owner, other) in (1..).zip(others) {
        let own = other.shape.bounds();
        let reach = REACH * frame.tolerance(own.center()).max(other.shape.spacing);
        let members = within(&bounds::grown(&own, reach), &points, &runs);
        let near: Vec<_> = members.iter().map(|&member| points[member]).collect();
        for (member, distance) in members.into_iter().zip(distances(&near, other, first, reach)) {
            if distance < best[member].1 {
                best[member] = (owner, distance);
            }
        }
    }
    let mut parts: Parts = owners.iter().map(|owner| (owner.id, Vec::new())).collect();
    parts[0].1.reserve(segment.len());
    segment.iter().zip(best).for_each(|(&index, (owner, _))| parts[owner as usize].1.push(index));
    parts
}

/// The places of the points in `region`, given the box of each run of them.
fn within(region: &Bounds, points: &[Point], runs: &[Bounds]) -> Vec<usize> {
    let (mut members, mut places) = (Vec::new(), Vec::new());
    for (at, run) in points.chunks(RUN).enumerate().filter(|&(at, _)| runs[at].intersects(region)) {
        bounds::inside(region, run, &mut places);
        members.extend(places.iter().map(|place| at * RUN + place));
    }
    members
}

/// Each point's distance from `track`, or infinity if that is out of reach or `rival` is nearer.
fn distances(points: &[Point], track: &Track, rival: &Track, reach: f32) -> Vec<f32> {
    let voxels = voxel_thin(points, track.shape.spacing / 2.0).unwrap_or_default();
    let to_track = nearest_within(&voxels.points, &track.shape.points, reach);
    let to_rival = nearest_within(&voxels.points, &rival.shape.points, reach);
    let won = to_track.into_iter().zip(to_rival).map(|(own, rival)| {
        let own = own.filter(|own| rival.is_none_or(|rival| own.distance < rival.distance));
        own.map_or(f32::INFINITY, |own| own.distance)
    });
    let won: Vec<_> = won.collect();
    voxels
        .voxel_of
        .iter()
        .map(|&voxel| won.get(voxel as usize).copied().unwrap_or(f32::INFINITY))
        .collect()
}

/// One sighting for each track, in order of number.
pub(crate) fn gather(parts: impl IntoIterator<Item = (InstanceId, Vec<u32>)>) -> Vec<Sighting> {
    let mut gathered = BTreeMap::<_, Vec<u32>>::new();
    for (id, indices) in parts.into_iter().filter(|(_, indices)| !indices.is_empty()) {
        match gathered.entry(id) {
            Entry::Vacant(entry) => _ = entry.insert(indices),
            Entry::Occupied(entry) => entry.into_mut().extend(indices),
        }
    }
    let sighting = |(instance, mut indices): (_, Vec<_>)| {
        // The parts are sorted runs, which this sort merges in linear time.
        indices.sort();
        Sighting { instance, indices }
    };
    gathered.into_iter().map(sighting).collect()
}
