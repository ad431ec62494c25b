//! A segment's document as Endres et al. make it: a discretised angular image at every point.

use objdisc_geometry::{Neighborhood, NormalParams, normals};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::describe::{check_lengths, median_diameter};
use crate::{
    DescribeParams, DiscreteVocabulary, Error, ImageParams, Images, Sample, Subject, spin_images,
};

/// The published support of 0.2 m, for furniture about 1.2 m across, in units of the scale.
const SUPPORT: f32 = 0.2 / 1.2;

/// The published radius of the normals, 0.1 m, likewise.
const NORMAL_RADIUS: f32 = 0.1 / 1.2;

const LEVELS: usize = 5;

/// Turns segments into documents by the published method. It uses neither up nor size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PublishedDescriber {
    scale: f32,
    support: f32,
    vocabulary: DiscreteVocabulary,
}

impl PublishedDescriber {
    /// The size of [`Sample`] that stands in for all a segment's points.
    pub const SAMPLE_POINTS: usize = crate::MAX_SAMPLE_POINTS;

    /// Collects the words of at least one segment. The support is a sixth of the scale by default.
    ///
    /// # Errors
    /// If there are no segments, or a length is out of range.
    pub fn fit(subjects: &[Subject], params: &DescribeParams) -> Result<Self, Error> {
        let scale = params.scale.unwrap_or(median_diameter(subjects)?);
        let support = params.support.unwrap_or(SUPPORT * scale);
        check_lengths(scale, support)?;
        let images = subjects.par_iter().map(|subject| images(subject.sample, scale, support));
        let images = images.collect::<Result<Vec<_>, _>>()?;
        Ok(Self { scale, support, vocabulary: DiscreteVocabulary::fit(&images, LEVELS)? })
    }

    /// The word of each point of a sample: `None` if it has no image, or one that was never seen.
    ///
    /// # Errors
    /// If the images cannot be computed at this scale.
    pub fn words(&self, sample: &Sample) -> Result<Vec<Option<u32>>, Error> {
        self.vocabulary.words(&images(sample, self.scale, self.support)?)
    }

    /// The number of distinct words.
    pub fn size(&self) -> usize {
        self.vocabulary.size()
    }

    /// The size of a typical segment.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// The support of the spin images.
    pub fn support(&self) -> f32 {
        self.support
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        check_lengths(self.scale, self.support)?;
        self.vocabulary.validate()
    }
}

fn images(sample: &Sample, scale: f32, support: f32) -> Result<Images, Error> {
    // Beyond these, a radius holds nothing or everything.
    let relative = |length: f32| (length / sample.diameter()).clamp(1e-6, 1e6);
    let neighborhood = Neighborhood::Radius(relative(NORMAL_RADIUS * scale));
    let normals = normals(sample.points(), &NormalParams { neighborhood, viewpoint: None })?;
    let params = ImageParams { support: relative(support), ..ImageParams::default() };
    spin_images(sample.points(), &normals, &params)
}
