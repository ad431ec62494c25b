//! Which tracks' surfaces a patch lies on.

use objdisc_geometry::Point;
use objdisc_geometry::vector::{add, sub};
use rstar::Envelope;

use crate::Track;
use crate::bounds::{self, Bounds};
use crate::nearest::{Match, nearest_within};
use crate::patch::{Patch, some_of};

/// The share of a patch, or of a track, that makes an overlap more than a touch.
const PATCH_SHARE: f32 = 0.15;
const TRACK_SHARE: f32 = 0.4;
/// The points of a track that are tried against a patch.
pub(crate) const PROBES: usize = 48;

/// A track near the frame, where it is expected at the frame's time.
pub(crate) struct Candidate<'a> {
    pub track: &'a Track,
    pub travel: Point,
    pub bounds: Bounds,
    /// Whether one of the last two frames showed it.
    pub is_recent: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(track: &'a Track, bounds: &Bounds, travel: Point) -> Self {
        Self { track, travel, bounds: bounds::shifted(bounds, travel), is_recent: false }
    }

    pub fn probes(&self) -> impl Iterator<Item = Point> + '_ {
        some_of(&self.track.shape.points, PROBES).map(|point| add(point, self.travel))
    }

    fn reach(&self, patch: &Patch) -> f32 {
        // A prediction is only so good.
        patch.tolerance.max(self.track.shape.spacing)
            + bounds::distance(self.travel, [0.0; 3]) / 2.0
    }

    fn is_covered_by(&self, patch: &Patch) -> bool {
        let probes: Vec<_> = self.probes().collect();
        let matches = nearest_within(&probes, &patch.points, self.reach(patch).max(patch.spacing));
        matches.iter().flatten().count() as f32 >= TRACK_SHARE * probes.len() as f32
    }
}

/// The points of a patch that are nearer to one track than to any other.
pub(crate) struct Overlap {
    /// The track's place among the candidates.
    pub candidate: usize,
    /// Places in the patch.
    pub members: Vec<usize>,
    /// How many of them lie on points that most frames had in the track's main segment.
    pub cohesive: usize,
    /// Their area, in which such points count for more.
    pub strength: f32,
}

/// The overlaps that are more than a touch, the largest first. Only `eligible` tracks compete.
pub(crate) fn overlaps(
    patch: &Patch,
    candidates: &[Candidate],
    eligible: impl Fn(&Track) -> bool,
) -> Vec<Overlap> {
    let mut best: Vec<Option<(usize, Match)>> = vec![None; patch.points.len()];
    let mut found = Vec::new();
    for (at, candidate) in candidates.iter().enumerate() {
        let reach = candidate.reach(patch);
        if !bounds::grown(&patch.bounds, reach).intersects(&candidate.bounds)
            || !eligible(candidate.track)
        {
            continue;
        }
        let points: Vec<_> =
            patch.points.iter().map(|&point| sub(point, candidate.travel)).collect();
        for (best, new) in
            best.iter_mut().zip(nearest_within(&points, &candidate.track.shape.points, reach))
        {
            if let Some(new) =
                new.filter(|new| best.is_none_or(|(_, old)| new.distance < old.distance))
            {
                *best = Some((at, new));
            }
        }
        found.push(Overlap { candidate: at, members: Vec::new(), cohesive: 0, strength: 0.0 });
    }
    for (member, best) in best.into_iter().enumerate() {
        let Some((at, nearest)) = best else { continue };
        let place = found.partition_point(|overlap| overlap.candidate < at);
        let cohesion = candidates[at].track.shape.evidence[nearest.index].cohesion;
        found[place].members.push(member);
        found[place].cohesive += usize::from(cohesion > 0);
        found[place].strength += f32::from(cohesion.clamp(0, 4) + 1) * patch.spacing.powi(2);
    }
    found.retain(|Overlap { candidate, members, .. }| {
        members.len() as f32 >= PATCH_SHARE * patch.points.len() as f32
            || (!members.is_empty() && candidates[*candidate].is_covered_by(patch))
    });
    found.sort_by_key(|overlap| std::cmp::Reverse(overlap.members.len()));
    found
}
