//! The settings of segmentation.

use serde::{Deserialize, Serialize};

use crate::{Axis, Cloud, Error};

/// How [`segment`](super::segment) works. Whatever is left out is read from the scan.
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

impl SceneParams {
    pub(super) fn check(&self, cloud: &Cloud) -> Result<(), Error> {
        Error::check_count(cloud.points())?;
        let lengths = [("the plane tolerance", self.plane_tolerance), ("the gap", self.gap)];
        lengths.into_iter().try_for_each(|(name, length)| {
            length.map_or(Ok(()), |length| Error::check_distance(name, length))
        })
    }
}
