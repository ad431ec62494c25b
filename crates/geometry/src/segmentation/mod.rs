//! Whole-scan segmentation that sets its own thresholds.
//!
//! ```text
//! survey -> up -> scale -> ground -> voxels -> faces -> walls and ceiling -> parts -> objects
//! ```
//!
//! Every length after [`scale`] is in voxels, so the constants are ratios.

mod foreground;
mod frame;
mod graph;
mod ground;
mod objects;
mod role;
mod scale;
mod scene;
mod storeys;
mod survey;
mod up;
mod voxels;

use serde::{Deserialize, Serialize};

use self::foreground::{Foreground, Sieve};
use self::frame::Frame;
use self::ground::Ground;
use self::objects::{Piece, Surroundings};
pub use self::role::Role;
use self::scale::Scale;
pub use self::scene::{Dropped, Scene, Segment};
use self::survey::Survey;
use self::voxels::Voxels;
use crate::vector::{add, frame_around, scaled};
use crate::{Axis, Cloud, Error, Point, is_finite};

/// A piece with fewer points has too little shape to tell what it is.
const LEAST_POINTS: usize = 30;

/// The points of one view from which the ground or the storeys are found.
const GROUND_SAMPLE: usize = 40_000;

/// How [`segment`] works. Whatever is left out is read from the scan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SceneParams {
    /// Roughly which way is up: the ground may tilt up to 60° from it. [`Cloud::with_up`] gives up
    /// exactly, and wins.
    pub up: Option<Axis>,
    /// How far a point may lie above the ground and still be part of it.
    pub plane_tolerance: Option<f32>,
    /// The space that keeps two objects apart where the scan is dense, which is two voxels. It
    /// widens where the scan is sparse.
    pub gap: Option<f32>,
    /// Chooses the guesses from which up is found.
    pub seed: u64,
}

/// Takes the ground, walls and ceiling off a scan and splits the rest into objects.
///
/// The cloud may be in any unit and from any sensor, and needs no grid or viewpoint. Time and
/// memory are about linear in its size. A scan with no objects gives a scene with no segments.
///
/// # Errors
/// If a length in `params` is not finite and above zero.
pub fn segment(cloud: &Cloud, params: &SceneParams) -> Result<Scene, Error> {
    params.check(cloud)?;
    // Entering the pool once is much quicker than waking it for each of many short steps.
    Ok(rayon::scope(|_| take_apart(cloud, params, None)))
}

/// As [`segment`], but with your own `ground`: one flag for each point.
///
/// # Errors
/// As [`segment`], or if there is not one flag for each point.
pub fn segment_with_ground(
    cloud: &Cloud,
    ground: &[bool],
    params: &SceneParams,
) -> Result<Scene, Error> {
    params.check(cloud)?;
    Error::check_length("the ground mask", ground.len(), cloud.len())?;
    Ok(rayon::scope(|_| take_apart(cloud, params, Some(ground))))
}

fn take_apart(cloud: &Cloud, params: &SceneParams, mask: Option<&[bool]>) -> Scene {
    let given = cloud.up().or(params.up.map(Axis::direction));
    let Some(mut survey) = Survey::of(cloud) else {
        return Scene { up: given, ..Scene::of(cloud, Vec::new(), known_roles(cloud, mask)) };
    };
    let up = cloud.up().or_else(|| up::find(&survey, params.up, params.seed)).or(given);
    survey.check_sensor(up.unwrap_or_default());
    if let (Some(up), None, None) = (up, survey.sensor, mask) {
        let frame = Frame::new(survey.middle, frame_around(up), survey.spread);
        let sample = survey.returns.sample(cloud.points(), GROUND_SAMPLE);
        let cuts =
            storeys::cuts(&sample.iter().map(|&point| frame.apply(point)).collect::<Vec<_>>());
        if !cuts.is_empty() {
            let storey_of = |point: Point| cuts.partition_point(|&cut| cut < frame.apply(point)[2]);
            return by_storey(cloud, params, up, cuts.len() + 1, storey_of);
        }
    }
    one_storey(cloud, params, &survey, up, mask)
}

fn known_roles(cloud: &Cloud, mask: Option<&[bool]>) -> Vec<Role> {
    let role =
        |(&ground, point)| if ground && is_finite(point) { Role::Ground } else { Role::None };
    mask.map_or_else(
        || vec![Role::None; cloud.len()],
        |mask| mask.iter().zip(cloud.points()).map(role).collect(),
    )
}

