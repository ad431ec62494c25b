//! Chooses the points that the patches are fitted to, so that no isolated group goes unseen.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::algebra::Vector;
use crate::Neighbor;
use crate::graph::kd_tree::KdTree;
use crate::joining::Sets;

/// A group is isolated if none of its points has another's among this many nearest. With fewer,
/// chance would cut a curve into many groups.
const NEIGHBORS: usize = 12;

/// The points that each group keeps, however small its share.
const LEAST_EACH: usize = 100;

/// The points whose neighbours are held at a time.
const BATCH: usize = 1 << 16;

/// The connected components of the neighbour graph of all points.
pub(super) struct Strata {
    /// The points of each, in an order that keeps near ones together.
    groups: Vec<Vec<u32>>,
    points: usize,
}

impl Strata {
    /// If no more than `whole` points are to be sampled from, they need not be told apart.
    pub fn new<const D: usize>(points: &[Vector<D>], whole: usize) -> Self {
        let tree = KdTree::new(points);
        let order: Vec<u32> = tree.order().collect();
        if points.len() <= whole {
            return Self { groups: vec![order], points: points.len() };
        }
        let nearest = |&point: &u32| {
            let mut found = [Neighbor::NONE; NEIGHBORS + 1];
            tree.nearest(&points[point as usize], &mut found);
            found.map(|neighbor| neighbor.index)
        };
        let mut sets = Sets::new(points.len());
        for batch in order.chunks(BATCH) {
            let lists: Vec<_> = batch.par_iter().with_min_len(256).map(nearest).collect();
            for (&point, list) in batch.iter().zip(lists) {
                list.into_iter().for_each(|other| _ = sets.join(other as usize, point as usize));
            }
        }
        let (mut groups, mut group_of) = (Vec::new(), vec![None; points.len()]);
        for point in order {
            let group = *group_of[sets.root(point as usize)].get_or_insert(groups.len() as u32);
            groups.resize_with(groups.len().max(group as usize + 1), Vec::new);
            groups[group as usize].push(point);
        }
        Self { groups, points: points.len() }
    }

    /// About `size` points, one from each equal run of a group, and up to `extra` more for the
    /// groups that would get too few.
    pub fn sample(&self, size: usize, extra: usize, seed: u64) -> Vec<usize> {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let least = LEAST_EACH.min(extra / self.groups.len());
        let mut chosen = Vec::new();
        for group in &self.groups {
            let length = group.len() as u64;
            let share = (length * size as u64).div_ceil(self.points as u64);
            let runs = share.max(least as u64).min(length);
            let start = |run: u64| run * length / runs;
            let places = (0..runs).map(|run| rng.random_range(start(run)..start(run + 1)));
            chosen.extend(places.map(|place| group[place as usize] as usize));
        }
        chosen
    }
}
