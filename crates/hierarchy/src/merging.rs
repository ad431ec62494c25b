//! From the distances between items to the merges.
//!
//! Under all three linkages, two clusters that are each other's nearest will merge whatever happens
//! elsewhere. While such pairs are plenty, all of them merge in one pass that reads the matrix in
//! order. The rest are found one at a time by following nearest neighbours, which is quadratic for
//! any input but reads the matrix by columns, and so is several times slower.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::Linkage;

/// A pass pays if it merges at least one pair for this many clusters.
const CLUSTERS_A_PAIR: usize = 24;

/// An item on each side of a merge, and its height.
type Link = (usize, usize, f32);

/// The merges, lowest first, for the upper triangle of a distance matrix.
pub(crate) fn links(distances: Vec<f32>, items: usize, linkage: Linkage) -> Vec<Link> {
    let clusters = (0..items).map(|item| Cluster { item, size: 1.0 }).collect();
    let mut forest = Forest { distances, clusters, linkage, links: Vec::with_capacity(items) };
    while forest.clusters.len() > 1 {
        let nearest = dispatch!(Level::new(), simd => nearest_of_all(simd, &forest));
        let mutual = |&(a, b): &(usize, usize)| a < b && nearest[b] as usize == a;
        let pairs: Vec<_> =
            nearest.iter().map(|&b| b as usize).enumerate().filter(mutual).collect();
        if pairs.len() * CLUSTERS_A_PAIR < forest.clusters.len() {
            break;
        }
        forest.merge_all(&pairs);
    }
    forest.merge_along_chains();
    forest.links.sort_by(|a, b| a.2.total_cmp(&b.2));
    forest.links
}

#[derive(Clone, Copy)]
struct Cluster {
    /// Any one of its items.
    item: usize,
    size: f32,
}

struct Forest {
    /// The upper triangle of the distances between the clusters.
    distances: Vec<f32>,
    clusters: Vec<Cluster>,
    linkage: Linkage,
    links: Vec<Link>,
}

/// Where the distance between two different clusters is, in a triangle for `count` of them.
#[inline]
fn place(count: usize, a: usize, b: usize) -> usize {
    let (row, column) = (a.min(b), a.max(b));
    row * (2 * count - row - 3) / 2 + column - 1
}

impl Linkage {
    /// What the distances of a part are multiplied by, on their way to being those of the whole.
    fn weight(self, part: f32, whole: f32) -> f32 {
        if self == Self::Average { part / whole } else { 1.0 }
    }

    /// Joins two weighted distances.
    #[inline]
    fn join(self, a: f32, b: f32) -> f32 {
        match self {
            Self::Single => a.min(b),
            Self::Complete => a.max(b),
            Self::Average => a + b,
        }
    }
}

impl Forest {
    fn distance(&self, a: usize, b: usize) -> f32 {
        self.distances[place(self.clusters.len(), a, b)]
    }

    /// The distances from a cluster to all later ones.
    fn row(&self, cluster: usize) -> &[f32] {
        let count = self.clusters.len();
        &self.distances[cluster * (2 * count - cluster - 1) / 2..][..count - cluster - 1]
    }

    /// Records that `b` joins `a`, and returns the weights of their distances.
    fn link(&mut self, a: usize, b: usize) -> (f32, f32) {
        let (kept, absorbed) = (self.clusters[a], self.clusters[b]);
        self.links.push((kept.item, absorbed.item, self.distance(a, b)));
        let size = kept.size + absorbed.size;
        self.clusters[a].size = size;
        (self.linkage.weight(kept.size, size), self.linkage.weight(absorbed.size, size))
    }

