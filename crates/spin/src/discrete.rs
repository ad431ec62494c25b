//! The vocabulary of Endres et al., in which each distinct discretised image is a word.

use std::f32::consts::FRAC_PI_2;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Error, Images, Kind, Raster};

/// The most levels to which an image's values may be discretised.
pub const MAX_LEVELS: usize = 256;

/// The discretised images that occurred in training, each of which is a word.
///
/// The range of a value, 0 to 1 for a share and 0 to π/2 for an angle, is cut into equal levels.
/// Words are numbered in dictionary order, so the order of the training images does not matter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiscreteVocabulary {
    kind: Kind,
    raster: Raster,
    levels: usize,
    /// The levels of each word's values.
    spellings: Vec<Vec<u8>>,
}

impl DiscreteVocabulary {
    /// Collects the words of some clouds' images, which must agree in kind and raster.
    ///
    /// # Errors
    /// If the images differ in kind or raster, or the levels are out of range.
    pub fn fit<'a>(
        images: impl IntoIterator<Item = &'a Images>,
        levels: usize,
    ) -> Result<Self, Error> {
        check_levels(levels)?;
        let images: Vec<_> = images.into_iter().collect();
        Error::check(!images.is_empty(), "the number of image sets", 0.0, "at least 1")?;
        let (kind, raster) = (images[0].kind(), images[0].raster());
        let blank = Self { kind, raster, levels, spellings: Vec::new() };
        let spelt: Vec<_> =
            images.par_iter().map(|images| blank.spell(images)).collect::<Result<_, _>>()?;
        let present = images.iter().zip(&spelt).flat_map(|(images, spelt)| {
            let spellings = spelt.chunks_exact(images.width()).zip(images.voters());
            spellings.filter(|&(_, &voters)| voters > 0).map(|(spelling, _)| spelling)
        });
        let mut present: Vec<_> = present.collect();
        present.par_sort_unstable();
        present.dedup();
        Ok(Self { spellings: present.into_iter().map(<[u8]>::to_vec).collect(), ..blank })
    }

    /// The number of words.
    pub fn size(&self) -> usize {
        self.spellings.len()
    }

    /// The word of each centre: `None` if it has no image, or one that training never saw.
    ///
    /// # Errors
    /// If the images differ in kind or raster from those of the vocabulary.
    pub fn words(&self, images: &Images) -> Result<Vec<Option<u32>>, Error> {
        let spelt = self.spell(images)?;
        let spellings =
            spelt.par_chunks_exact(images.width()).zip(images.voters()).with_min_len(1024);
        let words = spellings.map(|(spelling, &voters)| {
            let word = self.spellings.binary_search_by(|known| known[..].cmp(spelling)).ok()?;
            (voters > 0).then_some(word as u32)
        });
        Ok(words.collect())
    }

    /// Checks the invariants, as is needed after decoding.
    ///
    /// # Errors
    /// If its parts do not agree.
    pub fn validate(&self) -> Result<(), Error> {
        check_levels(self.levels)?;
        self.raster.check()?;
        if self.spellings.iter().any(|spelling| spelling.len() != self.raster.nodes()) {
            return Err(Error::Damaged("a word does not fit the raster"));
        }
        if !self.spellings.is_sorted_by(|a, b| a < b) {
            return Err(Error::Damaged("the words are out of order"));
        }
        Ok(())
    }

    /// The level of every value.
    fn spell(&self, images: &Images) -> Result<Vec<u8>, Error> {
        if (images.kind(), images.raster()) != (self.kind, self.raster) {
            return Err(Error::OtherImages);
        }
        let range = if self.kind == Kind::Angular { FRAC_PI_2 } else { 1.0 };
        let (scale, top) = (self.levels as f32 / range, (self.levels - 1) as u8);
        Ok(images.values().iter().map(|value| ((value * scale) as u8).min(top)).collect())
    }
}

fn check_levels(levels: usize) -> Result<(), Error> {
    Error::check((2..=MAX_LEVELS).contains(&levels), "levels", levels as f64, "from 2 to 256")
}
