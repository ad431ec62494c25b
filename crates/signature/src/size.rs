//! How large an object is.

use objdisc_geometry::Depth;

use crate::silhouette::Silhouette;
use crate::statistics::quantile_means;

pub(crate) const SIZE_VALUES: usize = 3;
pub(crate) const RELIEF_VALUES: usize = 6;

const SAMPLES: usize = 1000;

/// What depth adds to a silhouette.
pub(crate) struct Solid {
    /// See [`extents`], in metres.
    pub size: Vec<f32>,
    /// Quantiles of depth about its median, against the root of the area: flat, domed or hollow.
    pub relief: Vec<f32>,
}

impl Solid {
    /// `None` if the object has no valid depth.
    ///
    /// Size is the silhouette's at the median depth, so holes in the depth image, which shiny and
    /// dark surfaces leave, do not shrink it.
    pub fn of(depth: &Depth, silhouette: &Silhouette) -> Option<Self> {
        let mut ranges: Vec<f32> =
            silhouette.points(depth, SAMPLES).iter().map(|at| at[2]).collect();
        let middle = ranges.len().checked_sub(1)? / 2;
        let range = *ranges.select_nth_unstable_by(middle, f32::total_cmp).1;
        let log_focal = 0.5 * (depth.intrinsics.fx.ln() + depth.intrinsics.fy.ln()) as f32;
        let size = extents(silhouette, range.ln() - log_focal);
        let side = size[0].exp().clamp(f32::MIN_POSITIVE, f32::MAX);
        // Clamped, because a loose mask takes in the wall behind.
        let offsets = ranges.iter().map(|at| ((at - range) / side).clamp(-1.0, 1.0));
        Some(Self { relief: quantile_means(offsets, RELIEF_VALUES), size })
    }
}

/// See [`extents`], against the root of the image's area.
pub(crate) fn apparent_size(silhouette: &Silhouette) -> Vec<f32> {
    extents(silhouette, -0.5 * (silhouette.covers.len() as f32).ln())
}

/// The logarithms of the root of the area and of the deviations along the two principal axes,
/// given the logarithm of a pixel's side.
fn extents(silhouette: &Silhouette, log_pixel: f32) -> Vec<f32> {
    let mut sums = [0.0_f64; 6];
    for (row, column) in silhouette.pixels(4 * SAMPLES) {
        let (x, y) = (column as f64, row as f64);
        sums.iter_mut().zip([1.0, x, y, x * x, y * y, x * y]).for_each(|(sum, term)| *sum += term);
    }
    let [_, x, y, xx, yy, xy] = sums.map(|sum| sum / sums[0].max(1.0));
    let (across, down, joint) = (xx - x * x, yy - y * y, xy - x * y);
    let (middle, spread) = (0.5 * (across + down), (0.5 * (across - down)).hypot(joint));
    // A pixel's own variance keeps the logarithm of a line's width finite.
    let deviations = [middle - spread, middle + spread].map(|square| square.max(0.0) + 1.0 / 12.0);
    let squares = [silhouette.area as f64, deviations[0], deviations[1]];
    squares.iter().map(|square| 0.5 * square.ln() as f32 + log_pixel).collect()
}
