//! From objects of voxels to segments of the caller's points, without the leftovers.

use std::cmp::Reverse;

use super::background::Background;
use super::objects::Member;
use super::survey::Survey;
use super::{Dropped, Segment};
use crate::principal::Principal;
use crate::{Point, Thinned};

/// A piece with fewer voxels has too little shape to tell what it is.
const LEAST_VOXELS: f32 = 6.0;

/// The least width of a scrap of wall, and the greatest deviation from its plane, in gaps.
const SHEET_WIDTH: f32 = 3.0;
const SHEET_DEPTH: f32 = 0.3;

/// What pieces are judged against.
pub(super) struct Sorter<'a> {
    pub survey: &'a Survey,
    pub background: &'a Background,
    pub voxels: &'a Thinned,
    /// The scan's own gap. What is small or clings to a wall does not depend on the caller's.
    pub gap: f32,
    /// The area that a voxel covers, in voxels of the scan's own gap.
    pub voxel_area: f32,
}

/// What a piece turns out to be.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Object,
    Scrap,
    Ground,
    Wall,
    Ceiling,
    Small,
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
            let small = self.survey.is_too_small(&indices)
                || points.len() as f32 * self.voxel_area < LEAST_VOXELS;
            match if small { Verdict::Small } else { self.judge(&points) } {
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

    /// What clings to a surface that was removed goes with it. What may be building is a scrap.
    fn judge(&self, points: &[Point]) -> Verdict {
        let background = self.background;
        let Some(shape) = Principal::of(points.iter().copied()) else { return Verdict::Object };
        let margin = self.gap * background.sight.map_or(1.0, |sight| sight.blur(shape.mean).sqrt());
        let near = |distance: &dyn Fn(Point) -> f32| {
            10 * points.iter().filter(|&&point| distance(point) < margin).count()
                >= 9 * points.len()
        };
        let headroom =
            |point: Point| background.ceiling.map_or(f32::INFINITY, |ceiling| ceiling - point[2]);
        let meets_ceiling = points.iter().any(|&point| headroom(point) < 2.0 * margin);
        let leaves_view = || {
            background.sight.is_some_and(|sight| points.iter().any(|&point| sight.is_at_top(point)))
        };
        let sheet = self.is_sheet(&shape, margin);
        if near(&|point| background.height(point).unwrap_or(f32::INFINITY)) {
            Verdict::Ground
        } else if near(&headroom) {
            Verdict::Ceiling
        } else if near(&|point| background.wall_clearance(point).abs()) || (sheet && meets_ceiling)
        {
            Verdict::Wall
        } else if meets_ceiling
            || (sheet && leaves_view())
            || near(&|point| background.wall_clearance(point))
        {
            Verdict::Scrap
        } else {
            Verdict::Object
        }
    }

    /// Whether a piece is flat, and wider than a post or a sign.
    fn is_sheet(&self, shape: &Principal, margin: f32) -> bool {
        let level =
            |axis: usize| shape.variances[axis] as f32 * (1.0 - shape.axes[axis][2].powi(2));
        let width = (12.0 * (level(0) + level(1))).sqrt();
        let depth = shape.variances[2].max(0.0).sqrt() as f32;
        width > SHEET_WIDTH * self.gap && depth < SHEET_DEPTH * margin + 0.02 * width
    }
}
