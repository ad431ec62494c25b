//! The TF tree: each frame's pose in its parent, through time.

use std::collections::BTreeMap;

use objdisc_geometry::nalgebra::Isometry3;

use super::messages::Transform;
use crate::Trajectory;

/// Deeper than any robot's tree. It ends the search in one that has a loop.
const MAX_DEPTH: usize = 256;

/// The transforms of one frame, as they arrive.
#[derive(Clone, Debug, Default)]
pub(super) struct Samples {
    pub parent: String,
    poses: Vec<(f64, Isometry3<f64>)>,
    is_static: bool,
}

impl Samples {
    /// A frame keeps its first parent.
    pub fn add(&mut self, transform: &Transform, time: f64, is_static: bool) {
        if self.poses.is_empty() {
            transform.header.frame.clone_into(&mut self.parent);
        }
        if let Some(pose) = transform.pose.filter(|_| self.parent == transform.header.frame) {
            self.poses.push((time, pose));
            self.is_static = is_static;
        }
    }
}

#[derive(Debug)]
pub(super) struct Edge {
    pub parent: String,
    fixed: Option<Isometry3<f64>>,
    path: Trajectory,
}

impl From<Samples> for Edge {
    /// Fixed mounts are also published on `/tf`, over and over.
    fn from(Samples { parent, poses, is_static }: Samples) -> Self {
        let last = poses.last().map(|&(_, pose)| pose);
        let never_changes = poses.len() > 2 && poses.iter().all(|&(_, pose)| Some(pose) == last);
        match last.filter(|_| is_static || never_changes) {
            Some(pose) => Self { parent, fixed: Some(pose), path: Trajectory::default() },
            None => Self { parent, fixed: None, path: Trajectory::new(poses) },
        }
    }
}

impl Edge {
    pub fn at(&self, time: f64) -> Option<Isometry3<f64>> {
        self.fixed.or_else(|| self.path.at(time))
    }
}

#[derive(Debug, Default)]
pub(super) struct Tree(BTreeMap<String, Edge>);

impl Tree {
    pub fn new(transforms: BTreeMap<String, Samples>) -> Self {
        Self(transforms.into_iter().map(|(child, samples)| (child, samples.into())).collect())
    }

    /// The frame, its parent, and so on.
    fn lineage<'a>(&'a self, frame: &'a str) -> impl Iterator<Item = &'a str> {
        std::iter::successors(Some(frame), |&frame| Some(self.0.get(frame)?.parent.as_str()))
            .take(MAX_DEPTH)
    }

    pub fn root<'a>(&'a self, frame: &'a str) -> &'a str {
        self.lineage(frame).last().unwrap_or(frame)
    }

    /// Every frame once, in order of name.
    pub fn frames(&self) -> Vec<&str> {
        let mut frames: Vec<_> =
            self.0.iter().flat_map(|(child, edge)| [&child[..], &edge.parent]).collect();
        frames.sort_unstable();
        frames.dedup();
        frames
    }

    /// Whether a frame moves in its root.
    pub fn moves(&self, frame: &str) -> bool {
        self.lineage(frame).filter_map(|frame| self.0.get(frame)).any(|edge| edge.fixed.is_none())
    }

    pub fn has_motion(&self) -> bool {
        self.0.values().any(|edge| edge.fixed.is_none())
    }

    /// What takes coordinates in `from` to those in `to`, if that is known at the time.
    pub fn between(&self, from: &str, to: &str, time: f64) -> Option<Isometry3<f64>> {
        let above: Vec<_> = self.lineage(to).collect();
        let common = self.lineage(from).find(|frame| above.contains(frame))?;
        let climb = |start| {
            let mut steps = self.lineage(start).take_while(|&frame| frame != common);
            steps.try_fold(Isometry3::identity(), |pose, frame| {
                Some(self.0.get(frame)?.at(time)? * pose)
            })
        };
        Some(climb(to)?.inverse() * climb(from)?)
    }
}
