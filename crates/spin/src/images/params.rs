//! What a spin image covers and holds.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The most rows or columns in a [`Raster`].
pub const MAX_RASTER_SIDE: usize = 257;

/// The nodes of an image, stored row by row. A neighbour's vote is shared among the four around it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Raster {
    /// Nodes from the axis out to the cylinder's wall.
    pub rows: usize,
    /// Nodes along the axis, from the cylinder's bottom to its top.
    pub columns: usize,
}

impl Raster {
    /// The raster of Endres et al., which also has a faster path than any other.
    pub const THREE_BY_THREE: Self = Self { rows: 3, columns: 3 };

    /// PCL's raster for an image width: square cells, `width + 1` rows and `2 width + 1` columns.
    pub const fn of_width(width: usize) -> Self {
        Self { rows: width.saturating_add(1), columns: width.saturating_mul(2).saturating_add(1) }
    }

    pub(crate) fn nodes(self) -> usize {
        self.rows * self.columns
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        let sides = [("the raster's rows", self.rows), ("the raster's columns", self.columns)];
        sides.into_iter().try_for_each(|(name, side)| {
            Error::check((2..=MAX_RASTER_SIDE).contains(&side), name, side as f64, "from 2 to 257")
        })
    }
}

/// What each node of an image holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// Its share of the votes, so that the image sums to 1.
    Standard,
    /// The mean angle between the axis and its voters' normals, from 0 to π/2; 0 if it has none.
    Angular,
}

/// How spin images are made. The default is the paper's, for furniture measured in metres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ImageParams {
    /// The radius of the sphere that just holds the image's cylinder, as in PCL.
    ///
    /// The cylinder reaches `support / √2` from the axis, and as far above and below the centre.
    pub support: f32,
    /// The image's nodes.
    pub raster: Raster,
    /// What they hold.
    pub kind: Kind,
    /// A neighbour votes only if `|axis · normal|` is at least this, from 0 to 1.
    pub support_cosine: f32,
}

impl Default for ImageParams {
    fn default() -> Self {
        Self {
            support: 0.2,
            raster: Raster::THREE_BY_THREE,
            kind: Kind::Angular,
            support_cosine: 0.0,
        }
    }
}

impl ImageParams {
    /// Checks that every value is in range, as is needed after decoding.
    ///
    /// # Errors
    /// It names the first value that is not.
    pub fn validate(&self) -> Result<(), Error> {
        objdisc_geometry::Error::check_distance("the support", self.support)?;
        let cosine = self.support_cosine;
        Error::check(
            (0.0..=1.0).contains(&cosine),
            "the support cosine",
            cosine.into(),
            "from 0 to 1",
        )?;
        self.raster.check()
    }

    pub(super) fn needs_normals(&self) -> bool {
        self.kind != Kind::Standard || self.support_cosine > 0.0
    }
}
