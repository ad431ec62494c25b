//! The fused surface of an object.

use objdisc_geometry::vector::add;
use objdisc_geometry::{Point, Rgb};
use serde::{Deserialize, Serialize};

use crate::bounds::{self, Bounds};
use crate::frame::is_sane;
use crate::nearest::nearest_within;
use crate::patch::{self, Patch};
use crate::range_image::{RangeImage, Visibility};

/// The most readings that a point averages, so that it follows a drifting pose.
const MAX_WEIGHT: u8 = 8;
/// The weight that a point loses when the sensor sees through it.
const CARVING: u8 = 2;

/// What the frames have said of one point of a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Evidence {
    /// Readings, less the times that it was seen through.
    pub weight: u8,
    /// The frames that had it in the object's main segment, less those that had it in another.
    pub cohesion: i16,
    pub color: Option<Rgb>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub points: Vec<Point>,
    pub evidence: Vec<Evidence>,
    pub spacing: f32,
}

/// Some points of a patch, as they bear on one shape.
pub(crate) struct Reading<'a> {
    pub patch: &'a Patch,
    pub members: &'a [usize],
    /// Whether the patch is the object's main segment in this frame.
    pub is_main: bool,
    /// Whether the shape may grow by them.
    pub extends: bool,
}

impl Reading<'_> {
    pub fn points(&self) -> impl Iterator<Item = Point> + '_ {
        self.members.iter().map(|&member| self.patch.points[member])
    }
}

impl Shape {
    pub fn bounds(&self) -> Bounds {
        bounds::around(self.points.iter().copied())
    }

    pub fn area(&self) -> f32 {
        self.points.len() as f32 * self.spacing.powi(2)
    }

    pub fn shift(&mut self, offset: Point) {
        self.points.iter_mut().for_each(|point| *point = add(*point, offset));
    }

    /// Averages the reading into the points that it repeats, and adds the rest if it `extends`.
    pub fn fuse(&mut self, reading: &Reading, extends: bool) {
        let Reading { patch, members, is_main, .. } = reading;
        let points: Vec<_> = reading.points().collect();
        if extends {
            let whole = bounds::around(self.points.iter().chain(&points).copied());
            self.spacing = patch::spacing(&whole, patch.tolerance);
        }
        let matches = nearest_within(&points, &self.points, self.spacing);
        let vote = if *is_main { 1 } else { -1 };
        let mut repeated = vec![false; self.points.len()];
        for ((point, found), &member) in points.into_iter().zip(matches).zip(*members) {
            let color = patch.colors.get(member).copied();
            match found {
                Some(found) if !std::mem::replace(&mut repeated[found.index], true) => {
                    let (old, evidence) =
                        (&mut self.points[found.index], &mut self.evidence[found.index]);
                    evidence.weight = evidence.weight.saturating_add(1).min(MAX_WEIGHT);
                    evidence.cohesion = evidence.cohesion.saturating_add(vote);
                    if extends {
                        let share = f32::from(evidence.weight).recip();
                        *old = [0, 1, 2].map(|axis| old[axis] + share * (point[axis] - old[axis]));
                        evidence.color = color;
                    }
                }
                None if extends => {
                    self.points.push(point);
                    self.evidence.push(Evidence { weight: 1, cohesion: vote, color });
                }
                _ => {}
            }
        }
    }

    /// Weakens the points that the sensor sees through, and removes those with no weight left.
    pub fn carve(&mut self, image: &RangeImage, tolerance: f32) {
        for (&point, evidence) in self.points.iter().zip(&mut self.evidence) {
            if image.visibility(point, tolerance) == Visibility::Free {
                evidence.weight = evidence.weight.saturating_sub(CARVING);
            }
        }
        let spent: Vec<_> = self.evidence.iter().map(|evidence| evidence.weight == 0).collect();
        self.take(&spent);
    }

    /// Removes the points that are `chosen`, and returns them.
    pub fn take(&mut self, chosen: &[bool]) -> Self {
        let mut taken = Self { spacing: self.spacing, ..Self::default() };
        for at in (0..chosen.len()).rev().filter(|&at| chosen[at]) {
            taken.points.push(self.points.swap_remove(at));
            taken.evidence.push(self.evidence.swap_remove(at));
        }
        taken
    }

    /// Adds the points of `other` that it lacks, with the given cohesion.
    pub fn absorb(&mut self, other: &Self, cohesion: i16) {
        let repeats = nearest_within(&other.points, &self.points, self.spacing / 2.0);
        for at in (0..repeats.len()).filter(|&at| repeats[at].is_none()) {
            self.points.push(other.points[at]);
            self.evidence.push(Evidence { cohesion, ..other.evidence[at] });
        }
        self.spacing = self.spacing.max(other.spacing);
    }

    pub fn is_valid(&self) -> bool {
        self.points.len() == self.evidence.len()
            && self.points.iter().all(is_sane)
            && self.spacing.is_normal()
            && self.spacing > 0.0
    }
}
