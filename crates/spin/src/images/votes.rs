//! Neighbours' votes, and what they add up to.
//!
//! The vector width is fixed and no multiply is fused with an add, so every processor gets the same
//! bits.

use fearless_simd::{f32x16, prelude::*};

use super::aligned::Aligned;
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
    pub weights: Aligned,
    pub angles: Aligned,
}

impl Totals {
    pub fn new(raster: Raster) -> Self {
        Self { weights: Aligned::zeros(raster.nodes()), angles: Aligned::zeros(raster.nodes()) }
    }

    #[inline(always)]
    pub fn write<S: Simd>(&self, simd: S, kind: Kind, voters: u32, image: &mut [f32]) {
        let per_voter = (voters as f32).recip();
        for (start, nodes) in (0..).step_by(LANES).zip(image.chunks_mut(LANES)) {
            let weight = load(simd, &self.weights, start);
            let values = match kind {
                Kind::Standard => weight * per_voter,
                Kind::Angular => load(simd, &self.angles, start) / weight.max(f32::MIN_POSITIVE),
            };
            store(values, nodes);
        }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[f32], start: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[start..start + LANES])
}

/// Stores as many lanes as there is room for.
#[inline(always)]
fn store<S: Simd>(vector: f32x16<S>, values: &mut [f32]) {
    match values.len() {
        LANES => vector.store_slice(values),
        fewer => values.copy_from_slice(&vector.as_slice()[..fewer]),
    }
}
