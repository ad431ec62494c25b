//! The steps that take one storey apart.

use super::foreground::{Foreground, Sieve};
use super::ground::Ground;
use super::objects::{self, Piece, Surroundings};
use super::scale::Scale;
use super::survey::Survey;
use super::voxels::Voxels;
use super::{Role, Scene, SceneParams, Segment};
use crate::vector::{add, scaled};
use crate::{Axis, Cloud, Point, is_finite};

/// A piece with fewer points has too little shape to tell what it is.
const LEAST_POINTS: usize = 30;

/// The points of one view from which its ground is found. A map has all of its own.
const GROUND_SAMPLE: usize = 28_000;

/// A sensor this near the ground, in voxels, is the frame of a vehicle, whose lidar is about so high.
const ON_GROUND: f32 = 4.0;
const ROOF: f32 = 12.0;

/// A cloud, and what is known of it.
pub(super) struct Job<'a> {
    pub cloud: &'a Cloud,
    pub params: &'a SceneParams,
    /// The caller's own ground.
    pub mask: Option<&'a [bool]>,
}

impl Job<'_> {
    pub fn run(&self, survey: &Survey, up: Option<Point>) -> Scene {
        let Self { cloud, params, mask } = *self;
        let scale = Scale::new(cloud.points(), survey, up.unwrap_or(Axis::Z.direction()));
        let own =
            |&point: &Point| scale.frame.apply(add(survey.middle, scaled(point, survey.spread)));
        let sample: Vec<_> = survey.points.iter().map(own).collect();
        let ground = up.and_then(|_| self.ground(survey, &scale, &sample));
        let mut roles = self.known_roles();
        let sieve = Sieve {
            returns: &survey.returns,
            scale: &scale,
            ground: ground.as_ref().filter(|_| mask.is_none()),
        };
        let foreground = sieve.sift(cloud.points(), &mut roles);

        let eye = scale.has_sensor().then(|| eye(ground.as_ref()));
        let facing = eye.filter(|_| survey.sensor_is_sure);
        let coarsening = params.gap.map_or(1.0, |gap| (gap / 2.0 / scale.unit).clamp(1e-3, 1e3));
        let voxels = Voxels::new(
            &foreground,
            cloud.colors(),
            &Scale { coarsening, ..scale },
            ground.as_ref(),
            facing,
        );
        let (oriented, has_ground) = (facing.is_some(), ground.is_some());
        let surroundings = Surroundings { sample: &sample, eye, oriented, has_ground, coarsening };
        let (piece_of, pieces) = objects::find(&voxels, &surroundings);

        let segments = segments(&foreground, &voxels, &piece_of, &pieces, scale.unit, &mut roles);
        Scene {
            up,
            plane_tolerance: params.plane_tolerance.unwrap_or(scale.unit),
            gap: params.gap.unwrap_or(2.0 * scale.unit),
            ..Scene::of(cloud, segments, roles)
        }
    }

    /// The role of each point before anything is found.
    pub fn known_roles(&self) -> Vec<Role> {
        let role =
            |(&ground, point)| if ground && is_finite(point) { Role::Ground } else { Role::None };
        match self.mask {
            Some(mask) => mask.iter().zip(self.cloud.points()).map(role).collect(),
            None => vec![Role::None; self.cloud.len()],
        }
    }

    fn ground(&self, survey: &Survey, scale: &Scale, sample: &[Point]) -> Option<Ground> {
        let (points, own) = (self.cloud.points(), |point: Point| scale.frame.apply(point));
        if let Some(mask) = self.mask {
            let known =
                points.iter().zip(mask).filter(|&(&point, &is)| is && survey.returns.holds(point));
            return Ground::through(
                &known.map(|(&point, _)| own(point)).collect::<Vec<_>>(),
                scale,
            );
        }
        let count = if scale.has_sensor() { GROUND_SAMPLE } else { points.len() };
        let points: Vec<_> = survey.returns.sample(points, count).into_iter().map(own).collect();
        let tolerance = self.params.plane_tolerance.map(|length| length / scale.unit);
        Ground::find(&points, sample, scale, tolerance)
    }
}

/// The place from which a scan with its sensor at zero was seen.
fn eye(ground: Option<&Ground>) -> Point {
    let on_ground =
        ground.is_some_and(|ground| ground.heights_of(&[[0.0; 3]])[0].abs() < ON_GROUND);
    [0.0, 0.0, if on_ground { ROOF } else { 0.0 }]
}

/// Gives each foreground point the role of its piece, and returns the pieces that are objects.
fn segments(
    foreground: &Foreground,
    voxels: &Voxels,
    piece_of: &[u32],
    pieces: &[Piece],
    unit: f32,
    roles: &mut [Role],
) -> Vec<Segment> {
    let (mut of_point, mut counts) = (vec![0; foreground.indices.len()], vec![0; pieces.len()]);
    for (voxel, &piece) in piece_of.iter().enumerate() {
        let members = voxels.cells.members(voxel);
        members.iter().for_each(|&point| of_point[point as usize] = piece);
        counts[piece as usize] += members.len();
    }
    let role = |(piece, &count): (&Piece, &usize)| {
        if piece.role == Role::Object && count < LEAST_POINTS { Role::None } else { piece.role }
    };
    let role_of: Vec<_> = pieces.iter().zip(&counts).map(role).collect();
    let segment = |(piece, count): (&Piece, usize)| Segment {
        indices: Vec::with_capacity(if piece.role == Role::Object { count } else { 0 }),
        clearance: piece.clearance * unit,
        scrap: piece.scrap,
    };
    let mut segments: Vec<_> = pieces.iter().zip(counts).map(segment).collect();
    for (&index, piece) in foreground.indices.iter().zip(of_point) {
        roles[index as usize] = role_of[piece as usize];
        if role_of[piece as usize] == Role::Object {
            segments[piece as usize].indices.push(index);
        }
    }
    segments.retain(|segment| !segment.indices.is_empty());
    segments
}
