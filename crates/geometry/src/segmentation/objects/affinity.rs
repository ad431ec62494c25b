//! The three scores under which regions merge: into faces, into convex parts, and into objects.

use super::border::Border;
use super::region::Region;
use crate::vector::{distance_squared, dot};

/// Positive if the small region lies in the plane of the large one.
pub(super) fn coplanar(small: &Region, large: &Region, border: &Border) -> f32 {
    if border.contact < 1.0 || large.plane == [0.0; 3] || large.smoothness() < 0.5 {
        return 0.0;
    }
    let tolerance = 0.2 * large.size() + 0.02 * large.bounds.width();
    let parallel =
        dot(small.plane, large.plane).abs() > 0.87 || small.voxels < 0.008 * large.voxels;
    f32::from(parallel)
        * (1.0
            - small.distance_from_plane(large) / tolerance.min(1.5 * large.size())
            - 1.0 * distance_squared(small.color(), large.color()).sqrt())
}

/// Positive if the whole border is convex on balance, so that a leak in a seam is outvoted.
pub(super) fn convex(small: &Region, _: &Region, border: &Border) -> f32 {
    // A sliver along an edge has no normal of its own to be judged by.
    let known = border.judged > 0.4 * border.contact || border.contact > 3.0 * small.voxels;
    let firm = known && border.contact > 0.7 * small.voxels.sqrt();
    f32::from(firm) * (0.13 * (border.judged + 1.0) - border.concave - 0.4 * border.contrast)
        / (border.judged + 4.0)
}

/// From 0 to 1: how finely the scan shows its things, by the number of points that they are tall.
pub(super) fn detail(voxels: &crate::segmentation::voxels::Voxels) -> f32 {
    let count = voxels.list.len().max(1) as f32;
    let height =
        voxels.list.iter().map(|voxel| voxel.height.abs() / voxel.size).sum::<f32>() / count;
    ramp(height * (voxels.cells.order.len() as f32 / count).sqrt(), 15.0, 30.0)
}

/// The log-odds that two neighbouring regions are parts of one object, in a scan of this [`detail`].
pub(super) fn one_object(small: &Region, large: &Region, border: &Border, detail: f32) -> f32 {
    let weighed = |&([coarse, fine], cue): &Cue| (coarse + detail * (fine - coarse)) * cue;
    cues(small, large, border).iter().map(weighed).sum()
}

/// Its weight in a coarse scan and in a fine one, and its value.
type Cue = ([f32; 2], f32);

/// The weights are a logistic fit to the merges in real and simulated scans of every kind.
#[inline(always)]
pub(super) fn cues(small: &Region, large: &Region, border: &Border) -> [Cue; 28] {
    let (lower, upper) =
        if small.mean[2] < large.mean[2] { (small, large) } else { (large, small) };
    let (size, both) = (small.size(), small.bounds.around(&large.bounds));
    let body = small.voxels / (small.voxels + 30.0);
    let smooth = small.smoothness().min(large.smoothness());
    let concavity = border.concave / (border.judged + 1.0);
    let colors = distance_squared(small.color(), large.color()).sqrt();
    [
        ([3.7, 5.0], 1.0),
        // Size: a fragment joins something, but a body may stand alone.
        ([-3.1, -2.4], body),
        ([-0.5, -1.0], ln(large.voxels.min(2000.0))),
        ([0.3, 0.6], ln((small.bounds.width().max(small.bounds.tallness()) / size).min(100.0))),
        // Contact: no gap, a surface that is well seen, and no better place for the part to go.
        ([-1.1, -0.9], ln(border.gap.max(0.7))),
        ([2.6, 2.2], border.judged / (border.contact + 1.0)),
        ([-1.0, -1.3], border.faint / (border.contact + 0.5)),
        ([0.9, 1.5], (border.contact + 0.3) / (small.perimeter + 0.6)),
        ([0.3, 0.3], ln((small.perimeter + 0.5) / small.voxels.sqrt())),
        // Convexity: things meet in a concave crease.
        ([-3.2, -3.4], concavity),
        ([-2.3, -3.7], concavity * smooth),
        ([0.2, 1.6], large.smoothness()),
        // Support: a level top holds other things, above all if it is solid down to the ground.
        ([-1.7, -1.4], lower.levelness()),
        ([-0.7, -1.4], lower.solidity() * body * smooth * (3.0 * lower.levelness()).min(1.0)),
        ([0.8, 0.8], upper.levelness()),
        // Shape: an object is compact in the plan, and upright things keep to themselves.
        ([-0.4, -1.2], ln(both.area(size) / (small.bounds.area(size) + large.bounds.area(size)))),
        ([0.0, -0.4], ln(both.width() / both.tallness()).clamp(-2.0, 2.0)),
        (
            [-1.9, 0.1],
            (slenderness(small) - slenderness(large)).abs()
                * ramp(border.contact / small.voxels, 3.0, 1.0),
        ),
        ([-1.5, -0.7], post_beside(small, large).max(post_beside(large, small))),
        ([-0.7, -0.3], side_by_side(small, large)),
        (
            [3.3, 3.3],
            f32::from(border.contact == 0.0) * one_rim(small, large) * (1.0 - upper.levelness()),
        ),
        // Colour counts both ways, and not at all in a scan without it.
        ([-1.9, -2.6], f32::from(small.has_color()) * (colors.min(0.6) - 0.2)),
        (
            [2.2, 3.0],
            one_rim(small, large)
                * (1.0 - upper.levelness())
                * ramp(both.roundness(), 0.8, 0.92)
                * ramp(small.bounds.width() / both.width(), 0.5, 0.75),
        ),
        ([0.0, 0.0], ln(both.width() / size / 30.0).clamp(0.0, 1.0)),
        ([0.0, 0.0], ln((border.contact + 0.5) / small.voxels.sqrt())),
        ([0.0, 0.0], ln(((small.bounds.top() - large.bounds.top()) / size).max(0.0) + 1.0)),
        ([0.0, 0.0], ln(small.distance_from_plane(large) / size + 0.3)),
        ([0.0, 0.0], ramp(small.bounds.bottom() / size, 4.5, 1.5) * body),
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

/// From 0 to 1: whether two smooth regions end at one height, as the near and far wall of a pot do.
fn one_rim(a: &Region, b: &Region) -> f32 {
    let (of_a, of_b) = (a.bounds.top(), b.bounds.top());
    ramp((of_a - of_b).abs() / of_a.max(of_b).max(a.size()), 0.2, 0.0)
        * a.smoothness().min(b.smoothness())
}
