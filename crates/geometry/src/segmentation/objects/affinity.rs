//! The three scores under which regions merge: into faces, into convex parts, and into objects.

use super::border::Border;
use super::region::Region;
use crate::vector::{distance_squared, dot};

/// Positive if the small region lies in the plane of the large one.
pub(super) fn coplanar(small: &Region, large: &Region, border: &Border) -> f32 {
    if border.contact < 1.0 || large.plane == [0.0; 3] || large.smoothness() < 0.3 {
        return 0.0;
    }
    let tolerance = 0.28 * large.size() + 0.02 * large.bounds.width();
    let parallel = dot(small.plane, large.plane).abs() > 0.9 || small.voxels < 0.02 * large.voxels;
    f32::from(parallel)
        * (1.0 - small.distance_from_plane(large) / tolerance.min(1.5 * large.size()))
}

/// Positive if the whole border is convex on balance, so that a leak in a seam is outvoted.
pub(super) fn convex(small: &Region, _: &Region, border: &Border) -> f32 {
    let firm = border.judged > 0.4 * border.contact && border.contact > 0.7 * small.voxels.sqrt();
    f32::from(firm) * (0.18 * border.judged - border.concave - 0.1 * border.contrast)
        / (border.judged + 4.0)
}

/// The log-odds that two neighbouring regions are parts of one object.
pub(super) fn one_object(small: &Region, large: &Region, border: &Border) -> f32 {
    cues(small, large, border).iter().map(|(weight, cue)| weight * cue).sum()
}

/// Each cue with its weight. The weights are a logistic fit to the merges in real and simulated
/// scans of every kind; `docs/segmentation.md` gives the method.
#[inline(always)]
pub(super) fn cues(small: &Region, large: &Region, border: &Border) -> [(f32, f32); CUES] {
    let size = small.size();
    let (lower, upper) =
        if small.mean[2] < large.mean[2] { (small, large) } else { (large, small) };
    let both = small.bounds.around(&large.bounds);
    let color =
        |difference: f32, usual: f32| if small.has_color() { difference - usual } else { 0.0 };
    let contrast = (border.contrast + 0.15) / (border.contact + 1.0);
    [
        (4.6, 1.0),
        // Size: a fragment joins something, but a body may stand alone, and objects are bounded.
        (-2.5, small.voxels / (small.voxels + 30.0)),
        (-0.6, ln(large.voxels.min(2000.0))),
        (0.7, ln(small.bounds.width().max(small.bounds.tallness()) / size)),
        (-1.5, ln(both.width() / size / 30.0).clamp(0.0, 1.0)),
        // Contact: a long, well seen border with no gap or step in depth.
        (0.3, ln((border.contact + 0.5) / small.voxels.sqrt())),
        (-0.8, ln(border.gap.max(0.7))),
        (1.5, border.judged / (border.contact + 1.0)),
        (-0.3, border.occluding / (border.contact + 0.5)),
        // Convexity: things meet in a concave crease.
        (-2.9, border.concave / (border.judged + 1.0)),
        // Support: a level top holds other things, and is itself held by its own legs.
        (-0.9, lower.levelness()),
        (1.5, upper.levelness()),
        // Shape: an object is compact in the plan, and upright things keep to themselves.
        (-0.9, ln(both.area(size) / (small.bounds.area(size) + large.bounds.area(size)))),
        (-0.7, (slenderness(small) - slenderness(large)).abs()),
        (-1.2, post_beside(small, large).max(post_beside(large, small))),
        (-0.9, side_by_side(small, large)),
        (-0.2, ln(((small.bounds.top() - large.bounds.top()) / size).max(0.0) + 1.0)),
        (3.9, f32::from(border.contact == 0.0) * one_rim(small, large) * (1.0 - upper.levelness())),
        // Colour, across the border and over all.
        (-2.0, color(contrast, 0.15).min(0.3)),
        (-3.7, color(distance_squared(small.color(), large.color()).sqrt(), 0.2).min(0.4)),
        (-0.3, ln(both.width() / both.tallness())),
        (-0.2, ln(small.distance_from_plane(large) / size + 0.3)),
    ]
}

pub(super) const CUES: usize = 22;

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
