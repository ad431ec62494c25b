//! Finds the object in a view that has no mask, by flooding the backdrop from the image's border.

use objdisc_geometry::{Depth, PlaneParams, Point, Rgb, View, fit_plane, is_finite};

/// How far a channel may lie from a plain backdrop's, in levels of 255.
const COLOR_TOLERANCE: u8 = 20;
/// How far a point may stand out of the table, as a share of its range.
const DEPTH_TOLERANCE: f32 = 0.008;
/// Less than this share of the image is noise in the depth, and no object.
const SMALLEST_SOLID: f32 = 0.01;

/// What stands on a table, or else what stands out from a plain colour, or else what has depth, or
/// else everything. Empty if the view is.
pub(crate) fn guess_mask(view: &View) -> Vec<bool> {
    let width = view.grid().width;
    let colors = view.colors().filter(|colors| !colors.is_empty());
    let depth = view.depth().filter(|depth| !depth.metres.is_empty());
    depth
        .and_then(|depth| above_table(depth, width))
        .or_else(|| colors.and_then(|colors| off_plain_color(colors, width)))
        .or_else(|| depth.and_then(with_readings))
        .or_else(|| colors.map(|colors| vec![true; colors.len()]))
        .unwrap_or_default()
}

/// `None` unless half the border lies in one plane.
fn above_table(depth: &Depth, width: usize) -> Option<Vec<bool>> {
    let pixels = depth.metres.len();
    let point = |pixel: usize| {
        depth.intrinsics.unproject(pixel % width, pixel / width, depth.metres[pixel])
    };
    let rim: Vec<Point> = border(width, pixels).map(point).collect();
    let mut ranges: Vec<f32> = rim.iter().filter(|at| is_finite(at)).map(|at| at[2]).collect();
    let middle = ranges.len().checked_sub(1)? / 2;
    let tolerance = DEPTH_TOLERANCE * *ranges.select_nth_unstable_by(middle, f32::total_cmp).1;
    let fit = fit_plane(&rim, &PlaneParams { tolerance: Some(tolerance), ..Default::default() })
        .ok()??;
    let table = Some(fit.plane).filter(|_| 2 * fit.inliers.len() >= rim.len())?;
    let upwards = table.distance([0.0; 3]).signum();
    let stands_out = |pixel: usize| upwards * table.distance(point(pixel)) > tolerance;
    let covers = flood(width, pixels, |pixel| !stands_out(pixel));
    let area = covers.iter().filter(|&&on| on).count();
    (area as f32 > SMALLEST_SOLID * pixels as f32).then_some(covers)
}

/// `None` unless half the border is of one colour and something else is there.
fn off_plain_color(colors: &[Rgb], width: usize) -> Option<Vec<bool>> {
    let rim: Vec<usize> = border(width, colors.len()).collect();
    let backdrop: Rgb = std::array::from_fn(|channel| {
        let mut levels: Vec<u8> = rim.iter().map(|&pixel| colors[pixel][channel]).collect();
        *levels.select_nth_unstable(rim.len() / 2).1
    });
    let plain = |pixel: usize| {
        colors[pixel].iter().zip(backdrop).all(|(level, at)| level.abs_diff(at) <= COLOR_TOLERANCE)
    };
    let is_backdrop = 2 * rim.iter().filter(|&&pixel| plain(pixel)).count() >= rim.len();
    is_backdrop.then(|| flood(width, colors.len(), plain)).filter(|covers| covers.contains(&true))
}

fn with_readings(depth: &Depth) -> Option<Vec<bool>> {
    let covers: Vec<bool> = depth.metres.iter().map(|&z| z.is_finite() && z > 0.0).collect();
    covers.contains(&true).then_some(covers)
}

fn border(width: usize, pixels: usize) -> impl Iterator<Item = usize> {
    let sides = (0..pixels).step_by(width).flat_map(move |first| [first, first + width - 1]);
    (0..width).chain(pixels - width..pixels).chain(sides)
}

/// The pixels that cannot be reached from the border through the backdrop. So a dark patch or a
/// hole in the depth stays part of the object around it.
fn flood(width: usize, pixels: usize, is_backdrop: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut front: Vec<usize> = border(width, pixels).filter(|&pixel| is_backdrop(pixel)).collect();
    let mut covers = vec![true; pixels];
    front.iter().for_each(|&pixel| covers[pixel] = false);
    while let Some(pixel) = front.pop() {
        // A step off one side lands on the other, which was flooded already if it is backdrop.
        for next in [pixel.wrapping_sub(width), pixel + width, pixel.wrapping_sub(1), pixel + 1] {
            if next < pixels && covers[next] && is_backdrop(next) {
                covers[next] = false;
                front.push(next);
            }
        }
    }
    covers
}
