//! Random numbers for a batch at a time.
//!
//! ChaCha alone would take a fifth of a sweep at few topics. So it only seeds each cell's
//! generator: xoshiro128+ (Blackman and Vigna, 2018), with one stream in each lane.

use fearless_simd::{f32x16, prelude::*, u32x16};
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use crate::schedule::BATCH;

pub(crate) struct Uniforms<S: Simd>([u32x16<S>; 4]);

impl<S: Simd> Uniforms<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S, rng: &mut ChaCha8Rng) -> Self {
        let mut state = [u32x16::splat(simd, 0); 4];
        state.iter_mut().for_each(|lanes| rng.fill(lanes.as_mut_slice()));
        Self(state)
    }

    /// Numbers from 0 up to 1, made from the 24 high bits, which are the generator's best.
    #[inline(always)]
    pub(crate) fn draw(&mut self) -> [f32; BATCH] {
        let [a, b, c, d] = self.0;
        let (c_mixed, d_mixed) = (c ^ a, d ^ b);
        self.0 = [a ^ d_mixed, b ^ c_mixed, c_mixed ^ (b << 9), (d_mixed << 11) | (d_mixed >> 21)];
        (((a + d) >> 8).cast_signed().to_float::<f32x16<S>>() / (1 << 24) as f32).to_array()
    }
}
