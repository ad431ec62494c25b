//! Finds the pose of each frame, from TF or else from odometry.

use objdisc_geometry::nalgebra::Isometry3;

use super::index::Entry;
use super::messages::frame_name;
use super::topics::listed;
use super::transforms::{Edge, Tree};
use crate::error::{Fault, quote, refuse};

/// The poses of a recording's frames.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placement {
    /// For each frame, what takes it to [`frame`](Self::frame), or `None` if that is not known at
    /// its time.
    pub poses: Vec<Option<Isometry3<f64>>>,
    /// The name of the frame of reference.
    pub frame: String,
    /// The odometry topic, if one was used.
    pub odometry: Option<String>,
    /// Whether TF does not say where the sensor is on the body that the odometry follows, so that
    /// the two were taken to coincide.
    pub assumes_mount: bool,
}

#[derive(Debug)]
pub(super) struct Odometry {
    pub topic: String,
    pub body: String,
    pub edge: Edge,
}

#[derive(Debug)]
pub(super) struct Localisation {
    pub tree: Tree,
    /// The one with the most messages first.
    pub odometry: Vec<Odometry>,
}

impl Localisation {
    /// `None` if the recording says nothing of poses.
    pub fn place(
        &self,
        entries: &[Entry],
        named: Option<&str>,
    ) -> Result<Option<Placement>, Fault> {
        let Self { tree, .. } = self;
        let (sensor, named) =
            (entries.first().map_or("", |entry| &entry.frame), named.map(frame_name));
        let root = tree.root(sensor);
        let is_in_tree = |frame: &str| tree.root(frame) == root;
        let by_tf = |frame: &str| {
            let poses = entries.iter().map(|entry| tree.between(&entry.frame, frame, entry.time));
            Ok(Some(Placement {
                poses: poses.collect(),
                frame: frame.to_owned(),
                ..Placement::default()
            }))
        };
        if let Some(frame) = named.filter(|&frame| is_in_tree(frame)) {
            return by_tf(frame);
        }
        // Odometry is needed only where the tree does not reach its frame of reference.
        let wanted = |it: &&Odometry| named.is_none_or(|frame| frame == it.edge.parent);
        let tf_is_enough = named.is_none()
            && (tree.moves(sensor) || self.odometry.iter().any(|it| is_in_tree(&it.edge.parent)));
        let odometry = self.odometry.iter().filter(wanted).filter(|_| !tf_is_enough);
        let mounted = odometry.clone().find(|it| is_in_tree(&it.body));
        if let Some(odometry) = mounted.or(odometry.clone().next().filter(|_| !tree.has_motion())) {
            return Ok(Some(self.by_odometry(entries, odometry, mounted.is_none())));
        }
        let frames = tree.frames();
        match named {
            None if frames.contains(&sensor) => by_tf(root),
            None if !tree.has_motion() => Ok(None),
            _ => {
                let target = named.map_or("any frame".to_owned(), quote);
                let frames =
                    frames.into_iter().chain(self.odometry.iter().map(|it| &it.edge.parent[..]));
                refuse!(
                    "no transform leads from the sensor's frame {} to {target}. The frames are: {}",
                    quote(sensor),
                    listed(frames.map(quote))
                )
            }
        }
    }

    fn by_odometry(
        &self,
        entries: &[Entry],
        odometry: &Odometry,
        assumes_mount: bool,
    ) -> Placement {
        let pose = |Entry { frame, time, .. }: &Entry| {
            let body = if assumes_mount { self.tree.root(frame) } else { &odometry.body };
            Some(odometry.edge.at(*time)? * self.tree.between(frame, body, *time)?)
        };
        Placement {
            poses: entries.iter().map(pose).collect(),
            frame: odometry.edge.parent.clone(),
            odometry: Some(odometry.topic.clone()),
            assumes_mount,
        }
    }

    /// Where the robot was, for a cloud that is published in odometry's own frame of reference.
    pub fn viewpoint(&self, entry: &Entry) -> Option<Isometry3<f64>> {
        self.odometry.iter().find(|it| *it.edge.parent == *entry.frame)?.edge.at(entry.time)
    }
}
