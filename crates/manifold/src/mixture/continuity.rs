//! How badly one patch continues another. Each measure runs from 0, for no sign of a break, to 1
//! for a sure one.

use super::algebra::{Vector, combined, dot, minus, plus_scaled, rejected, squared_distance, unit};
use super::sample::{Edge, Sample};
use super::shape::Shape;
use crate::Neighbor;

/// Takes a ratio to what chance allows to the range from 0 to 1, with 1 going to a half.
pub(super) fn saturated(ratio: f32) -> f32 {
    1.0 - 1.0 / (1.0 + ratio)
}

/// How surely the tangents of two patches differ, each beside a point. A curve may lie in a surface
/// without a kink.
pub(super) fn kink<const D: usize>(
    a: &Shape<D>,
    on_a: &Vector<D>,
    b: &Shape<D>,
    on_b: &Vector<D>,
) -> f32 {
    /// A kink is as likely as not at this many variances of the angle: about two and a half
    /// standard deviations.
    const EVEN_ODDS: f32 = 6.0;
    let (of_a, of_b) = (a.tangents(on_a), b.tangents(on_b));
    let squared_sine = (a.dimension.min(b.dimension) as f32 - overlap(&of_a, &of_b)).max(0.0);
    let ratio =
        squared_sine / (EVEN_ODDS * (tangent_variance(a, &of_a) + tangent_variance(b, &of_b)));
    saturated(ratio * ratio.sqrt())
}

/// The sum of the squared cosines between two sets of unit vectors.
fn overlap<const D: usize>(a: &[Vector<D>], b: &[Vector<D>]) -> f32 {
    a.iter().flat_map(|a| b.iter().map(|b| dot(a, b).powi(2))).sum()
}

/// The variance of a tangent's direction, in square radians. A thick or small patch has no sure
/// tangent, and a parabola is least sure where it has turned most.
fn tangent_variance<const D: usize>(shape: &Shape<D>, tangents: &[Vector<D>; D]) -> f32 {
    const FLOOR: f32 = 0.002;
    const OF_ONE_POINT: f32 = 0.3;
    const OF_TURNING: f32 = 0.04;
    let turned = if shape.circle.is_some() {
        0.0
    } else {
        overlap(tangents, &shape.axes[shape.dimension..])
    };
    FLOOR + shape.thickness.powi(2) + OF_ONE_POINT / shape.mass + OF_TURNING * turned
}

/// How surely a step leaves the surface of the patch that it starts from: by more than four times
/// the noise, and more than an angle of about 25 degrees explains.
pub(super) fn sidestep<const D: usize>(shape: &Shape<D>, from: &Vector<D>, to: &Vector<D>) -> f32 {
    if shape.is_round() {
        return 0.0;
    }
    let allowed = (4.0 * shape.noise()).powi(2) + 0.2 * squared_distance(from, to);
    saturated((shape.squared_error(to) / allowed).powi(2))
}

/// 0 if the manifold of `own` ends at `site`, and 1 if its `points` lie on both sides of `other`
/// there.
pub(super) fn passes_through<'a, const D: usize>(
    own: &Shape<D>,
    other: &Shape<D>,
    site: &Vector<D>,
    points: impl Iterator<Item = &'a Vector<D>>,
) -> f32 {
    if own.is_round() {
        return 0.0;
    }
    // The direction in the own surface that leaves the other one fastest.
    let (along, along_other) = (own.tangents(site), other.tangents(site));
    let leaving = along.iter().map(|tangent| rejected(tangent, &along_other));
    let off = leaving.max_by(|a, b| dot(a, a).total_cmp(&dot(b, b))).unwrap_or([0.0; D]);
    let across = unit(combined(&along.map(|tangent| dot(&tangent, &off)), &along));

    let margin = 2.0 * other.noise().max(own.noise());
    let reach = margin + own.span();
    let mut sides = [0.0_f32; 2];
    for offset in
        points.map(|point| minus(point, site)).filter(|offset| dot(offset, offset) < reach * reach)
    {
        let position = dot(&offset, &across);
        sides[usize::from(position > 0.0)] += f32::from(position.abs() > margin);
    }
    // Half as many on one side as on the other is enough, and a handful proves little.
    (2.0 * sides[0].min(sides[1]) / (sides[0].max(sides[1]) + 4.0)).min(1.0)
}

/// The share of an edge that is taken by its longest stretch with no point within `radius`. The
/// rest runs through other patches, where a gap could not be seen.
pub(super) fn open_share<const D: usize>(
    sample: &Sample<D>,
    (from, to, length): Edge,
    radius: f32,
) -> f32 {
    const LOOKED_AT: usize = 40;
    let (start, step) = (&sample.points[from], minus(&sample.points[to], &sample.points[from]));
    let mut near = [Neighbor::NONE; LOOKED_AT];
    sample.tree.nearest(&plus_scaled(start, 0.5, &step), &mut near);
    let beside =
        near.iter().filter_map(|near| sample.points.get(near.index as usize)).filter_map(|point| {
            let share = dot(&minus(point, start), &step) / (length * length);
            let close =
                squared_distance(point, &plus_scaled(start, share, &step)) < radius * radius;
            (close && (0.0..1.0).contains(&share)).then_some(share)
        });
    let mut shares: Vec<f32> = beside.chain([0.0, 1.0]).collect();
    shares.sort_by(f32::total_cmp);
    shares.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f32::max)
}
