//! Whole-scan segmentation that sets its own thresholds.
//!
//! Every step after the survey works in units of the scene's spread, so its constants are ratios.
//! [`background`] finds and removes what is not an object, [`objects`] takes the rest apart, and
//! [`segments`] sorts out the leftovers.

mod assembly;
mod background;
mod frame;
mod graph;
mod ground;
mod levels;
mod links;
mod objects;
mod piece;
mod planes;
mod removal;
mod role;
mod scraps;
mod seams;
mod segments;
mod setting;
mod sight;
mod surface;
mod survey;
mod up;
mod upright;
mod vessels;
mod walls;

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use self::background::Background;
pub use self::role::Role;
use self::segments::Sorter;
use self::survey::Survey;
use crate::{Axis, Cloud, Error, Point, is_finite, voxel_thin};

/// How [`segment`] works. Whatever is left out is read from the scan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneParams {
    /// Roughly which way is up. The ground may tilt up to 60° from it.
    pub up: Option<Axis>,
    /// How far a point may lie from the ground, a wall or the ceiling and still be part of it.
    pub plane_tolerance: Option<f32>,
    /// The space that keeps two objects apart where the scan is dense. It widens where it is
    /// sparse.
    pub gap: Option<f32>,
    /// Chooses the guesses from which planes are fitted.
    pub seed: u64,
}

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
    /// The height of its lowest point above the ground or table beneath it; zero without a ground.
    ///
    /// An object that stands there has about the plane tolerance, as its foot goes with the ground.
    pub clearance: f32,
    /// Whether it looks like a leftover of wall, ceiling or ground, and so deserves no class.
    pub scrap: bool,
}

/// The numbers of points that are in no segment, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dropped {
    /// Missing returns.
    pub non_finite: usize,
    /// On or under the ground, or on a table top.
    pub ground: usize,
    /// On a wall.
    pub walls: usize,
    /// On or above the ceiling.
    pub ceiling: usize,
    /// In a piece too small to be an object, or alone and far from the scene.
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

/// Takes the ground, table top, walls and ceiling off a scan and splits the rest into objects.
///
/// The cloud may be in any unit and from any sensor, and needs no grid or viewpoint. Time and
/// memory are about linear in its size. A scan with no objects gives a scene with no segments.
pub fn segment(cloud: &Cloud, params: &SceneParams) -> Result<Scene, Error> {
    params.check()?;
    Error::check_count(cloud.points())?;
    // Entering the pool once is much quicker than waking it for each of many short steps.
    rayon::scope(|_| take_apart(cloud, params))
}

fn take_apart(cloud: &Cloud, params: &SceneParams) -> Result<Scene, Error> {
    let Some(survey) = Survey::of(cloud) else { return Ok(without_extent(cloud, params)) };
    let background = Background::find(cloud.points(), &survey, params)?;
    let (foreground, mut dropped, mut roles) = removal::remove(&background, cloud.points());
    let (own_gap, setting) = background.measure(&foreground);
    let gap = params.gap.map_or(own_gap, |gap| survey.relative(gap));
    let voxels = voxel_thin(&foreground.points, gap / 2.0)?;
    let objects = objects::find(&voxels.points, &background, setting, gap);
    let sorter = Sorter {
        survey: &survey,
        background: &background,
        setting,
        voxels: &voxels,
        gap: own_gap,
        voxel_area: (gap / own_gap).powi(2),
    };
    let segments = sorter.segments(&objects, &foreground.indices, &mut dropped);
    for &index in segments.iter().flat_map(|segment| &segment.indices) {
        roles[index as usize] = Role::Object;
    }
    Ok(Scene {
        segments,
        roles,
        up: background.up,
        plane_tolerance: params.plane_tolerance.unwrap_or(background.tolerance * survey.spread),
        gap: params.gap.unwrap_or(gap * survey.spread),
        dropped,
    })
}

/// The scene of a cloud whose finite points, if any, are all in one place.
fn without_extent(cloud: &Cloud, params: &SceneParams) -> Scene {
    let small = cloud.points().iter().filter(|point| is_finite(point)).count();
    let dropped = Dropped { non_finite: cloud.len() - small, small, ..Dropped::default() };
    let roles = vec![Role::None; cloud.len()];
    Scene { up: params.up.map(Axis::direction), roles, dropped, ..Scene::default() }
}

impl SceneParams {
    fn check(&self) -> Result<(), Error> {
        let lengths = [("the plane tolerance", self.plane_tolerance), ("the gap", self.gap)];
        lengths.into_iter().try_for_each(|(name, length)| {
            length.map_or(Ok(()), |length| Error::check_distance(name, length))
        })
    }
}
