use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::color::{BANDS_VALUES, PALETTE_VALUES};
use crate::outline::{CURVATURE_VALUES, LAYOUT_VALUES, PROFILE_VALUES};
use crate::size::{RELIEF_VALUES, SIZE_VALUES};
use crate::texture::{EDGES_VALUES, SPOTS_VALUES};
use crate::{PHOG_BINS, RGB_BINS, VFH_BINS};

/// Which parts a signature joins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipe {
    /// Colour, texture, outline and size, corrected for the light and weighted for Euclidean
    /// distance. Values may be negative.
    #[default]
    Standard,
    /// Erai's join of VFH, RGB histogram and PHOG: a histogram with a third of its mass in each.
    Published,
}

/// A run of a signature's values that describes one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// See [`vfh`](crate::vfh). Needs depth.
    Vfh,
    /// See [`rgb_histogram`](crate::rgb_histogram). Needs colour.
    Rgb,
    /// See [`phog`](crate::phog).
    Phog,
    /// A fine histogram of lightness and hue. Needs colour.
    Palette,
    /// Mean colour and edge strength from top to bottom. Needs colour.
    Bands,
    /// The contrast of spots at three scales. Needs colour.
    Spots,
    /// Which shades are plain and which are busy. Needs colour.
    Edges,
    /// How convex or concave the outline is, at four scales.
    Curvature,
    /// Width from top to bottom.
    Profile,
    /// Size in metres. Needs depth.
    Size,
    /// How far the surface stands out or sinks in. Needs depth.
    Relief,
    /// Size against the image's. Only a view that has no depth has it.
    ApparentSize,
    /// Which way the outline faces in each quarter. It changes much as the object turns.
    Layout,
}

impl Part {
    /// The number of values.
    pub const fn width(self) -> usize {
        match self {
            Self::Vfh => VFH_BINS,
            Self::Rgb => RGB_BINS,
            Self::Phog => PHOG_BINS,
            Self::Palette => PALETTE_VALUES,
            Self::Bands => BANDS_VALUES,
            Self::Spots => SPOTS_VALUES,
            Self::Edges => EDGES_VALUES,
            Self::Curvature => CURVATURE_VALUES,
            Self::Profile => PROFILE_VALUES,
            Self::Size | Self::ApparentSize => SIZE_VALUES,
            Self::Relief => RELIEF_VALUES,
            Self::Layout => LAYOUT_VALUES,
        }
    }

    /// The factor on the part's values in a signature.
    pub(crate) fn weight(self) -> f32 {
        match self {
            // Its five blocks each sum to 1.
            Self::Vfh => 1.0 / 15.0,
            Self::Rgb | Self::Phog => 1.0 / 3.0,
            Self::Palette => 1.0,
            Self::Bands | Self::Spots => 0.15,
            Self::Edges | Self::Relief => 0.5,
            Self::Curvature => 4.0,
            Self::Profile => 0.25,
            Self::Size | Self::ApparentSize => 1.0,
            Self::Layout => 7.0,
        }
    }
}

impl Recipe {
    /// Each part in order, with its place in the signature.
    pub fn parts(self) -> impl Iterator<Item = (Part, Range<usize>)> + Clone {
        use Part::*;
        let parts: &[Part] = match self {
            Self::Standard => &[
                Palette,
                Bands,
                Spots,
                Edges,
                Curvature,
                Profile,
                Size,
                Relief,
                ApparentSize,
                Layout,
            ],
            Self::Published => &[Vfh, Rgb, Phog],
        };
        parts.iter().scan(0, |end, &part| {
            *end += part.width();
            Some((part, *end - part.width()..*end))
        })
    }

    /// The number of values in a signature.
    pub fn width(self) -> usize {
        self.parts().map(|(part, _)| part.width()).sum()
    }

    /// How many values come before [`Part::Layout`]. These change little as an object turns, so
    /// they are the ones that tell which views show the same object.
    pub fn steady_width(self) -> usize {
        self.parts().filter(|(part, _)| *part != Part::Layout).map(|(part, _)| part.width()).sum()
    }
}