fn by_storey(
    cloud: &Cloud,
    params: &SceneParams,
    up: Point,
    count: usize,
    storey_of: impl Fn(Point) -> usize,
) -> Scene {
    let mut storeys = vec![Vec::new(); count];
    for (index, &point) in (0..).zip(cloud.points()) {
        storeys[storey_of(point)].push(index);
    }
    let (mut segments, mut roles) = (Vec::new(), vec![Role::None; cloud.len()]);
    let (mut gap, mut plane_tolerance) = (0.0, 0.0);
    for indices in storeys {
        let storey = cloud.select(&indices);
        let Some(survey) = Survey::of(&storey) else { continue };
        let scene = one_storey(&storey, params, &Survey { sensor: None, ..survey }, Some(up), None);
        (gap, plane_tolerance) = (scene.gap, scene.plane_tolerance);
        indices.iter().zip(scene.roles).for_each(|(&index, role)| roles[index as usize] = role);
        for mut segment in scene.segments {
            segment.indices.iter_mut().for_each(|index| *index = indices[*index as usize]);
            segments.push(segment);
        }
    }
    Scene { up: Some(up), gap, plane_tolerance, ..Scene::of(cloud, segments, roles) }
}

fn one_storey(
    cloud: &Cloud,
    params: &SceneParams,
    survey: &Survey,
    up: Option<Point>,
    mask: Option<&[bool]>,
) -> Scene {
    let scale = Scale::new(cloud.points(), survey, up.unwrap_or(Axis::Z.direction()));
    let own = |points: Vec<Point>| {
        points.into_iter().map(|point| scale.frame.apply(point)).collect::<Vec<_>>()
    };
    let sample = own(survey
        .points
        .iter()
        .map(|&point| add(survey.middle, scaled(point, survey.spread)))
        .collect());
    let ground = match mask {
        Some(mask) => {
            let known = cloud
                .points()
                .iter()
                .zip(mask)
                .filter(|&(&point, &ground)| ground && survey.returns.holds(point));
            Ground::through(&own(known.map(|(&point, _)| point).collect()), &scale)
        }
        None => up.and_then(|_| {
            let count = if scale.has_sensor() { GROUND_SAMPLE } else { cloud.len() };
            let tolerance = params.plane_tolerance.map(|length| length / scale.unit);
            Ground::find(
                &own(survey.returns.sample(cloud.points(), count)),
                &sample,
                &scale,
                tolerance,
            )
        }),
    };
    let mut roles = known_roles(cloud, mask);
    let sieve = Sieve {
        returns: &survey.returns,
        scale: &scale,
        ground: ground.as_ref().filter(|_| mask.is_none()),
    };
    let foreground = sieve.sift(cloud.points(), &mut roles);

    let eye = scale.has_sensor().then(|| {
        let height =
            ground.as_ref().map_or(f32::INFINITY, |ground| ground.heights_of(&[[0.0; 3]])[0]);
        [0.0, 0.0, if height.abs() < 4.0 { 12.0 } else { 0.0 }]
    });
    let voxel = params.gap.map_or(1.0, |gap| (gap / 2.0 / scale.unit).clamp(1e-3, 1e3));
    let voxels = Voxels::new(
        &foreground,
        cloud.colors(),
        &Scale { voxel, ..scale },
        ground.as_ref(),
        eye.filter(|_| survey.sensor_is_sure),
    );
    let surroundings = Surroundings {
        sample: &sample,
        eye,
        oriented: scale.has_sensor() && survey.sensor_is_sure,
        has_ground: ground.is_some(),
        coarsening: voxel,
    };
    let (piece_of, pieces) = objects::find(&voxels, &surroundings);
    let segments = segments(&foreground, &voxels, &piece_of, &pieces, scale.unit, &mut roles);
    let scene = Scene {
        up,
        plane_tolerance: params.plane_tolerance.unwrap_or(scale.unit),
        gap: params.gap.unwrap_or(2.0 * scale.unit),
        ..Scene::of(cloud, segments, roles)
    };
    scene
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

impl SceneParams {
    fn check(&self, cloud: &Cloud) -> Result<(), Error> {
        Error::check_count(cloud.points())?;
        let lengths = [("the plane tolerance", self.plane_tolerance), ("the gap", self.gap)];
        lengths.into_iter().try_for_each(|(name, length)| {
            length.map_or(Ok(()), |length| Error::check_distance(name, length))
        })
    }
}
