//! One sighting of an object, kept so that it can be described again.

use objdisc_geometry::nalgebra::{Isometry3, Vector3};
use objdisc_geometry::vector::{dot, sub};
use objdisc_geometry::{
    Cloud, Point, Rgb, Role, Scene, Segment, Viewpoint, is_finite, spread_sample,
};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::scans::{Params, Scan};

/// Enough for a description to come out as that of the whole segment.
pub(super) const POINTS: usize = 512;

/// Points in the map's orientation, with the sensor at zero.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct View {
    points: Vec<Point>,
    colors: Option<Vec<Rgb>>,
    intensities: Option<Vec<f32>>,
    clearance: f32,
}

impl View {
    pub fn new(cloud: &Cloud, indices: &[u32], pose: &Isometry3<f64>, clearance: f32) -> Self {
        let all: Vec<_> = indices.iter().map(|&index| cloud.points()[index as usize]).collect();
        let kept = spread_sample(&all, POINTS).into_iter().map(|at| indices[at as usize] as usize);
        let kept: Vec<_> = kept.collect();
        let (sensor, turn) = (
            cloud.sensor().unwrap_or(cloud.origin().map(|at| -at as f32)),
            pose.rotation.cast::<f32>(),
        );
        // In map coordinates with no viewpoint, zero is too far off for `f32`.
        let sensor = if dot(sensor, sensor) < 1e8 { sensor } else { [0.0; 3] };
        let place = |at: usize| (turn * Vector3::from(sub(cloud.points()[at], sensor))).into();
        Self {
            points: kept.iter().map(|&at| place(at)).collect(),
            colors: cloud.colors().map(|all| kept.iter().map(|&at| all[at]).collect()),
            intensities: cloud.intensities().map(|all| kept.iter().map(|&at| all[at]).collect()),
            clearance,
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn is_valid(&self) -> bool {
        self.len() <= POINTS
            && self.colors.as_ref().is_none_or(|colors| colors.len() == self.len())
            && self.intensities.as_ref().is_none_or(|values| values.len() == self.len())
            && self.clearance.is_finite()
            && self.points.iter().all(is_finite)
    }
}

/// One scan with each view as a segment. It has colours or intensities only if all of them do.
pub(super) fn scan_of(views: &[&View], up: Option<Point>, params: &Params) -> Result<Scan, Error> {
    let points: Vec<_> = views.iter().flat_map(|view| view.points.iter().copied()).collect();
    let mut cloud = Cloud::from(points).with_viewpoint(Viewpoint::at([0.0; 3]));
    if let Some(colors) =
        views.iter().map(|view| view.colors.as_deref()).collect::<Option<Vec<_>>>()
    {
        cloud = cloud.with_colors(colors.concat())?;
    }
    if let Some(values) =
        views.iter().map(|view| view.intensities.as_deref()).collect::<Option<Vec<_>>>()
    {
        cloud = cloud.with_intensities(values.concat())?;
    }
    let mut indices = 0..;
    let segment = |view: &&View| Segment {
        indices: indices.by_ref().take(view.len()).collect(),
        clearance: view.clearance,
        ..Segment::default()
    };
    let (segments, roles) = (views.iter().map(segment).collect(), vec![Role::Object; cloud.len()]);
    Scan::from_scene(&cloud, Scene { segments, up, roles, ..Scene::default() }, params)
}
