//! From the distances between items to the merges, by the nearest-neighbour chain algorithm.
//!
//! A merge changes one row of the matrix and one column. Writing the column would miss the cache at
//! every step, so it is left stale, and each row catches up on the merges when it is next read.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::Linkage;

/// An item on each side of a merge, and its height.
type Link = (usize, usize, f32);

/// The merges, lowest first, for a square matrix of distances with infinity on its diagonal.
pub(crate) fn links(distances: &mut [f32], items: usize, linkage: Linkage) -> Vec<Link> {
    let clusters = distances.chunks_exact_mut(items.max(1)).map(Cluster::of_item).collect();
    let mut forest = Forest { clusters, linkage, merges: Vec::with_capacity(items) };
    let mut links = dispatch!(Level::new(), simd => merge_along_chains(simd, &mut forest));
    links.sort_by(|a, b| a.2.total_cmp(&b.2));
    links
}

/// Each cluster on the chain is the nearest of the one before. Under all three linkages, two that
/// are each other's nearest will merge whatever happens elsewhere.
#[simd]
fn merge_along_chains<S: Simd>(_: S, forest: &mut Forest) -> Vec<Link> {
    let count = forest.clusters.len();
    let (mut links, mut chain, mut chained) = (Vec::new(), Vec::new(), vec![false; count]);
    while links.len() + 1 < count {
        // A union takes the lower number, so cluster 0 is never absorbed.
        let last = chain.pop().unwrap_or(0);
        let row = forest.current_row(last);
        let nearest = nearest(row);
        // Rounding differs from row to row, and must not lead the chain in a circle.
        match chain.pop_if(|before| row[*before] <= row[nearest] || chained[nearest]) {
            Some(before) => {
                links.push(forest.merge(last.min(before), last.max(before)));
                (chained[last], chained[before]) = (false, false);
            }
            None => {
                chain.extend([last, nearest]);
                chained[last] = true;
            }
        }
    }
    links
}

/// The place of the first least distance.
#[inline(always)]
fn nearest(row: &[f32]) -> usize {
    const RUN: usize = 256;
    // Distances are not negative, so their bits sort as they do, and an integer minimum is
    // vectorised.
    let bits = |distance: &f32| distance.abs().to_bits();
    let (mut least, mut start) = (u32::MAX, 0);
    for (run, distances) in row.chunks(RUN).enumerate() {
        let least_here = distances.iter().map(bits).fold(u32::MAX, u32::min);
        if least_here < least {
            (least, start) = (least_here, run * RUN);
        }
    }
    start + row[start..].iter().take_while(|distance| bits(distance) != least).count()
}

struct Forest<'a> {
    clusters: Vec<Cluster<'a>>,
    linkage: Linkage,
    merges: Vec<Merge>,
}

struct Cluster<'a> {
    /// Its distance from each cluster; infinite from itself and from those that were absorbed.
    row: &'a mut [f32],
    /// The number of merges that the row shows.
    current_to: usize,
    size: f32,
    height: f32,
}

impl<'a> Cluster<'a> {
    fn of_item(row: &'a mut [f32]) -> Self {
        Self { row, current_to: 0, size: 1.0, height: 0.0 }
    }
}

#[derive(Clone, Copy)]
struct Merge {
    kept: u32,
    absorbed: u32,
    /// The share of the union that each of the two makes up.
    shares: [f32; 2],
}

impl Linkage {
    /// The distance from a union, given those from its two parts.
    #[inline(always)]
    fn join(self, a: f32, b: f32, shares: [f32; 2]) -> f32 {
        match self {
            Self::Single => a.min(b),
            Self::Complete => a.max(b),
            Self::Average => a * shares[0] + b * shares[1],
        }
    }
}

impl Forest<'_> {
    #[inline(always)]
    fn current_row(&mut self, cluster: usize) -> &[f32] {
        let Cluster { row, current_to, .. } = &mut self.clusters[cluster];
        // The merges fall all over the row. Reading it in order first lets memory keep up.
        std::hint::black_box(row.iter().step_by(16).fold(0, |all, at| all | at.to_bits()));
        for &Merge { kept, absorbed, shares } in &self.merges[*current_to..] {
            let from_absorbed = std::mem::replace(&mut row[absorbed as usize], f32::INFINITY);
            row[kept as usize] = self.linkage.join(row[kept as usize], from_absorbed, shares);
        }
        *current_to = self.merges.len();
        row
    }

    /// `kept` is the lower number.
    #[inline(always)]
    fn merge(&mut self, kept: usize, absorbed: usize) -> Link {
        let distance = self.current_row(kept)[absorbed].min(self.current_row(absorbed)[kept]);
        let (earlier, later) = self.clusters.split_at_mut(absorbed);
        let (union, part) = (&mut earlier[kept], &later[0]);
        let size = union.size + part.size;
        let (linkage, shares) = (self.linkage, [union.size / size, part.size / size]);
        for (own, &other) in union.row.iter_mut().zip(&*part.row) {
            *own = linkage.join(*own, other, shares);
        }
        (union.row[kept], union.row[absorbed]) = (f32::INFINITY, f32::INFINITY);
        self.merges.push(Merge { kept: kept as u32, absorbed: absorbed as u32, shares });
        (union.size, union.current_to) = (size, self.merges.len());
        // Rounding must not put a union below its parts.
        union.height = distance.max(union.height).max(part.height);
        (kept, absorbed, union.height)
    }
}
