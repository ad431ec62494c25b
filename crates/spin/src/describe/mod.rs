//! The description of a whole segment: a document of learnt words, and its size.

mod keys;
mod layout;
mod patch;
mod size;
mod vocabulary;

use objdisc_geometry::{Point, quantile};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::layout::Layout;
use self::vocabulary::LearntVocabulary;
use crate::{Error, Sample};

/// The most segments whose key points train the vocabulary.
const TRAINING_SEGMENTS: usize = 512;

/// The default widest support, in diameters of a typical segment.
const SUPPORT: f32 = 0.7;

/// A segment, and how it stands in its scan.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'a> {
    /// Its points, of which the first [`Describer::SAMPLE_POINTS`] are used.
    pub sample: &'a Sample,
    /// The unit vector that points up, if known.
    pub up: Option<Point>,
    /// The height of its lowest point above the ground; zero if that is not known.
    pub clearance: f32,
}

/// A part of the description, which can be left out to measure what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    /// The spin images about each key point's normal.
    NormalImages,
    /// The spin image about the vertical through each key point.
    UprightImage,
    /// How flat, thin and tilted the surface is at each key point.
    Patch,
    /// Where in the segment each key point lies.
    Place,
    /// The segment's height, and its width at several heights.
    Size,
    /// The ground, so that height is measured from the segment's own lowest point.
    Ground,
}

/// How a [`Describer`] is fitted. Lengths that are left out are read from the segments.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DescribeParams {
    /// The size of a typical segment; by default their median diameter.
    pub scale: Option<f32>,
    /// The widest support of the spin images; by default 0.7 of the geometric mean of the scale
    /// and the segment's own diameter.
    pub support: Option<f32>,
    /// A part to leave out.
    pub without: Option<Part>,
    /// The seed of the vocabulary's k-means.
    pub seed: u64,
}

/// What a segment looks like.
#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    /// Its document. It begins with one word for each key point, in the order of the sample.
    pub words: Vec<u32>,
    /// A vector whose L1 distance from another segment's says how unlike they are.
    pub descriptor: Vec<f32>,
}

/// What fixes the meaning of a description's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Frame {
    scale: f32,
    /// The widest support, if it is the same for all segments.
    support: Option<f32>,
    /// The up of a segment that has none of its own. Without it, no segment's up is used.
    up: Option<Point>,
    without: Option<Part>,
}

impl Frame {
    fn up_of(&self, subject: &Subject) -> Option<Point> {
        self.up.map(|usual| subject.up.unwrap_or(usual))
    }

    /// The factor of a part's values.
    fn weight(&self, part: Part, weight: f32) -> f32 {
        if self.without == Some(part) { 0.0 } else { weight }
    }

    fn validate(&self) -> Result<(), Error> {
        check_lengths(self.scale, self.support.unwrap_or(self.scale))?;
        let is_unit = |up: Point| (objdisc_geometry::vector::dot(up, up) - 1.0).abs() < 1e-3;
        if self.up.is_none_or(is_unit) {
            Ok(())
        } else {
            Err(Error::Damaged("up is no unit vector"))
        }
    }
}

/// The median diameter of at least one segment.
pub(crate) fn median_diameter(subjects: &[Subject]) -> Result<f32, Error> {
    Error::check(!subjects.is_empty(), "the number of segments", 0.0, "at least 1")?;
    Ok(quantile(subjects.iter().map(|subject| subject.sample.diameter()), 0.5).unwrap_or_default())
}

pub(crate) fn check_lengths(scale: f32, support: f32) -> Result<(), Error> {
    objdisc_geometry::Error::check_distance("the scale", scale)?;
    Ok(objdisc_geometry::Error::check_distance("the support", support)?)
}

/// Describes segments by words that were learnt from others of their kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Describer {
    frame: Frame,
    vocabulary: LearntVocabulary,
}

impl Describer {
    /// The size of [`Sample`] that a description needs.
    pub const SAMPLE_POINTS: usize = 192;

    /// The number of key points, at which words are taken: the first points of the sample.
    pub const KEYS: usize = keys::KEYS;

    /// The number of distinct words.
    pub const WORDS: usize = vocabulary::WORDS;

