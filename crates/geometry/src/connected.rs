//! Segments that are separated by a gap.

use std::cmp::Reverse;

use rayon::prelude::*;

use crate::cells::{CHUNK, Cells, Key, key};
use crate::extent::Extent;
use crate::sets::DisjointSets;
use crate::vector::distance_squared;
use crate::{Error, Point};

/// Up to this many pairs of points are compared one by one.
const FEW_PAIRS: usize = 1024;

/// Groups the finite points so that any two within `gap` of each other share a segment.
///
/// The result is exact. Segments come largest first, and equal ones by their first index; each
/// lists its indices ascending. None is dropped, however small. Time and memory are about linear in
/// the number of points, however many lie within the gap of one another.
pub fn connected_segments(points: &[Point], gap: f32) -> Result<Vec<Vec<u32>>, Error> {
    Error::check_distance("the gap", gap)?;
    Error::check_count(points)?;
    // A cell's diagonal is just under the gap, so its points are connected without a test.
    let cells = Cells::new(points, f64::from(gap) * 0.577);
    let mut sets = link_cells(&cells, &cells.sorted(points), gap * gap);
    Ok(list_segments(&cells, &mut sets, points.len()))
}

fn link_cells(cells: &Cells, sorted: &[Point], limit: f32) -> DisjointSets {
    let keys = cells.keys(sorted);
    let inside = |cell: usize| &sorted[cells.span(cell..cell + 1)];
    let extents = (0..cells.len()).into_par_iter().with_min_len(CHUNK);
    let extents: Vec<_> = extents.map(|cell| Extent::of(inside(cell).iter().copied())).collect();
    let (mut sets, rows) = (DisjointSets::new(cells.len()), later_rows());
    // A chunk stays in the cache while it meets every row.
    let chunks = (0..keys.len()).step_by(CHUNK / 4);
    for (chunk, &(first, last)) in chunks.flat_map(|chunk| rows.iter().map(move |row| (chunk, row)))
    {
        let mut start = keys.partition_point(|&key| key < keys[chunk] + first);
        for (cell, &here) in keys.iter().enumerate().skip(chunk).take(CHUNK / 4) {
            start += keys[start..].iter().take_while(|&&key| key < here + first).count();
            for other in (start..keys.len()).take_while(|&other| keys[other] <= here + last) {
                if sets.find(cell) != sets.find(other)
                    && extents[cell].gap_squared(&extents[other]) <= limit
                    && touch(inside(cell), inside(other), limit)
                {
                    sets.join(cell, other);
                }
            }
        }
    }
    sets
}

/// The offsets of the first and last cell in each row that is within reach and later in the order.
/// Near rows come first: their links are found soonest, and spare the far ones their tests.
fn later_rows() -> Vec<(Key, Key)> {
    let mut rows: Vec<_> = (0..=2).flat_map(|z| (-2..=2).map(move |y| (z, y))).collect();
    rows.retain(|&row| row >= (0, 0));
    rows.sort_by_key(|(z, y)| z * z + y * y);
    rows.into_iter().map(|(z, y)| (key([-2, y, z]).max(1), key([2, y, z]))).collect()
}

/// Whether some point of `a` and some point of `b` are within the squared distance `limit`.
fn touch(a: &[Point], b: &[Point], limit: f32) -> bool {
    let near = |p: Point, q: Point| distance_squared(p, q) <= limit;
    if a.len().min(b.len()) <= 1 || a.len().saturating_mul(b.len()) <= FEW_PAIRS {
        return a.iter().any(|&p| b.iter().any(|&q| near(p, q)));
    }
    if near(a[0], b[0]) {
        return true;
    }
    let [around_a, around_b] = [a, b].map(Extent::of_slice);
    if around_a.gap_squared(&around_b) > limit {
        return false;
    }
    // Halving the wider side lets the boxes rule out most pairs.
    let width = |extent: Extent| distance_squared(extent.low, extent.high);
    let (wide, other, extent) =
        if width(around_a) >= width(around_b) { (a, b, around_a) } else { (b, a, around_b) };
    let (mut wide, axis) = (wide.to_vec(), extent.widest_axis());
    let middle = wide.len() / 2;
    wide.select_nth_unstable_by(middle, |p, q| p[axis].total_cmp(&q[axis]));
    let reaches = |half: &[Point]| {
        let around = Extent::of_slice(half);
        let close = |&q: &Point| around.gap_squared(&Extent { low: q, high: q }) <= limit;
        touch(half, &other.iter().copied().filter(close).collect::<Vec<_>>(), limit)
    };
    reaches(&wide[..middle]) || reaches(&wide[middle..])
}

fn list_segments(cells: &Cells, sets: &mut DisjointSets, points: usize) -> Vec<Vec<u32>> {
    let mut segment_of = vec![u32::MAX; points];
    let mut sizes: Vec<usize> = Vec::new();
    for cell in 0..cells.len() {
        let (root, members) = (sets.find(cell), cells.members(cell));
        // A root is its set's first cell, so it has been numbered before any of the others.
        let segment = if root == cell {
            sizes.len() as u32
        } else {
            segment_of[cells.members(root)[0] as usize]
        };
        sizes.resize(sizes.len().max(segment as usize + 1), 0);
        sizes[segment as usize] += members.len();
        members.iter().for_each(|&index| segment_of[index as usize] = segment);
    }
    let mut segments: Vec<Vec<u32>> = sizes.into_iter().map(Vec::with_capacity).collect();
    for (index, segment) in (0..).zip(segment_of) {
        if let Some(segment) = segments.get_mut(segment as usize) {
            segment.push(index);
        }
    }
    segments.sort_unstable_by_key(|segment| (Reverse(segment.len()), segment[0]));
    segments
}
