//! The result of segmentation.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::Role;
use crate::{Cloud, Error, Point, is_finite};

/// A scan taken apart. Each point is in one segment or is counted in [`dropped`](Self::dropped).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// The objects, those with the most points first.
    pub segments: Vec<Segment>,
    /// The unit vector that points up, unless it was not given and the scan has no ground.
    pub up: Option<Point>,
    /// The plane tolerance that was used, or zero if the scan has no extent.
    pub plane_tolerance: f32,
    /// The gap that was used, or zero if the scan has no extent.
    pub gap: f32,
    /// What each point of the cloud is taken for.
    pub roles: Vec<Role>,
    /// What became of the other points.
    pub dropped: Dropped,
}

impl Scene {
    /// The scene of a segmenter of your own, which gives each point a number, or -1 for none.
    ///
    /// Pass it to the rest of the pipeline in place of [`segment`](super::segment)'s. Segments are
    /// in order of size, and up is the cloud's.
    ///
    /// # Errors
    /// If there is not one label for each point.
    pub fn from_labels(cloud: &Cloud, labels: &[i32]) -> Result<Self, Error> {
        Error::check_count(cloud.points())?;
        Error::check_length("labels", labels.len(), cloud.len())?;
        let (mut segments, mut roles) =
            (BTreeMap::<_, Segment>::new(), vec![Role::None; cloud.len()]);
        for (index, (&label, point)) in labels.iter().zip(cloud.points()).enumerate() {
            if is_finite(point) && label >= 0 {
                segments.entry(label).or_default().indices.push(index as u32);
                roles[index] = Role::Object;
            }
        }
        Ok(Self { up: cloud.up(), ..Self::of(cloud, segments.into_values().collect(), roles) })
    }

    /// Orders the segments and counts the other points.
    pub(super) fn of(cloud: &Cloud, mut segments: Vec<Segment>, roles: Vec<Role>) -> Self {
        segments.sort_by_key(|segment| Reverse(segment.indices.len()));
        // Counts of one byte are summed in wide vectors.
        let count = |role: Role| {
            let of_run = |run: &[Role]| run.iter().map(|&own| u8::from(own == role)).sum::<u8>();
            roles.chunks(128).map(|run| usize::from(of_run(run))).sum::<usize>()
        };
        let non_finite = cloud.points().iter().map(|point| usize::from(!is_finite(point))).sum();
        let dropped = Dropped {
            non_finite,
            ground: count(Role::Ground) + count(Role::Background),
            walls: count(Role::Wall),
            ceiling: count(Role::Ceiling),
            small: count(Role::None) - non_finite,
        };
        Self { segments, roles, dropped, ..Self::default() }
    }

    /// The segment of each point, as an index into `segments`, or -1 for none.
    pub fn labels(&self) -> Vec<i32> {
        let mut labels = vec![-1; self.roles.len()];
        for (segment, number) in self.segments.iter().zip(0..) {
            segment.indices.iter().for_each(|&index| labels[index as usize] = number);
        }
        labels
    }

    /// Checks that it can be a scene of this cloud, as is needed of one that a caller made.
    ///
    /// # Errors
    /// If there is not one role for each point, or a segment has an index past the cloud's end.
    pub fn check(&self, cloud: &Cloud) -> Result<(), Error> {
        Error::check_length("roles", self.roles.len(), cloud.len())?;
        match self.segments.iter().flat_map(|segment| &segment.indices).max() {
            Some(&last) if last as usize >= cloud.len() => Err(Error::Parameter {
                name: "a segment's index",
                value: last.into(),
                accepted: "less than the number of points",
            }),
            _ => Ok(()),
        }
    }
}

/// The points of one object.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Segment {
    /// Its indices in the cloud, ascending.
    pub indices: Vec<u32>,
    /// The height of its lowest point above the ground beneath it; zero without a ground.
    ///
    /// An object that stands there has about the plane tolerance, as its foot goes with the ground.
    pub clearance: f32,
    /// Whether it meets the ceiling or is a strip of wall, and so deserves no class.
    pub scrap: bool,
}

/// The numbers of points that are in no segment, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    /// Missing returns that are written as NaN or infinity.
    pub non_finite: usize,
    /// On or under the ground.
    pub ground: usize,
    /// On a wall.
    pub walls: usize,
    /// On the ceiling.
    pub ceiling: usize,
    /// In a piece too small to be an object, out of range, or another kind of missing return.
    pub small: usize,
}

impl Dropped {
    /// All of them.
    pub fn total(&self) -> usize {
        self.non_finite + self.ground + self.walls + self.ceiling + self.small
    }
}

impl AddAssign for Dropped {
    fn add_assign(&mut self, other: Self) {
        self.non_finite += other.non_finite;
        self.ground += other.ground;
        self.walls += other.walls;
        self.ceiling += other.ceiling;
        self.small += other.small;
    }
}
