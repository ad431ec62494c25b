//! Cuts surfaces into convex parts, along the concave seams where one thing meets another.

use std::collections::BinaryHeap;

use super::objects::number_sets;
use super::surface::Surface;
use crate::Point;
use crate::radix::sort_by_bits;
use crate::sets::DisjointSets;
use crate::vector::{dot, sub, unit};

/// Facets grow until they have this many voxels, over which the noise of the normals evens out.
const FACET: u32 = 6;

/// The sine of the angle by which one facet may rise over the other's plane within a convex part.
const CONVEX: f32 = 0.22;

/// The limits of one contact's vote, so that a few sharp ones cannot decide a border.
const VOTES: [f32; 2] = [-0.3, 0.2];

/// Sets of voxels that are convex. `contacts` are the pairs of voxels that touch.
pub(super) fn convex_parts(
    voxels: &[Point],
    surface: &Surface,
    contacts: &[[u32; 2]],
) -> DisjointSets {
    let has_normals =
        |pair: &[u32; 2]| pair.iter().all(|&voxel| surface.normal(voxel as usize).is_some());
    let contacts: Vec<_> = contacts.iter().copied().filter(has_normals).collect();
    let mut sets = facets(surface, voxels.len(), &contacts);
    let (facet_of, count) = number_sets(&mut sets, voxels.len());
    let mut sums = vec![Facet::default(); count];
    for (voxel, (&point, &facet)) in voxels.iter().zip(&facet_of).enumerate() {
        sums[facet as usize].add(voxel, point, surface.normal(voxel).unwrap_or_default());
    }
    let crossing = contacts
        .iter()
        .map(|pair| pair.map(|voxel| u64::from(facet_of[voxel as usize])))
        .filter(|[a, b]| a != b);
    let bits = usize::BITS - count.leading_zeros();
    let mut pairs: Vec<_> = crossing.map(|[a, b]| a.min(b) << bits | a.max(b)).collect();
    sort_by_bits(&mut pairs, 0..2 * bits);
    let borders = pairs.chunk_by(|a, b| a == b).filter_map(|run| {
        let [a, b] = [run[0] >> bits, run[0] % (1 << bits)].map(|facet| facet as u32);
        let vote = (CONVEX - sums[a as usize].rise(&sums[b as usize])?).clamp(VOTES[0], VOTES[1]);
        Some(([a, b], Border { votes: vote * run.len() as f32, length: run.len() as f32 }))
    });
    merge_convex(count, borders, |a, b| sets.join(sums[a].voxel, sums[b].voxel));
    sets
}

/// Small sets of voxels, joined where their normals agree best, so that they end at creases.
fn facets(surface: &Surface, voxels: usize, contacts: &[[u32; 2]]) -> DisjointSets {
    // The angle in one byte, above the contact's index.
    let bend = |([a, b], at): (&[u32; 2], u64)| {
        let cosine = dot(surface.normal(*a as usize)?, surface.normal(*b as usize)?);
        Some((((1.0 - cosine).max(0.0).sqrt() * 180.0) as u64) << 40 | at)
    };
    let mut order: Vec<_> = contacts.iter().zip(0..).filter_map(bend).collect();
    sort_by_bits(&mut order, 40..48);
    let (mut sets, mut sizes) = (DisjointSets::new(voxels), vec![1; voxels]);
    for entry in order {
        let [a, b] = contacts[(entry % (1 << 40)) as usize].map(|voxel| sets.find(voxel as usize));
        let (least, both) = (sizes[a].min(sizes[b]), sizes[a] + sizes[b]);
        if a != b && (least <= 2 || (least < FACET && both <= 4 * FACET)) {
            sets.join(a, b);
            sizes[a.min(b)] = both;
        }
    }
    sets
}

#[derive(Clone, Copy, Default)]
struct Facet {
    /// Any one of its voxels.
    voxel: usize,
    count: f32,
    points: Point,
    normals: Point,
}

impl Facet {
    fn add(&mut self, voxel: usize, point: Point, normal: Point) {
        self.voxel = voxel;
        self.count += 1.0;
        self.points = std::array::from_fn(|axis| self.points[axis] + point[axis]);
        self.normals = std::array::from_fn(|axis| self.normals[axis] + normal[axis]);
    }

    /// The sine of the greater of the angles at which each facet sees the other above its plane.
    fn rise(&self, other: &Self) -> Option<f32> {
        let center = |facet: &Self| facet.points.map(|sum| sum / facet.count);
        let towards = unit(sub(center(other), center(self)))?;
        Some(dot(unit(self.normals)?, towards).max(-dot(unit(other.normals)?, towards)))
    }
}

/// All that two parts have in common. Positive votes say that it is convex.
#[derive(Clone, Copy, Default)]
struct Border {
    votes: f32,
    length: f32,
}

impl Border {
    /// The mean vote, shrunk for a short border. The bits of a positive float are in its order.
    fn rank(self) -> i32 {
        (self.votes / (self.length + 4.0)).to_bits() as i32
    }
}

/// A part's borders, each with the part across it. There are few, so a list beats a map.
type Borders = Vec<(u32, Border)>;

/// Joins parts while some whole border is convex on balance, so that a leak in a seam is outvoted.
fn merge_convex(
    facets: usize,
    borders: impl Iterator<Item = ([u32; 2], Border)>,
    mut join: impl FnMut(usize, usize),
) {
    let mut beside: Vec<Borders> = (0..facets).map(|_| Vec::with_capacity(8)).collect();
    let mut queue = Vec::new();
    for ([a, b], border) in borders {
        beside[a as usize].push((b, border));
        beside[b as usize].push((a, border));
        queue.extend(Seam::convex(border, a, b));
    }
    let mut queue = BinaryHeap::from(queue);
    let place = |borders: &Borders, part: u32| borders.iter().position(|entry| entry.0 == part);
    while let Some(seam) = queue.pop() {
        let [a, b] = seam.parts();
        let [of_a, of_b] = [a, b].map(|part| &beside[part as usize]);
        let (kept, gone, fewer) =
            if of_a.len() >= of_b.len() { (a, b, of_b) } else { (b, a, of_a) };
        if place(fewer, kept).map(|at| fewer[at].1.rank()) != Some(seam.rank()) {
            continue;
        }
        join(a as usize, b as usize);
        for (other, border) in std::mem::take(&mut beside[gone as usize]) {
            beside[other as usize].retain(|entry| entry.0 != gone);
            if other != kept {
                add(&mut beside[kept as usize], other, border);
                let sum = add(&mut beside[other as usize], kept, border);
                queue.extend(Seam::convex(sum, kept, other));
            }
        }
    }
}

/// Lengthens the border with a part, and returns all of it.
fn add(borders: &mut Borders, part: u32, more: Border) -> Border {
    let Some((_, sum)) = borders.iter_mut().find(|entry| entry.0 == part) else {
        borders.push((part, more));
        return more;
    };
    *sum = Border { votes: sum.votes + more.votes, length: sum.length + more.length };
    *sum
}

/// A border's rank and then its two parts, in one number so that a heap compares them at once.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seam(u128);

impl Seam {
    fn convex(border: Border, a: u32, b: u32) -> Option<Self> {
        let rank = border.rank();
        (rank > 0).then(|| Self((rank as u128) << 64 | u128::from(a) << 32 | u128::from(b)))
    }

    fn rank(self) -> i32 {
        (self.0 >> 64) as i32
    }

    fn parts(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}
