//! The score under which convex parts merge into objects.

use super::border::Border;
use super::region::Region;
use crate::segmentation::voxels::Voxels;
use crate::vector::{distance_squared, dot};

/// From 0 to 1: how finely the scan shows its things, by the number of points that they are tall.
pub(super) fn detail(voxels: &Voxels) -> f32 {
    let count = voxels.list.len().max(1) as f32;
    let height =
        voxels.list.iter().map(|voxel| voxel.height.abs() / voxel.size).sum::<f32>() / count;
    ramp(height * (voxels.cells.order.len() as f32 / count).sqrt(), 15.0, 30.0)
}

/// The log-odds that two neighbouring regions are parts of one object, in a scan of this [`detail`].
pub(super) fn one_object(
    small: &Region,
    large: &Region,
    border: &Border,
    detail: f32,
    has_sensor: bool,
) -> f32 {
    let weighed = |&([coarse, fine], cue): &Cue| (coarse + detail * (fine - coarse)) * cue;
    cues(small, large, border, has_sensor).iter().map(weighed).sum()
}

/// Its weight in a coarse scan and in a fine one, and its value.
type Cue = ([f32; 2], f32);

/// The weights are a logistic fit to the merges in real and simulated scans of every kind.
#[inline(always)]
fn cues(small: &Region, large: &Region, border: &Border, has_sensor: bool) -> [Cue; 26] {
    let (lower, upper) =
        if small.mean[2] < large.mean[2] { (small, large) } else { (large, small) };
    let (size, both) = (small.size(), small.bounds.around(&large.bounds));
    let body = small.voxels / (small.voxels + 30.0);
    let smooth = small.smoothness().min(large.smoothness());
    let concavity = border.concave / (border.judged + 1.0);
    let has_top = (3.0 * lower.levelness()).min(1.0);
    let rim = one_rim(small, large) * (1.0 - upper.levelness());
    let is_hidden = f32::from(border.contact == 0.0 && has_sensor) * one_behind(small, large);
    let is_round =
        ramp(both.roundness(), 0.8, 0.92) * ramp(small.bounds.width() / both.width(), 0.5, 0.75);
    let is_exposed = ramp(border.contact / small.voxels, 3.0, 1.0);
    let colors = distance_squared(small.color(), large.color()).sqrt();
    [
        ([2.6, 6.0], 1.0),
        // Size: a fragment joins something, but a body may stand alone.
        ([-3.0, -2.8], body),
        ([-0.2, -0.8], ln(large.voxels.min(2000.0))),
        ([0.4, 0.4], ln((small.bounds.width().max(small.bounds.tallness()) / size).min(100.0))),
        // Contact: no gap, a surface that is well seen, and no better place for the part to go.
        ([-1.1, -0.6], ln(border.gap.max(0.7))),
        ([0.1, 0.3], ln((border.contact + 0.5) / small.voxels.sqrt())),
        ([1.6, 0.9], border.judged / (border.contact + 1.0)),
        ([-1.1, -1.4], border.faint / (border.contact + 0.5)),
        ([0.4, 0.8], (border.contact + 0.3) / (small.perimeter + 0.6)),
        ([0.3, 0.2], ln((small.perimeter + 0.5) / small.voxels.sqrt())),
        // Convexity: things meet in a concave crease.
        ([-3.0, -3.3], concavity),
        ([-1.3, -2.6], concavity * smooth),
        ([0.4, 2.0], large.smoothness()),
        ([-0.1, -0.3], ln(small.distance_from_plane(large) / size + 0.3)),
        // Support: a level top holds other things, above all if it is solid down to the ground.
        ([-1.2, -0.6], lower.levelness()),
        ([-1.1, -2.1], lower.solidity() * body * smooth * has_top),
        ([-1.1, -0.9], has_top * ramp(lower.bounds.width() / upper.bounds.width(), 1.2, 2.5)),
        ([0.4, -0.1], upper.levelness()),
        // Shape: an object is compact in the plan, and upright things keep to themselves.
        ([-0.4, -1.1], ln(both.area(size) / (small.bounds.area(size) + large.bounds.area(size)))),
        ([0.0, -0.2], ln(both.width() / both.tallness()).clamp(-2.0, 2.0)),
        ([-1.8, 0.1], (slenderness(small) - slenderness(large)).abs() * is_exposed),
        ([-1.3, -0.3], post_beside(small, large).max(post_beside(large, small))),
        ([-1.1, -0.2], side_by_side(small, large)),
        // Occlusion: a thing hides its own middle, and a vessel shows two walls of one round rim.
        ([3.4, 3.8], rim * is_hidden),
        ([3.1, 4.2], rim * is_round),
        // Colour counts both ways, and not at all in a scan without it.
        ([-1.9, -3.2], f32::from(small.has_color()) * (colors.min(0.6) - 0.2)),
    ]
}

/// The natural logarithm to within 0.03, which is all that a cue needs, from the bits of the number.
#[inline(always)]
fn ln(value: f32) -> f32 {
    (value.to_bits() as f32 / (1 << 23) as f32 - 126.957) * std::f32::consts::LN_2
}

#[inline(always)]
fn ramp(value: f32, from: f32, to: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

fn slenderness(region: &Region) -> f32 {
    ln(region.bounds.tallness() / region.girth()).max(0.0)
}

/// From 0 to 1: whether a region has the height of something in its own right.
fn is_tall(region: &Region) -> f32 {
    ramp(region.bounds.tallness() / region.size(), 3.0, 8.0)
}

/// From 0 to 1: whether one region is a post that rises over a wider one.
fn post_beside(post: &Region, other: &Region) -> f32 {
    is_tall(post)
        * ramp(post.bounds.tallness() / post.girth(), 1.5, 3.0)
        * ramp(other.bounds.width() / post.girth(), 1.5, 3.5)
        * ramp((post.bounds.top() - other.bounds.top()) / post.size(), -1.0, 2.0)
}

/// From 0 to 1: whether two regions each rise from a piece of ground of their own.
fn side_by_side(a: &Region, b: &Region) -> f32 {
    let stands =
        |region: &Region| is_tall(region) * ramp(region.bounds.bottom() / region.size(), 4.5, 1.5);
    stands(a).min(stands(b)) * ramp(a.bounds.shared_plan(&b.bounds, a.size()), 1.0, 0.0)
}

/// From 0 to 1: whether one region is behind the other, as a sensor at zero sees them.
fn one_behind(a: &Region, b: &Region) -> f32 {
    let (ray, step) =
        ([a.mean[0], a.mean[1], 0.0], [b.mean[0] - a.mean[0], b.mean[1] - a.mean[1], 0.0]);
    dot(ray, step).powi(2) / (dot(ray, ray) * dot(step, step) + 1.0)
}

/// From 0 to 1: whether two smooth regions end at one height, as the near and far wall of a pot do.
fn one_rim(a: &Region, b: &Region) -> f32 {
    let (of_a, of_b) = (a.bounds.top(), b.bounds.top());
    ramp((of_a - of_b).abs() / of_a.max(of_b).max(a.size()), 0.2, 0.0)
        * a.smoothness().min(b.smoothness())
}
