//! Exact nearest neighbours of points in a few dimensions.

use rayon::prelude::*;

use super::{Neighbor, POINT_WIDTH};
use crate::Distance;
use crate::items::FARTHEST;
use crate::rows::Rows;

const LEAF: usize = 16;

/// A balanced k-d tree, held implicitly: each node is a range of `entries`, halved at its middle.
pub(crate) struct KdTree<const D: usize> {
    entries: Vec<([f32; D], u32)>,
    /// The axis and position of each node's cut. Node `n` has children `2n` and `2n + 1`; the root
    /// is 1.
    cuts: Vec<(usize, f32)>,
}

impl<const D: usize> KdTree<D> {
    pub fn new(points: &[[f32; D]]) -> Self {
        let mut entries: Vec<_> = points.iter().copied().zip(0..).collect();
        let mut cuts = vec![(0, 0.0); points.len().div_ceil(LEAF).next_power_of_two()];
        split(&mut entries, 1, &mut cuts);
        Self { entries, cuts }
    }

    /// The points' indices, in an order that keeps near ones together.
    pub fn order(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|entry| entry.1)
    }

    /// Fills `list` with the nearest points to `query` and their squared Euclidean distances,
    /// nearest first.
    pub fn nearest(&self, query: &[f32; D], list: &mut [Neighbor]) {
        self.nearest_by(query, |offset| offset * offset, list);
    }

    /// The nearest point to `query`, and its squared Euclidean distance.
    pub fn closest(&self, query: &[f32; D]) -> Neighbor {
        let mut list = [Neighbor::NONE];
        self.nearest(query, &mut list);
        list[0]
    }

    /// As `nearest`, where a distance is the sum of `term` over the axes.
    fn nearest_by(
        &self,
        query: &[f32; D],
        term: impl Fn(f32) -> f32 + Copy,
        list: &mut [Neighbor],
    ) {
        list.fill(Neighbor::NONE);
        self.visit(&self.entries, 1, query, [0.0; D], term, list);
    }

    /// `gaps` holds the term for the query's distance from the node's box along each axis.
    fn visit(
        &self,
        entries: &[([f32; D], u32)],
        node: usize,
        query: &[f32; D],
        mut gaps: [f32; D],
        term: impl Fn(f32) -> f32 + Copy,
        list: &mut [Neighbor],
    ) {
        if entries.len() <= LEAF {
            for (point, index) in entries {
                let distance = (0..D).map(|axis| term(point[axis] - query[axis])).sum();
                Neighbor { index: *index, distance }.enter_once(list);
            }
            return;
        }
        let (axis, position) = self.cuts[node];
        let (low, high) = entries.split_at(entries.len() / 2);
        let mut sides = [(low, 2 * node), (high, 2 * node + 1)];
        if query[axis] > position {
            sides.reverse();
        }
        self.visit(sides[0].0, sides[0].1, query, gaps, term, list);
        gaps[axis] = term(query[axis] - position);
        // Strictly nearer only: otherwise many copies of one point would each visit all the rest.
        let last = list[list.len() - 1];
        if gaps.iter().sum::<f32>() < last.distance || last.index == Neighbor::NONE.index {
            self.visit(sides[1].0, sides[1].1, query, gaps, term, list);
        }
    }
}

fn split<const D: usize>(entries: &mut [([f32; D], u32)], node: usize, cuts: &mut [(usize, f32)]) {
    if entries.len() <= LEAF {
        return;
    }
    let (mut low, mut high) = (entries[0].0, entries[0].0);
    for (point, _) in entries.iter() {
        for axis in 0..D {
            low[axis] = if point[axis] < low[axis] { point[axis] } else { low[axis] };
            high[axis] = if point[axis] > high[axis] { point[axis] } else { high[axis] };
        }
    }
    let axis =
        (0..D).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b]))).unwrap_or(0);
    let middle = entries.len() / 2;
    entries.select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    cuts[node] = (axis, entries[middle].0[axis]);
    let (low, high) = entries.split_at_mut(middle);
    split(low, 2 * node, cuts);
    split(high, 2 * node + 1, cuts);
}

/// The rows as points of `D` coordinates, with zeros for those that they lack.
pub(crate) fn padded<const D: usize>(rows: Rows) -> Vec<[f32; D]> {
    let point = |row: &[f32]| std::array::from_fn(|axis| row.get(axis).copied().unwrap_or(0.0));
    rows.values.chunks_exact(rows.width).map(point).collect()
}

pub(super) fn all_nearest(rows: Rows, distance: Distance, degree: usize) -> Vec<Neighbor> {
    match rows.width {
        ..=3 => all_nearest_points::<3>(&padded(rows), distance, degree),
        _ => all_nearest_points::<POINT_WIDTH>(&padded(rows), distance, degree),
    }
}

fn all_nearest_points<const D: usize>(
    points: &[[f32; D]],
    distance: Distance,
    degree: usize,
) -> Vec<Neighbor> {
    let tree = KdTree::new(points);
    let mut lists = vec![Neighbor::NONE; points.len() * degree];
    let mut slots: Vec<_> = lists.chunks_mut(degree).map(Some).collect();
    let in_tree_order: Vec<_> =
        tree.order().filter_map(|item| Some((item, slots[item as usize].take()?))).collect();
    let with_itself = || vec![Neighbor::NONE; degree + 1];
    in_tree_order.into_par_iter().for_each_init(with_itself, |found, (item, list)| {
        if distance == Distance::L2 {
            tree.nearest(&points[item as usize], found);
            found.iter_mut().for_each(|neighbor| neighbor.distance = neighbor.distance.sqrt());
        } else {
            tree.nearest_by(&points[item as usize], f32::abs, found);
        }
        for (place, neighbor) in
            list.iter_mut().zip(found.iter().filter(|neighbor| neighbor.index != item))
        {
            *place = Neighbor { distance: neighbor.distance.min(FARTHEST), ..*neighbor };
        }
    });
    lists
}
