//! Parts upright things from what touches them: people side by side, a bicycle against a post.

use std::ops::Range;

use super::objects::Member;
use crate::Point;
use crate::extent::Extent;
use crate::principal::Principal;
use crate::vector::{centroid, dot, sub};

/// Each side of a cut has at least this many voxels.
const LEAST: usize = 10;

/// A person is this many times as tall as wide, or more; a chair or a car is not.
const SLENDER: f32 = 2.2;

/// The dip between two heads, as a share of the height.
const DIP: f32 = 0.1;

/// The most that a cut meets, as a share of the bulk on either side.
const WAIST: f32 = 0.7;

/// The longest row of people, in heights.
const LONGEST_ROW: f32 = 4.0;

/// A piece is cut into slices no thinner than a 24th of its height, so a row has fewer than this.
const MAX_SLICES: usize = 200;

/// As shares of its height: where a post is bare, and its greatest radius there. A bottle is wider.
const SHAFT: Range<f32> = 0.45..0.7;
const POST_RADIUS: f32 = 0.09;

/// What stands at a post's foot reaches from below this share of its height to above. A base is
/// lower.
const KNEE: f32 = 0.18;

/// The things in one connected piece, of which there is usually one.
pub(super) fn part(piece: Vec<Member>, gap: f32) -> Vec<Vec<Member>> {
    if piece.len() < 2 * LEAST {
        return vec![piece];
    }
    let posted = || around_post(&piece, gap).map(Vec::from);
    side_by_side(&piece, gap, 0).or_else(posted).unwrap_or_else(|| vec![piece])
}

fn points(piece: &[Member]) -> impl Iterator<Item = Point> + Clone {
    piece.iter().map(|member| member.point)
}

/// The mean, the longest direction and the length of the plan view, as if evenly filled.
fn plan(piece: &[Member]) -> Option<(Point, Point, f32)> {
    let shape = Principal::of(points(piece).map(|[x, y, _]| [x, y, 0.0]))?;
    Some((shape.mean, shape.axes[0], (12.0 * shape.variances[0]).sqrt() as f32))
}

/// Cuts at a dip in the skyline, again and again, if that leaves only slender figures.
fn side_by_side(piece: &[Member], gap: f32, depth: usize) -> Option<Vec<Vec<Member>>> {
    let top = Extent::of(points(piece)).high[2];
    let (mean, along, length) = plan(piece)?;
    if length > LONGEST_ROW * top || top < 3.0 * gap || depth > 8 {
        return None;
    }
    let position = |member: &Member| dot(sub(member.point, mean), along);
    let step = (0.5 * gap).max(top / 24.0);
    let start = piece.iter().map(position).fold(0.0, f32::min);
    let slice_of = |member: &Member| ((position(member) - start) / step) as usize;
    let last = piece.iter().map(slice_of).max().filter(|&last| last <= MAX_SLICES)?;
    let mut slices = vec![Slice::default(); last + 1];
    for member in piece {
        let slice = &mut slices[slice_of(member)];
        slice.top = slice.top.max(member.point[2]);
        slice.levels |= 1 << ((member.point[2] / step) as u32).min(31);
    }
    let cut = start + step * (waist(&slices, top)? as f32 + 0.5);
    let sides: (Vec<_>, Vec<_>) = piece.iter().partition(|member| position(member) < cut);
    if !stands(&sides.0) || !stands(&sides.1) {
        return None;
    }
    let parted = [sides.0, sides.1]
        .map(|side| side_by_side(&side, gap, depth + 1).unwrap_or_else(|| vec![side]))
        .concat();
    parted.iter().all(|side| is_slender(side)).then_some(parted)
}

/// An upright slice across a piece.
#[derive(Clone, Copy, Default)]
struct Slice {
    top: f32,
    /// A bit for each height at which it holds a voxel.
    levels: u32,
}

/// The emptiest slice that lies in a dip between two heads.
fn waist(slices: &[Slice], top: f32) -> Option<usize> {
    let bulk = |slice: &Slice| slice.levels.count_ones() as f32;
    let lesser_peak = |at: usize, of: &dyn Fn(&Slice) -> f32| {
        let peak = |side: &[Slice]| side.iter().map(of).fold(0.0, f32::max);
        peak(&slices[..at]).min(peak(&slices[at + 1..]))
    };
    let in_dip = (0..slices.len()).filter(|&at| {
        let head = lesser_peak(at, &|slice| slice.top);
        head >= 0.5 * top && slices[at].top <= (1.0 - DIP) * head
    });
    let scored = in_dip.map(|at| (at, bulk(&slices[at]) / lesser_peak(at, &bulk)));
    scored.filter(|&(_, share)| share <= WAIST).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Whether there is something at nearly every height from the ground to the top.
fn stands(piece: &[Member]) -> bool {
    let top = Extent::of(points(piece)).high[2];
    let levels = points(piece)
        .fold(0_u32, |levels, point| levels | 1 << ((6.0 * point[2] / top) as u32).min(5));
    piece.len() >= LEAST && levels >> 1 == 0b11111
}

fn is_slender(piece: &[Member]) -> bool {
    let top = Extent::of(points(piece)).high[2];
    plan(piece).is_some_and(|(_, _, length)| top >= SLENDER * length)
}

/// Parts a post from something wide that stands at its foot.
fn around_post(piece: &[Member], gap: f32) -> Option<[Vec<Member>; 2]> {
    let top = Extent::of(points(piece)).high[2];
    let shaft = points(piece).filter(|point| SHAFT.contains(&(point[2] / top)));
    let axis = centroid(shaft.clone())?;
    let from_axis = |point: Point| (point[0] - axis[0]).hypot(point[1] - axis[1]);
    let radius = shaft.map(from_axis).fold(0.0, f32::max);
    if radius > POST_RADIUS * top || top < 5.0 * gap {
        return None;
    }
    let at_foot = |member: &&Member| {
        member.point[2] < SHAFT.start * top && from_axis(member.point) > radius + 0.15 * gap
    };
    let (foot, post): (Vec<_>, Vec<_>) = piece.iter().partition(at_foot);
    let Extent { low, high } = Extent::of(points(&foot));
    let wide = plan(&foot)?.2 > 0.25 * top;
    (wide && foot.len() >= LEAST && high[2] > KNEE * top && low[2] < KNEE * top)
        .then_some([post, foot])
}
