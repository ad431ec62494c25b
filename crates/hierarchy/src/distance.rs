//! Distances between two vectors. Each is a sum over the columns of one [`Term`].

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{Level, dispatch, f32x16, i32x16, mask32x16, prelude::*};
use fearless_simd_macros::simd;

/// Sums run in this many lanes on every processor, so that they round alike.
const LANES: usize = 16;

/// Added to both bins under the logarithm, so that an empty bin gives a finite divergence.
const KL_SMOOTHING: f32 = 1e-6;

/// The sum of absolute differences. NaN if the lengths differ.
#[inline]
pub fn l1(a: &[f32], b: &[f32]) -> f32 {
    if a.len() == b.len() && a.len() < LANES {
        // A call to the vector code would cost more than these few terms.
        return a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + (a - b).abs());
    }
    long_l1(a, b)
}

/// The sum of squared differences. NaN if the lengths differ.
#[inline]
pub fn squared_l2(a: &[f32], b: &[f32]) -> f32 {
    if a.len() == b.len() && a.len() < LANES {
        return a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + (a - b) * (a - b));
    }
    long_squared_l2(a, b)
}

// Not generic and not inlined, so that callers do not compile the vector code again.
fn long_l1(a: &[f32], b: &[f32]) -> f32 {
    sum::<Absolute>(a, b)
}

fn long_squared_l2(a: &[f32], b: &[f32]) -> f32 {
    sum::<Squared>(a, b)
}

/// The mass that two histograms share: the sum of the smaller of each pair of bins.
///
/// This is a similarity, from 0 to 1 for histograms that sum to 1. NaN if the lengths differ.
pub fn intersection(a: &[f32], b: &[f32]) -> f32 {
    sum::<Smaller>(a, b)
}

/// Half the sum of `(a - b)² / (a + b)` over the bins that either histogram fills.
///
/// From 0 to 1 for histograms that sum to 1. NaN if the lengths differ.
pub fn chi_squared(a: &[f32], b: &[f32]) -> f32 {
    sum::<ChiSquared>(a, b)
}

/// The Kullback-Leibler divergence of `p` from `q` in nats, for histograms that sum to 1.
///
/// 1e-6 is added to every bin of both, so a bin that only `p` fills costs much but not infinitely
/// much. NaN if the lengths differ.
pub fn kl_divergence(p: &[f32], q: &[f32]) -> f32 {
    sum::<Kl>(p, q)
}

/// What one column adds to a distance. Two zeros must add zero, because rows are padded with them.
pub(crate) trait Term {
    fn of<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S>;
}

macro_rules! term {
    ($name:ident, |$a:ident, $b:ident| $value:expr) => {
        pub(crate) struct $name;

        impl Term for $name {
            #[inline(always)]
            fn of<S: Simd>($a: f32x16<S>, $b: f32x16<S>) -> f32x16<S> {
                $value
            }
        }
    };
}

term!(Absolute, |a, b| (a - b).abs());
term!(Squared, |a, b| (a - b) * (a - b));
term!(Smaller, |a, b| (a + b).is_nan().select(a + b, a.min(b)));
term!(ChiSquared, |a, b| (a - b) / (a + b).max(f32::MIN_POSITIVE) * (a - b) * 0.5);
term!(Kl, |p, q| (p + KL_SMOOTHING) * log_ratio(p, q));
term!(SymmetricKl, |p, q| ((p - q) * log_ratio(p, q)).abs() * 0.5);

/// `ln(p / q)` after smoothing, to about 1e-7.
#[inline(always)]
fn log_ratio<S: Simd>(p: f32x16<S>, q: f32x16<S>) -> f32x16<S> {
    const MANTISSA_BITS: u32 = 23;
    let ratio = (p + KL_SMOOTHING) / (q + KL_SMOOTHING);
    // The ratio is 2^exponent times a mantissa between sqrt(1/2) and sqrt(2).
    let bits: i32x16<S> = ratio.bitcast();
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> MANTISSA_BITS;
    let mantissa: f32x16<S> = (bits - (exponent << MANTISSA_BITS)).bitcast();
    // ln m = 2 atanh((m - 1) / (m + 1)), whose series is short over that range.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let z2 = z * z;
    let series = ((z2 * (2.0 / 7.0) + 2.0 / 5.0) * z2 + 2.0 / 3.0) * z2 + 2.0;
    let logarithm = exponent.to_float::<f32x16<S>>() * LN_2 + z * series;
    (ratio.simd_gt(0.0) & ratio.is_finite()).select(logarithm, f32x16::splat(p.simd, f32::NAN))
}

fn sum<T: Term>(a: &[f32], b: &[f32]) -> f32 {
    if a.len() != b.len() {
        return f32::NAN;
    }
    dispatch!(Level::new(), simd => sum_terms::<_, T>(simd, a, b))
}

/// Two sums run side by side, to hide the latency of each addition.
#[simd]
fn sum_terms<S: Simd, T: Term>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let zero = f32x16::splat(simd, 0.0);
    let (mut even, mut odd) = (zero, zero);
    let (a_pairs, a_last) = a.as_chunks::<LANES>().0.as_chunks::<2>();
    let (b_pairs, b_last) = b.as_chunks::<LANES>().0.as_chunks::<2>();
    for (a, b) in a_pairs.iter().zip(b_pairs) {
        even += T::of(a[0].simd_into(simd), b[0].simd_into(simd));
        odd += T::of(a[1].simd_into(simd), b[1].simd_into(simd));
    }
    if let ([a], [b]) = (a_last, b_last) {
        even += T::of((*a).simd_into(simd), (*b).simd_into(simd));
    }
    if !a.len().is_multiple_of(LANES) {
        odd += T::of(remainder(simd, a), remainder(simd, b));
    }
    (even + odd).reduce_sum()
}

/// The values after the last whole vector, with zeros in the other lanes.
#[inline(always)]
fn remainder<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    match values.last_chunk::<LANES>() {
        Some(last) => mask32x16::from_bitmask(simd, u64::MAX << (LANES - values.len() % LANES))
            .select(f32x16::load_array_ref(simd, last), f32x16::splat(simd, 0.0)),
        None => f32x16::from_fn(simd, |lane| values.get(lane).copied().unwrap_or(0.0)),
    }
}
