//! Average linkage over a sparse graph, in time and memory close to linear in its edges.

use std::collections::BinaryHeap;

use super::weights::Weights;
use crate::joining::{Link, Sets};

/// One item's vote for another.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub from: usize,
    pub to: usize,
    pub weight: f32,
}

/// An item that stands for some of its cluster.
pub(super) struct Delegate {
    pub item: usize,
    pub cluster: usize,
    pub stands_for: f32,
}

/// Fragments on their way to one tree. A cluster goes by the number of one of its fragments.
pub(super) struct Forest {
    fragment_of: Vec<usize>,
    sets: Sets,
    /// The items in each cluster.
    sizes: Vec<usize>,
    links: Vec<Link>,
}

impl Forest {
    pub fn new(fragment_of: Vec<usize>) -> Self {
        let sizes = sizes(&fragment_of);
        let sets = Sets::new(sizes.len());
        Self { fragment_of, sets, sizes, links: Vec::new() }
    }

    fn fragments(&self) -> usize {
        self.sizes.len()
    }

    pub fn joins(&self) -> usize {
        self.links.len()
    }

    pub fn clusters(&self) -> usize {
        self.fragments() - self.links.len()
    }

    pub fn cluster_of(&mut self, item: usize) -> usize {
        self.sets.root(self.fragment_of[item])
    }

    /// That of the last join.
    pub fn height(&self) -> f32 {
        self.links.last().map_or(0.0, |link| link.2)
    }

    /// Joins clusters, those with most votes for each pair of their items first, until no two that
    /// are linked reach `least_conductance`.
    pub fn join(&mut self, mut weights: Weights, least_conductance: f32) {
        let floor = self.height();
        // Densities are positive, so their bits sort as they do.
        let queued = |(a, b, weight)| (self.density(a, b, weight).to_bits(), a, b);
        let mut heap: BinaryHeap<_> = weights.pairs().map(queued).collect();
        while let Some((promised, a, b)) = heap.pop() {
            // A cluster that was absorbed has no weights: its links were queued again then.
            let Some(weight) = weights.between(a, b) else { continue };
            let density = self.density(a, b, weight);
            let conductance = density * (self.sizes[a] + self.sizes[b]) as f32;
            if conductance < least_conductance {
                continue;
            }
            if density.to_bits() < promised {
                heap.push((density.to_bits(), a, b));
                continue;
            }
            let kept = self.link(a, b, floor + density.recip().ln_1p());
            let absorbed = if kept == a { b } else { a };
            weights.absorb(kept, absorbed, |other, weight| {
                heap.push((self.density(kept, other, weight).to_bits(), kept, other));
            });
        }
    }

    /// Joins two clusters and returns the number of the result, which is that of the larger.
    pub fn link(&mut self, a: usize, b: usize, height: f32) -> usize {
        let (kept, absorbed) = if self.sizes[a] >= self.sizes[b] { (a, b) } else { (b, a) };
        self.links.push((kept, absorbed, self.height().max(height)));
        self.sets.join(kept, absorbed);
        self.sizes[kept] += self.sizes[absorbed];
        kept
    }

    /// Up to `most` evenly spaced items of each cluster.
    pub fn delegates(&mut self, most: usize) -> Vec<Delegate> {
        let mut seen = vec![0; self.fragments()];
        let mut delegates = Vec::new();
        for (item, &fragment) in self.fragment_of.iter().enumerate() {
            let cluster = self.sets.root(fragment);
            let (size, sent) = (self.sizes[cluster], self.sizes[cluster].min(most));
            if seen[cluster] * sent % size < sent {
                delegates.push(Delegate { item, cluster, stands_for: size as f32 / sent as f32 });
            }
            seen[cluster] += 1;
        }
        delegates
    }

    /// The fragment of each item, and the joins: each names the cluster that stays, then the one
    /// that it absorbs.
    pub fn into_tree(self) -> (Vec<usize>, Vec<Link>) {
        (self.fragment_of, self.links)
    }

    /// The votes between the clusters as they now stand.
    pub fn weights(&mut self, edges: impl Iterator<Item = Edge>) -> Weights {
        let mut weights = Weights::new(self.fragments());
        for Edge { from, to, weight } in edges {
            weights.vote(self.cluster_of(from), self.cluster_of(to), weight);
        }
        weights
    }

    fn density(&self, a: usize, b: usize, weight: f32) -> f32 {
        weight / (self.sizes[a] as f32 * self.sizes[b] as f32)
    }
}

/// The number of items in each fragment.
pub(super) fn sizes(fragment_of: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0; fragment_of.iter().max().map_or(0, |last| last + 1)];
    fragment_of.iter().for_each(|&fragment| sizes[fragment] += 1);
    sizes
}
