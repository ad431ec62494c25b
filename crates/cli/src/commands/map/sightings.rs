//! What the results need of each frame, once the map is finished.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use objdisc::geometry::nalgebra::{Point3, Vector3};
use objdisc::geometry::vector::centroid;
use objdisc::geometry::{OrientedBox, Point, Role};
use objdisc::map::{InstanceId, Object, Sighting};

use super::run::{Labeled, Run};
use crate::output::Output;
use crate::output::clouds::Labels;
use crate::report::Picture;

/// The sightings of one object that are drawn.
const PICTURES: usize = 6;
/// The frames whose ground and walls are drawn, and the points of each.
const BACKDROP_FRAMES: usize = 200;
const BACKDROP_POINTS: usize = 200_000;

pub type Objects = BTreeMap<InstanceId, Object>;

/// One frame. Everything is in the map's coordinates.
pub struct Summary {
    pub sensor: [f64; 3],
    /// By segment.
    pub sightings: Vec<Placed>,
    /// Some of the ground and walls.
    pub backdrop: Vec<[f64; 3]>,
}

pub struct Placed {
    pub instance: InstanceId,
    pub points: usize,
    pub centroid: [f64; 3],
    pub bounds: OrientedBox,
    pub picture: Picture,
}

/// Writes the frame's cloud as `name`, if there is one.
pub fn summarize(
    run: &Run,
    objects: &Objects,
    at: usize,
    name: Option<&Path>,
    output: &Output,
) -> Result<Summary> {
    let labeled = run.label(at)?;
    let summary = Summary {
        sensor: run.frames.frame(at, &labeled.cloud).sensor(),
        sightings: labeled.sightings.iter().filter_map(|it| place(run, at, &labeled, it)).collect(),
        backdrop: backdrop(run, at, &labeled),
    };
    if let Some(name) = name {
        let Labeled { cloud, roles, sightings } = labeled;
        let class = |it: &Sighting| objects.get(&it.instance).and_then(|object| object.class);
        let labels = Labels::of_instances(&roles, sightings.iter().map(|it| (it, class(it))));
        output.write(name, |path| labels.write(path, &run.frames.paths[at], cloud))?;
    }
    Ok(summary)
}

fn place(
    run: &Run,
    at: usize,
    Labeled { cloud, .. }: &Labeled,
    sighting: &Sighting,
) -> Option<Placed> {
    let (pose, Sighting { instance, indices }) = (run.frames.poses[at], sighting);
    let turn = pose.rotation.cast::<f32>();
    let up: Option<Point> = run.map.up().map(|up| (turn.inverse() * Vector3::from(up)).into());
    let own = OrientedBox::around(cloud, indices, up)?;
    let middle = centroid(indices.iter().map(|&index| cloud.points()[index as usize]))?;
    let frames = run.seen_in.get(instance).map_or(&[][..], Vec::as_slice);
    let is_drawn =
        frames.iter().step_by(frames.len().div_ceil(PICTURES).max(1)).any(|&it| it == at);
    Some(Placed {
        instance: *instance,
        points: indices.len(),
        centroid: (pose * Point3::from(cloud.to_world(middle))).into(),
        bounds: OrientedBox {
            center: (pose * Point3::from(own.center)).into(),
            axes: own.axes.map(|axis| (turn * Vector3::from(axis)).into()),
            ..own
        },
        picture: if is_drawn {
            Picture::of_segment(cloud, indices, up)
        } else {
            Picture::default()
        },
    })
}

fn backdrop(run: &Run, at: usize, Labeled { cloud, roles, .. }: &Labeled) -> Vec<[f64; 3]> {
    let frames = run.frames.len();
    if !at.is_multiple_of(frames.div_ceil(BACKDROP_FRAMES)) {
        return Vec::new();
    }
    let step = cloud.len() * frames.min(BACKDROP_FRAMES) / BACKDROP_POINTS;
    let points = cloud.points().iter().zip(roles).step_by(step | 1);
    let shown = points.filter(|(_, role)| matches!(role, Role::Ground | Role::Wall));
    shown
        .map(|(&point, _)| (run.frames.poses[at] * Point3::from(cloud.to_world(point))).into())
        .collect()
}
