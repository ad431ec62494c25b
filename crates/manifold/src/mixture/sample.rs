//! The points that the patches are fitted to, with their neighbours.

use rayon::prelude::*;

use super::algebra::Vector;
use crate::Neighbor;
use crate::graph::kd_tree::KdTree;
use crate::joining::{Sets, renumbered};

/// The neighbours of each point.
pub(super) const NEIGHBORS: usize = 10;

/// A point stands for a small Gaussian, this share of its spacing wide. That keeps a patch from
/// collapsing onto a few points, or onto one row of a lattice.
const BLUR: f32 = 0.3;

/// Points closer than this, in a cloud of about unit spread, cannot be told apart.
const MIN_SPACING: f32 = 1e-7;

/// A fragment does not reach across a gap of this many spacings.
const FRAGMENT_GAP: f32 = 5.0;

/// Two points, and the distance between them.
pub(super) type Edge = (usize, usize, f32);

pub(super) struct Sample<const D: usize> {
    pub points: Vec<Vector<D>>,
    /// How many of the `D` coordinates are in use. The rest are zero.
    pub width: usize,
    pub tree: KdTree<D>,
    /// Each point's `NEIGHBORS` nearest, nearest first, and then the others that it is linked to.
    pub links: Vec<Vec<Neighbor>>,
    /// The distance from each point to its second neighbour.
    pub spacing: Vec<f32>,
    blurs: Vec<f32>,
}

impl<const D: usize> Sample<D> {
    /// Needs more than `NEIGHBORS` points.
    pub fn new(points: Vec<Vector<D>>, width: usize) -> Self {
        let tree = KdTree::new(&points);
        let nearest = |(index, point): (usize, &Vector<D>)| {
            let mut found = [Neighbor::NONE; NEIGHBORS + 1];
            tree.nearest(point, &mut found);
            let others = found.iter().filter(|near| near.index as usize != index).take(NEIGHBORS);
            let mut list = Vec::with_capacity(NEIGHBORS * 3 / 2);
            list.extend(others.map(|near| Neighbor { distance: near.distance.sqrt(), ..*near }));
            list
        };
        let links: Vec<_> = points.par_iter().enumerate().with_min_len(256).map(nearest).collect();
        let spacing: Vec<_> = links.iter().map(|list| list[1].distance.max(MIN_SPACING)).collect();
        // One point's spacing is too irregular: patches would sort the points of a curve by it.
        let blur = |list: &Vec<Neighbor>| {
            let total: f32 = list.iter().map(|near| spacing[near.index as usize]).sum();
            (BLUR * total / NEIGHBORS as f32).powi(2)
        };
        let blurs = links.iter().map(blur).collect();
        let mut sample = Self { points, width, tree, links, spacing, blurs };
        for point in 0..sample.points.len() {
            for rank in 0..NEIGHBORS {
                let near = sample.links[point][rank];
                sample.link_one_way((near.index as usize, point, near.distance));
            }
        }
        sample
    }

    /// Lets distances be measured along an edge, as across a gap that has been bridged.
    pub fn link(&mut self, (a, b, length): Edge) {
        self.link_one_way((a, b, length));
        self.link_one_way((b, a, length));
    }

    fn link_one_way(&mut self, (from, to, distance): Edge) {
        if self.links[from].iter().all(|link| link.index as usize != to) {
            self.links[from].push(Neighbor { index: to as u32, distance });
        }
    }

    /// The variance of the Gaussian that a point stands for.
    #[inline]
    pub fn blur(&self, point: usize) -> f32 {
        self.blurs[point]
    }

    /// The edges that leave a point.
    #[inline]
    pub fn edges(&self, point: usize) -> impl Iterator<Item = Edge> {
        self.links[point].iter().map(move |link| (point, link.index as usize, link.distance))
    }

    /// Grows fragments along the shortest edges until each has `size` points, and gives the
    /// fragment of each point.
    pub fn fragments(&self, size: usize) -> Vec<usize> {
        let count = self.points.len();
        let short = |&(a, b, length): &Edge| {
            a < b && length <= FRAGMENT_GAP * self.spacing[a].max(self.spacing[b])
        };
        let edges = (0..count).flat_map(|point| self.edges(point)).filter(short);
        let mut edges: Vec<_> =
            edges.map(|(a, b, length)| (length.to_bits(), a as u32, b as u32)).collect();
        edges.sort_by_key(|edge| edge.0);
        let mut sets = Sets::new(count);
        let mut sizes = vec![1; count];
        for (_, a, b) in edges {
            let (a, b) = (sets.root(a as usize), sets.root(b as usize));
            if sizes[a].min(sizes[b]) < size && sizes[a] + sizes[b] <= 3 * size && sets.join(a, b) {
                sizes[a] += sizes[b];
            }
        }
        renumbered(&(0..count).map(|point| sets.root(point)).collect::<Vec<_>>())
    }
}
