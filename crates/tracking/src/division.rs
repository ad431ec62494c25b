//! Shares the points of a frame's segments among the tracks that they show.

use std::collections::BTreeMap;

use objdisc_geometry::{Point, voxel_thin};
use rstar::Envelope;

use crate::frame::Placed;
use crate::nearest::nearest_within;
use crate::{InstanceId, Track, bounds};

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
        segment.iter().map(|&index| frame.place(frame.cloud.points()[index as usize])).collect();
    let mut best = vec![(0, f32::INFINITY); segment.len()];
    for (at, other) in others.iter().enumerate() {
        for (member, distance) in nearer_to(frame, &points, other, first).unwrap_or_default() {
            if distance < best[member].1 {
                best[member] = (at + 1, distance);
            }
        }
    }
    let mut parts: Parts = owners.iter().map(|owner| (owner.id, Vec::new())).collect();
    segment.iter().zip(best).for_each(|(&index, (owner, _))| parts[owner].1.push(index));
    parts
}

/// The places of the points that lie on `track` rather than on `rival`, with their distances.
fn nearer_to(
    frame: &Placed,
    points: &[Point],
    track: &Track,
    rival: &Track,
) -> Option<Vec<(usize, f32)>> {
    let own = track.shape.bounds();
    let reach = 2.0 * frame.tolerance(own.center()).max(track.shape.spacing);
    let region = bounds::grown(&own, reach);
    let inside = points.iter().enumerate().filter(|(_, point)| region.contains_point(point));
    let (members, inside): (Vec<_>, Vec<Point>) = inside.unzip();
    let voxels = voxel_thin(&inside, track.shape.spacing / 2.0).ok()?;
    let to_track = nearest_within(&voxels.points, &track.shape.points, reach);
    let to_rival = nearest_within(&voxels.points, &rival.shape.points, reach);
    let won = members.into_iter().zip(voxels.voxel_of).filter_map(|(member, voxel)| {
        let distance = (*to_track.get(voxel as usize)?)?.distance;
        to_rival[voxel as usize]
            .is_none_or(|rival| distance < rival.distance)
            .then_some((member, distance))
    });
    Some(won.collect())
}

/// One sighting for each track, in order of number.
pub(crate) fn gather(parts: impl IntoIterator<Item = (InstanceId, Vec<u32>)>) -> Vec<Sighting> {
    let mut gathered = BTreeMap::<_, Vec<u32>>::new();
    for (id, indices) in parts.into_iter().filter(|(_, indices)| !indices.is_empty()) {
        gathered.entry(id).or_default().extend(indices);
    }
    let sighting = |(instance, mut indices): (_, Vec<_>)| {
        // The parts are sorted runs, which this sort merges in linear time.
        indices.sort();
        Sighting { instance, indices }
    };
    gathered.into_iter().map(sighting).collect()
}
