//! The settings of the scan pipeline.

use objdisc_classes::{GroupParams, MAX_GROUPS, Method, Priors, TopicParams};
use objdisc_geometry::{Axis, SceneParams};
use objdisc_spin::DescribeParams;
use serde::{Deserialize, Serialize};

use crate::Error;

/// How classes are discovered in scans. Whatever is `None` is read from the data.
///
/// Lengths are in the unit of the clouds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Params {
    /// The number of classes, at most [`MAX_GROUPS`].
    pub classes: Option<usize>,
    /// Which way is up. A whole scan can take it from its ground. Objects that are already cut out
    /// cannot, and are then described in a way that needs none.
    pub up: Option<Axis>,
    /// Each cloud is one object, already cut out.
    pub segmented: bool,
    /// What decides the classes. With `paper`, the default stands for [`Method::Lda`].
    pub method: Method,
    /// Use the method as Endres et al. published it, which needs `classes`.
    pub paper: bool,
    /// The seed of every random draw.
    pub seed: u64,
    /// The size of a typical object.
    pub scale: Option<f32>,
    /// How far a point may lie from the ground or a wall and still be part of it.
    pub plane_tolerance: Option<f32>,
    /// The space that keeps two objects apart.
    pub gap: Option<f32>,
    /// The widest support of the spin images.
    pub support: Option<f32>,
    /// The prior on an object's topics; 0.1 if `None`. The priors shape the mixtures, and under
    /// [`Method::Lda`] the classes too.
    pub alpha: Option<f32>,
    /// The prior on a topic's words; 0.1 if `None`.
    pub beta: Option<f32>,
}

impl Params {
    /// Checks every value. The pipeline does so too; call this to fail before any cloud is read.
    ///
    /// # Errors
    /// It names the first value that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        self.grouping().check(MAX_GROUPS)?;
        self.topics(1, 1).validate()?;
        if self.paper && self.classes.is_none() {
            return Err(Error::Published("needs the number of classes"));
        }
        let lengths = [
            ("the scale", self.scale),
            ("the plane tolerance", self.plane_tolerance),
            ("the gap", self.gap),
            ("the support", self.support),
        ];
        let check = objdisc_geometry::Error::check_distance;
        let mut given = lengths.into_iter().filter_map(|(name, length)| Some((name, length?)));
        Ok(given.try_for_each(|(name, length)| check(name, length))?)
    }

    pub(crate) fn scene(&self) -> SceneParams {
        let Self { up, plane_tolerance, gap, seed, .. } = *self;
        SceneParams { up, plane_tolerance, gap, seed }
    }

    pub(super) fn description(&self) -> DescribeParams {
        DescribeParams { scale: self.scale, support: self.support, without: None, seed: self.seed }
    }

    pub(super) fn grouping(&self) -> GroupParams {
        GroupParams { classes: self.classes, method: self.method, seed: self.seed }
    }

    pub(super) fn priors(&self) -> Priors {
        let Priors { alpha, beta } = Priors::default();
        Priors { alpha: self.alpha.unwrap_or(alpha), beta: self.beta.unwrap_or(beta) }
    }

    pub(super) fn topics(&self, classes: usize, vocabulary: usize) -> TopicParams {
        let Priors { alpha, beta } = self.priors();
        TopicParams { classes, vocabulary, alpha, beta, seed: self.seed }
    }
}
