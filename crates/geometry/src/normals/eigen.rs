//! The least eigenvector of many 3x3 covariances at once, in closed form.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Normal;
use super::moments::{Moments, PAIRS};
use crate::lanes::{Block, LANES};
use crate::vector::{canonical, dot};

/// The two least variances must differ by this share of the total, which is well above what
/// rounding in the `f32` sums leaves on a line.
const DISTINCT: f64 = 1e-5;

impl Normal {
    /// The normal of points with this covariance, of which any positive multiple will do.
    ///
    /// Its largest component is positive. `None` if the points single out no direction.
    #[inline]
    pub fn from_covariance(covariance: [[f32; 3]; 3]) -> Option<Self> {
        let [x, y, z, curvature] =
            least_direction(PAIRS.map(|(a, b)| covariance[a][b].into()), 0.0);
        (curvature >= 0.0).then(|| Self { direction: canonical([x, y, z]), curvature })
    }
}

/// The unoriented normal of each point of `block`.
#[simd]
pub(super) fn least_directions<S: Simd>(
    _: S,
    moments: &Moments<S>,
    block: &Block,
) -> [Option<Normal>; LANES] {
    // This loop has no branch or call, so the compiler runs its lanes side by side.
    let mut solved = [[0.0; LANES]; 4];
    for (lane, count) in moments.count.to_array().into_iter().enumerate() {
        let share = f64::from(count).recip();
        let mut covariance = [0.0; 6];
        for (at, (a, b)) in PAIRS.into_iter().enumerate() {
            let centering = f64::from(moments.sums[a][lane]) * f64::from(moments.sums[b][lane]);
            covariance[at] = (f64::from(moments.products[at][lane]) - centering * share) * share;
        }
        let point = block.point(lane).map(|value| value * f32::EPSILON);
        [solved[0][lane], solved[1][lane], solved[2][lane], solved[3][lane]] =
            least_direction(covariance, dot(point, point).into());
    }
    std::array::from_fn(|lane| {
        let [x, y, z, curvature] = [0, 1, 2, 3].map(|part| solved[part][lane]);
        (curvature >= 0.0).then_some(Normal { direction: [x, y, z], curvature })
    })
}

/// The direction and then the curvature, which is negative if no direction stands out from the
/// `rounding`, the variance that storing the coordinates may itself have caused.
#[inline(always)]
fn least_direction(covariance: [f64; 6], rounding: f64) -> [f32; 4] {
    let per_total = (covariance[0] + covariance[1] + covariance[2]).recip();
    let scaled = covariance.map(|value| value * per_total);
    let least = least_eigenvalue(scaled);
    let [xx, yy, zz, xy, xz, yz] = scaled;
    let [xx, yy, zz] = [xx - least, yy - least, zz - least];
    // Each column of the adjugate lies along the eigenvector; the longest is the most exact.
    let [ax, ay, az] = [yy * zz - yz * yz, xx * zz - xz * xz, xx * yy - xy * xy];
    let [axy, axz, ayz] = [xz * yz - xy * zz, xy * yz - xz * yy, xy * xz - xx * yz];
    let [x, y, z] = if ax > ay { [ax, axy, axz] } else { [axy, ay, ayz] };
    let [x, y, z] = if (az > ax) & (az > ay) { [axz, ayz, az] } else { [x, y, z] };
    let per_length = (x * x + y * y + z * z).sqrt().recip();
    // The adjugate's trace is the product of the gaps from the least eigenvalue to the others.
    let distinct = (per_total > 0.0) & (ax + ay + az > DISTINCT + rounding * per_total);
    let curvature = if distinct { least.max(0.0) } else { -1.0 };
    [x * per_length, y * per_length, z * per_length, curvature].map(|value| value as f32)
}

/// The least eigenvalue of a symmetric matrix whose trace is 1.
#[inline(always)]
fn least_eigenvalue([xx, yy, zz, xy, xz, yz]: [f64; 6]) -> f64 {
    const MEAN: f64 = 1.0 / 3.0;
    let [xx, yy, zz] = [xx - MEAN, yy - MEAN, zz - MEAN];
    let variance =
        (xx * xx + yy * yy + zz * zz + 2.0 * (xy * xy + xz * xz + yz * yz)) * (1.0 / 6.0);
    let spread = variance.sqrt();
    let determinant =
        xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
    // With the eigenvalue written as MEAN - spread (1 + 2u), the characteristic equation becomes u
    // sqrt(2u + 3) = s. Both sides are nearly linear, so two Newton steps replace the usual cosine.
    let s = (0.5 - 0.25 * determinant / (variance * spread)).max(0.0).sqrt();
    let mut u = s * (0.571 - 0.071 * s);
    for _ in 0..2 {
        let square = 2.0 * u + 3.0;
        u -= (u * square - s * square.sqrt()) / (3.0 * u + 3.0);
    }
    MEAN - spread * (1.0 + 2.0 * u)
}
