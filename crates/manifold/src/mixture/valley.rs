//! The test for a gap, a neck or a dip in density between two clusters.
//!
//! Every point gets its distance from the clusters' common border, measured along the neighbour
//! graph. If the border cuts through one shape, as many points lie near it as further off, whatever
//! the shape's dimension. The evidence for two is the Poisson likelihood ratio of the emptiest
//! stretch around the border against the weaker of its flanks.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::algebra::evenly_spread;
use super::sample::{Edge, Sample};

/// The numbers of points from the border at which a valley or a flank may end.
const STOPS: [usize; 13] = [1, 2, 3, 5, 8, 12, 18, 28, 42, 64, 100, 160, 250];

/// A valley counts only for being sparser than its flank by more than this factor. Borders tend to
/// run where chance has left few points, and among many points that slight dip would be
/// significant.
const LEAST_CONTRAST: f32 = 1.3;

/// The evidence, in nats, for a valley along `border`, whose edges join two clusters. It looks at
/// `limit` points a side.
pub(super) fn evidence<const D: usize, Cluster: PartialEq>(
    sample: &Sample<D>,
    border: &[Edge],
    limit: usize,
    cluster_of: impl Fn(usize) -> Cluster,
) -> f32 {
    // The shortest edge across the border from each point on it.
    let mut facing: Vec<Edge> =
        border.iter().flat_map(|&(a, b, length)| [(a, b, length), (b, a, length)]).collect();
    facing.sort_unstable_by_key(|&(from, to, length)| (from, length.to_bits(), to));
    facing.dedup_by_key(|edge| edge.0);
    // The border runs midway between the point opposite and the nearest one to that.
    let depth = |&(point, opposite, length): &Edge| {
        (point, length - facing[facing.partition_point(|edge| edge.0 < opposite)].2 / 2.0)
    };

    let mut reached = vec![f32::INFINITY; sample.points.len()];
    let mut positions = Vec::new();
    for (cluster, sign) in [(cluster_of(border[0].0), -1.0), (cluster_of(border[0].1), 1.0)] {
        let inside = |point: usize| cluster_of(point) == cluster;
        let starts = facing.iter().filter(|edge| inside(edge.0)).map(depth);
        // Spreading each point over its spacing evens out the rows of a lattice, and the strip that
        // any border leaves empty because it runs between points.
        let spread = |point: usize| (2.0 * evenly_spread(point) - 1.0) * sample.spacing[point];
        let depths = by_depth(sample, starts, inside, &mut reached).take(limit);
        positions.extend(depths.map(|(point, depth)| sign * depth + spread(point)));
    }
    positions.sort_unstable_by(f32::total_cmp);
    let (before, after) = positions.split_at(positions.partition_point(|&position| position < 0.0));
    deepest_valley(&stops(before.iter().rev()), &stops(after.iter()))
}

/// Dijkstra's search: the points inside a cluster with their distances from the border, nearest
/// first.
fn by_depth<const D: usize>(
    sample: &Sample<D>,
    starts: impl Iterator<Item = (usize, f32)>,
    inside: impl Fn(usize) -> bool,
    reached: &mut [f32],
) -> impl Iterator<Item = (usize, f32)> {
    let key =
        |(point, depth): (usize, f32)| Reverse(u64::from(depth.to_bits()) << 32 | point as u64);
    let mut heap: BinaryHeap<_> =
        starts.inspect(|&(point, depth)| reached[point] = depth).map(key).collect();
    std::iter::from_fn(move || {
        let popped = std::iter::from_fn(|| heap.pop());
        let mut entries =
            popped.map(|Reverse(key)| (key as u32 as usize, f32::from_bits((key >> 32) as u32)));
        let (point, depth) = entries.find(|&(point, depth)| depth <= reached[point])?;
        for (_, next, length) in sample.edges(point) {
            if depth + length < reached[next] && inside(next) {
                reached[next] = depth + length;
                heap.push(key((next, depth + length)));
            }
        }
        Some((point, depth))
    })
}

/// A number of points, and the length over which they lie.
type Stretch = (f32, f32);

/// The stretches from the border to each stop, and to the last point.
fn stops<'a>(positions: impl ExactSizeIterator<Item = &'a f32>) -> Vec<Stretch> {
    let last = positions.len();
    let counted = positions.zip(1..).filter(|(_, count)| *count == last || STOPS.contains(count));
    counted.map(|(position, count)| (count as f32, position.abs())).collect()
}

fn deepest_valley(before: &[Stretch], after: &[Stretch]) -> f32 {
    let against = |valley: Stretch, side: &[Stretch]| {
        let flanks = side[1..].iter().map(|end| (end.0 - side[0].0, end.1 - side[0].1));
        flanks.map(|flank| shortfall(valley, flank)).fold(0.0, f32::max)
    };
    let mut deepest = 0.0;
    for left in (0..before.len()).map(|stop| &before[stop..]) {
        for right in (0..after.len()).map(|stop| &after[stop..]) {
            // Of the two points that bound the valley, half of each lies inside it.
            let valley = (left[0].0 + right[0].0 - 1.0, left[0].1 + right[0].1);
            let on_left = against(valley, left);
            if on_left > deepest {
                deepest = on_left.min(against(valley, right)).max(deepest);
            }
        }
    }
    deepest
}

/// The log-likelihood ratio for the valley being sparser than the flank.
fn shortfall(valley: Stretch, flank: Stretch) -> f32 {
    let flank = (flank.0, flank.1 * LEAST_CONTRAST);
    if valley.0 * flank.1 >= flank.0 * valley.1 || flank.1 <= 0.0 {
        return 0.0;
    }
    let pooled = (valley.0 + flank.0) / (valley.1 + flank.1);
    valley.0 * (valley.0 / (valley.1 * pooled)).ln() + flank.0 * (flank.0 / (flank.1 * pooled)).ln()
}
