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
mod params;
mod pipeline;
mod role;
mod scale;
mod scene;
mod storeys;
mod survey;
mod up;
mod voxels;

pub use self::params::SceneParams;
use self::pipeline::Job;
pub use self::role::Role;
pub use self::scene::{Dropped, Scene, Segment};
use self::survey::Survey;
use crate::{Axis, Cloud, Error, Point};

/// Takes the ground, walls and ceiling off a scan and splits the rest into objects.
///
/// The cloud may be in any unit and from any sensor, and needs no grid or viewpoint. Time and
/// memory are about linear in its size. A scan with no objects gives a scene with no segments.
///
/// ```
/// use objdisc_geometry::{Cloud, Role, segment};
///
/// let floor = (0..10_000).map(|at| [(at % 100) as f32, (at / 100) as f32, 0.0]);
/// let board = (0..400).map(|at| [50.0, (40 + at % 20) as f32, (1 + at / 20) as f32]);
/// let scene = segment(&floor.chain(board).collect::<Cloud>(), &Default::default())?;
/// assert_eq!((scene.segments.len(), scene.roles[1]), (1, Role::Ground));
/// # Ok::<(), objdisc_geometry::Error>(())
/// ```
///
/// # Errors
/// If a length in `params` is not finite and above zero.
pub fn segment(cloud: &Cloud, params: &SceneParams) -> Result<Scene, Error> {
    params.check(cloud)?;
    // Entering the pool once is much quicker than waking it for each of many short steps.
    Ok(rayon::scope(|_| take_apart(&Job { cloud, params, mask: None })))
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
    Ok(rayon::scope(|_| take_apart(&Job { cloud, params, mask: Some(ground) })))
}

fn take_apart(job: &Job) -> Scene {
    let Job { cloud, params, mask } = *job;
    let given = cloud.up().or(params.up.map(Axis::direction));
    let Some(mut survey) = Survey::of(cloud) else {
        return Scene { up: given, ..Scene::of(cloud, Vec::new(), job.known_roles()) };
    };
    let up = cloud.up().or_else(|| up::find(&survey, params.up, params.seed)).or(given);
    survey.check_sensor(up.unwrap_or_default());
    if let (Some(found), None, None) = (up, survey.sensor, mask) {
        // A tall building is not wider than it is high, so its floors are the better sign of up.
        let customary =
            Some(Axis::Z.direction()).filter(|_| given.is_none() && found[2].abs() < 0.5);
        for up in customary.into_iter().chain([found]) {
            if let Some(storeys) = storeys::split(cloud.points(), &survey, up) {
                return by_storey(job, up, &storeys);
            }
        }
    }
    job.run(&survey, up)
}

fn by_storey(job: &Job, up: Point, storeys: &[Vec<u32>]) -> Scene {
    let (mut segments, mut roles) = (Vec::new(), job.known_roles());
    let (mut gap, mut plane_tolerance) = (0.0, 0.0);
    for indices in storeys {
        let cloud = &job.cloud.select(indices);
        let Some(survey) = Survey::of(cloud) else { continue };
        let scene = Job { cloud, ..*job }.run(&Survey { sensor: None, ..survey }, Some(up));
        (gap, plane_tolerance) = (scene.gap, scene.plane_tolerance);
        indices.iter().zip(scene.roles).for_each(|(&index, role)| roles[index as usize] = role);
        for mut segment in scene.segments {
            segment.indices.iter_mut().for_each(|index| *index = indices[*index as usize]);
            segments.push(segment);
        }
    }
    Scene { up: Some(up), gap, plane_tolerance, ..Scene::of(job.cloud, segments, roles) }
}
