//! From objects of voxels to segments of the caller's points, without the leftovers.

use std::cmp::Reverse;

use super::background::Background;
use super::objects::Member;
use super::scraps::{Suspect, Verdict};
use super::setting::Setting;
use super::survey::Survey;
use super::{Dropped, Segment};
use crate::{Point, Thinned};

/// A piece with fewer voxels has too little shape to tell what it is.
const LEAST_VOXELS: f32 = 6.0;

/// What pieces are judged against.
pub(super) struct Sorter<'a> {
    pub survey: &'a Survey,
    pub background: &'a Background,
    pub setting: Setting,
    pub voxels: &'a Thinned,
    /// The scan's own gap. What is small or clings to a wall does not depend on the caller's.
    pub gap: f32,
    /// The area that a voxel covers, in voxels of the scan's own gap.
    pub voxel_area: f32,
}

impl Sorter<'_> {
    /// The segments, largest first. The points of the other pieces are added to `dropped`.
    ///
    /// `indices` has the index in the cloud of each point that was thinned.
    pub fn segments(
        &self,
        objects: &[Vec<Member>],
        indices: &[u32],
        dropped: &mut Dropped,
    ) -> Vec<Segment> {
        let mut segments = Vec::new();
        for (members, indices) in objects.iter().zip(self.indices_of(objects, indices)) {
            let points: Vec<_> =
                members.iter().map(|member| self.voxels.points[member.voxel as usize]).collect();
            match self.verdict(&indices, &points) {
                Verdict::Ground => dropped.ground += indices.len(),
                Verdict::Wall => dropped.walls += indices.len(),
                Verdict::Ceiling => dropped.ceiling += indices.len(),
                Verdict::Small => dropped.small += indices.len(),
                kept => {
                    let heights = points.iter().filter_map(|&point| self.background.height(point));
                    let clearance =
                        heights.reduce(f32::min).unwrap_or(0.0).max(0.0) * self.survey.spread;
                    segments.push(Segment { indices, clearance, scrap: kept == Verdict::Scrap });
                }
            }
        }
        segments.sort_by_key(|segment| Reverse(segment.indices.len()));
        segments
    }

    fn indices_of(&self, objects: &[Vec<Member>], indices: &[u32]) -> Vec<Vec<u32>> {
        let mut object_of = vec![0; self.voxels.points.len()];
        for (object, members) in objects.iter().enumerate() {
            members.iter().for_each(|member| object_of[member.voxel as usize] = object);
        }
        let mut lists = vec![Vec::new(); objects.len()];
        for (&index, &voxel) in indices.iter().zip(&self.voxels.voxel_of) {
            lists[object_of[voxel as usize]].push(index);
        }
        lists
    }

    fn verdict(&self, indices: &[u32], points: &[Point]) -> Verdict {
        if self.survey.is_too_small(indices) || points.len() as f32 * self.voxel_area < LEAST_VOXELS
        {
            return Verdict::Small;
        }
        Suspect::new(points, self.background, self.gap)
            .map_or(Verdict::Object, |suspect| suspect.verdict(self.setting))
    }
}
