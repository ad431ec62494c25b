//! Neighbours' votes, and what they add up to.
//!
//! The vector width is fixed and no multiply is fused with an add, so every processor gets the same
//! bits.

use fearless_simd::{f32x16, prelude::*};

use super::{Kind, Raster};

pub(super) const LANES: usize = 16;

/// A neighbour in each lane, in a cylinder of radius 1 that runs from height -1 to 1.
#[derive(Clone, Copy)]
pub(super) struct Votes<S: Simd> {
    pub radial_squared: f32x16<S>,
    pub height: f32x16<S>,
    /// Of the angle between the axis and the neighbour's normal, whichever way that faces.
    pub cosine: f32x16<S>,
}

impl<S: Simd> Votes<S> {
    #[inline(always)]
    pub fn radial(&self) -> f32x16<S> {
        self.radial_squared.max(0.0).sqrt()
    }

    /// The arc cosine to within 7e-5 (Abramowitz and Stegun, formula 4.4.45).
    #[inline(always)]
    pub fn angle(&self) -> f32x16<S> {
        let x = self.cosine.min(1.0);
        (-x + 1.0).sqrt() * (((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8)
    }
}

/// For each node of one image, the sum of its votes' weights and of their weighted angles.
pub(super) struct Totals {
    /// Each is padded to whole vectors.
    pub weights: Vec<f32>,
    pub angles: Vec<f32>,
}

impl Totals {
    pub fn new(raster: Raster) -> Self {
        let zeros = vec![0.0; raster.nodes().next_multiple_of(LANES)];
        Self { weights: zeros.clone(), angles: zeros }
    }

    #[inline(always)]
    pub fn write(&mut self, kind: Kind, voters: u32, image: &mut [f32]) {
        let (shares, means) = image.split_at_mut(match kind {
            Kind::Standard => image.len(),
            Kind::Angular => 0,
            Kind::Both => image.len() / 2,
        });
        if !means.is_empty() {
            for (angle, weight) in self.angles.iter_mut().zip(&self.weights) {
                *angle /= weight.max(f32::MIN_POSITIVE);
            }
            means.copy_from_slice(&self.angles[..means.len()]);
        }
        if !shares.is_empty() {
            let per_voter = (voters as f32).recip();
            self.weights.iter_mut().for_each(|weight| *weight *= per_voter);
            shares.copy_from_slice(&self.weights[..shares.len()]);
        }
    }
}