    /// The number of values in a descriptor: a share for each word, then the size.
    pub const WIDTH: usize = Self::WORDS + size::WIDTH;

    /// Reads the scale from at least one segment, and learns the words.
    ///
    /// If most of the segments know which way is up, descriptions use it, and a segment that does
    /// not know takes the first one's. Otherwise they do not depend on how a segment is turned.
    ///
    /// # Errors
    /// If there are no segments, or a length is out of range.
    pub fn fit(subjects: &[Subject], params: &DescribeParams) -> Result<Self, Error> {
        let typical = median_diameter(subjects)?;
        let upright = subjects.iter().filter(|subject| subject.up.is_some()).count();
        let up = subjects.iter().find_map(|subject| subject.up);
        let frame = Frame {
            scale: params.scale.unwrap_or(typical),
            support: params.support,
            up: up.filter(|_| 2 * upright > subjects.len()),
            without: params.without,
        };
        frame.validate()?;
        // In order of size, so that the words do not depend on the order of the segments.
        let mut training: Vec<_> = subjects.iter().collect();
        training.sort_by(|a, b| a.sample.diameter().total_cmp(&b.sample.diameter()));
        let training = training.par_iter().step_by(subjects.len().div_ceil(TRAINING_SEGMENTS));
        let training = training.map(|subject| keys::features(subject, &frame));
        let training = training.collect::<Result<Vec<_>, _>>()?.concat();
        Ok(Self { frame, vocabulary: LearntVocabulary::fit(&training, params.seed)? })
    }

    /// Describes one segment, on the calling thread.
    ///
    /// # Errors
    /// If its up is not finite.
    pub fn describe(&self, subject: &Subject) -> Result<Description, Error> {
        let features = keys::features(subject, &self.frame)?;
        let words = self.vocabulary.words(&features)?;
        let mut descriptor = vec![0.0; Self::WORDS];
        let share = WORDS_WEIGHT / words.len() as f32;
        words.iter().for_each(|&word| descriptor[word as usize] += share);
        descriptor.extend(size::features(subject, &self.frame));
        Ok(Description { words, descriptor })
    }

    /// The arrangement of one segment as a whole.
    pub fn layout(&self, subject: &Subject) -> Layout {
        Layout::new(subject, &self.frame)
    }

    /// A document of full length with the word shares of a descriptor, in order of word.
    pub fn document(descriptor: &[f32]) -> Vec<u32> {
        let length = (keys::KEYS * vocabulary::CODEBOOKS) as f32;
        let repeats = |share: f32| ((share / WORDS_WEIGHT).min(1.0) * length).round() as usize;
        let shares = (0..Self::WORDS as u32).zip(descriptor);
        shares.flat_map(|(word, &share)| std::iter::repeat_n(word, repeats(share))).collect()
    }

    /// The size of a typical segment.
    pub fn scale(&self) -> f32 {
        self.frame.scale
    }

    /// Whether descriptions depend on which way is up.
    pub fn uses_up(&self) -> bool {
        self.frame.up.is_some()
    }

    /// The widest support of the spin images of a typical segment.
    pub fn support(&self) -> f32 {
        self.frame.support.unwrap_or(SUPPORT * self.frame.scale)
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        self.frame.validate()?;
        self.vocabulary.validate()
    }
}

/// The sum of a descriptor's word shares, so that segments with no word in common are 1 apart.
const WORDS_WEIGHT: f32 = 0.5;

impl Subject<'_> {
    fn points(&self) -> &[Point] {
        let points = self.sample.points();
        &points[..points.len().min(Describer::SAMPLE_POINTS)]
    }
}

/// The heights of points along `up`, from 0 at the lowest to 1 at the highest, and that span.
fn heights(points: &[Point], up: Point) -> (Vec<f32>, f32) {
    let along = || points.iter().map(|&point| objdisc_geometry::vector::dot(point, up));
    let low = along().fold(f32::INFINITY, f32::min);
    let span = along().fold(low, f32::max) - low;
    // A level sheet has only rounding for heights, which must not be stretched.
    let factor = span.max(0.01).recip();
    (along().map(|height| (height - low) * factor).collect(), span)
}