    /// Merges the second of each pair into the first, and shrinks the matrix in place.
    fn merge_all(&mut self, pairs: &[(usize, usize)]) {
        let before = self.clusters.len();
        let (mut weights, mut hosts) = (vec![1.0; before], Vec::from_iter(0..before));
        for &(a, b) in pairs {
            (weights[a], weights[b]) = self.link(a, b);
            hosts[b] = a;
        }
        let (kept, absorbed): (Vec<_>, Vec<_>) = (0..before).partition(|&old| hosts[old] == old);
        let numbers: Vec<_> =
            hosts.iter().map(|host| kept.partition_point(|old| old < host)).collect();
        let (mut row, mut written) = (vec![0.0; before], 0);
        for old in 0..before {
            for ((slot, distance), weight) in
                row[old + 1..].iter_mut().zip(self.row(old)).zip(&weights[old + 1..])
            {
                *slot = distance * weight * weights[old];
            }
            let [later_kept, later_absorbed] =
                [&kept, &absorbed].map(|all| &all[all.partition_point(|&other| other <= old)..]);
            // A new row never reaches an old one that is still to be read.
            if hosts[old] == old {
                self.distances[written..]
                    .iter_mut()
                    .zip(later_kept)
                    .for_each(|(slot, &other)| *slot = row[other]);
                written += later_kept.len();
            } else {
                self.join_row(
                    kept.len(),
                    numbers[old],
                    later_kept.iter().map(|&other| (numbers[other], row[other])),
                );
            }
            self.join_row(
                kept.len(),
                numbers[old],
                later_absorbed.iter().map(|&other| (numbers[other], row[other])),
            );
        }
        self.clusters = kept.iter().map(|&old| self.clusters[old]).collect();
    }

    /// Joins weighted distances from a part of `cluster` to those that the new matrix holds for it.
    fn join_row(
        &mut self,
        count: usize,
        cluster: usize,
        others: impl Iterator<Item = (usize, f32)>,
    ) {
        for (other, distance) in others.filter(|&(other, _)| other != cluster) {
            let slot = &mut self.distances[place(count, cluster, other)];
            *slot = self.linkage.join(*slot, distance);
        }
    }

    /// The nearest-neighbour chain algorithm. Each cluster on the chain is the nearest of the one
    /// before.
    fn merge_along_chains(&mut self) {
        let count = self.clusters.len();
        let (mut active, mut chain) = (Vec::from_iter(0..count), Vec::new());
        while let [first, second, ..] = active[..] {
            let last = chain.pop().unwrap_or(first);
            // The one before wins ties, so that the chain never circles.
            let mut nearest =
                chain.last().copied().unwrap_or(if last == first { second } else { first });
            let mut least = self.distance(last, nearest);
            for &other in active.iter().filter(|&&other| other != last) {
                let distance = self.distance(last, other);
                if distance < least {
                    (nearest, least) = (other, distance);
                }
            }
            if chain.pop_if(|before| *before == nearest).is_none() {
                chain.extend([last, nearest]);
                continue;
            }
            let (a, b) = (last.min(nearest), last.max(nearest));
            let (of_a, of_b) = self.link(a, b);
            active.retain(|&other| other != b);
            for &other in active.iter().filter(|&&other| other != a) {
                let (from_a, from_b) = (self.distance(a, other), self.distance(b, other));
                // Rounding must not bring the union nearer than both parts, or it could enter the
                // chain twice.
                let joined =
                    self.linkage.join(from_a * of_a, from_b * of_b).max(from_a.min(from_b));
                self.distances[place(count, a, other)] = joined;
            }
        }
    }
}

/// Each cluster's nearest; of two equally near, the first.
#[simd]
fn nearest_of_all<S: Simd>(_: S, forest: &Forest) -> Vec<u32> {
    let count = forest.clusters.len();
    let (mut nearest, mut least) = (vec![0; count], vec![f32::INFINITY; count]);
    for cluster in 0..count {
        let row = forest.row(cluster);
        // Distances are not negative, so their bits sort as they do, and an integer minimum is
        // vectorised.
        let mut best = u64::MAX;
        let later = nearest[cluster + 1..].iter_mut().zip(&mut least[cluster + 1..]);
        for (index, ((nearest, least), &distance)) in later.zip(row).enumerate() {
            *nearest = if distance < *least { cluster as u32 } else { *nearest };
            *least = if distance < *least { distance } else { *least };
            best = best.min(u64::from(distance.abs().to_bits()) << 32 | index as u64);
        }
        if f32::from_bits((best >> 32) as u32) < least[cluster] {
            nearest[cluster] = cluster as u32 + 1 + best as u32;
        }
    }
    nearest
}
