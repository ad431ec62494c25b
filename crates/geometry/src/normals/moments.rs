//! Running sums from which a covariance follows.

use fearless_simd::{f32x16, mask32x16, prelude::*};

use crate::lanes::Lanes;

/// The pairs of axes in a symmetric matrix, in the order in which they are stored.
pub(super) const PAIRS: [(usize, usize); 6] = [(0, 0), (1, 1), (2, 2), (0, 1), (0, 2), (1, 2)];

/// For the point in each lane, sums over its neighbours.
///
/// They are sums of offsets from that point, which stay small wherever the cloud lies, so `f32`
/// holds them well.
#[derive(Clone, Copy)]
pub(super) struct Moments<S: Simd> {
    pub count: f32x16<S>,
    pub sums: Lanes<S>,
    pub products: [f32x16<S>; 6],
}

impl<S: Simd> Moments<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        Self { count: zero, sums: [zero; 3], products: [zero; 6] }
    }

    /// Adds `copies` of a neighbour to the lanes that are `chosen`.
    #[inline(always)]
    pub fn add(&mut self, offset: Lanes<S>, chosen: mask32x16<S>, copies: f32) {
        self.count = chosen.select(self.count + copies, self.count);
        for (sum, offset) in self.sums.iter_mut().zip(offset) {
            *sum = chosen.select(*sum + offset * copies, *sum);
        }
        for (product, (a, b)) in self.products.iter_mut().zip(PAIRS) {
            *product = chosen.select(*product + offset[a] * offset[b] * copies, *product);
        }
    }
}
