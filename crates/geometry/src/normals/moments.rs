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

    /// Adds a neighbour to the lanes that are `chosen`. The offset runs from the neighbour.
    #[inline(always)]
    pub fn add(&mut self, offset: Lanes<S>, chosen: mask32x16<S>) {
        self.count = chosen.select(self.count + 1.0, self.count);
        for (sum, offset) in self.sums.iter_mut().zip(offset) {
            *sum = chosen.select(*sum + offset, *sum);
        }
        for (product, (a, b)) in self.products.iter_mut().zip(PAIRS) {
            *product = chosen.select(*product + offset[a] * offset[b], *product);
        }
    }

    /// Adds many neighbours, given their moments about the position that the offset runs from.
    #[inline(always)]
    pub fn add_total(&mut self, offset: Lanes<S>, chosen: mask32x16<S>, total: &Total) {
        self.count = chosen.select(self.count + total.count, self.count);
        let mut moved = offset;
        for (axis, sum) in self.sums.iter_mut().enumerate() {
            moved[axis] = offset[axis] * total.count + total.sums[axis];
            *sum = chosen.select(*sum + moved[axis], *sum);
        }
        for ((product, own), (a, b)) in self.products.iter_mut().zip(total.products).zip(PAIRS) {
            let added = moved[a] * offset[b] + offset[a] * total.sums[b] + own;
            *product = chosen.select(*product + added, *product);
        }
    }

    /// The sum over the lanes.
    #[inline(always)]
    pub fn total(&self) -> Total {
        let mut total = Total { count: self.count.reduce_sum(), ..Total::default() };
        for (total, lanes) in total
            .sums
            .iter_mut()
            .zip(&self.sums)
            .chain(total.products.iter_mut().zip(&self.products))
        {
            *total = lanes.reduce_sum();
        }
        total
    }
}

/// The [`Moments`] about one position.
#[derive(Clone, Copy, Default)]
pub(super) struct Total {
    count: f32,
    sums: [f32; 3],
    products: [f32; 6],
}
