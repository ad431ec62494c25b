//! Finds the groups of patches that together make one Gaussian blob.
//!
//! A large blob breaks into patches of which no two make a better Gaussian than they did apart, so
//! merging pairs stalls. Here pairs are merged regardless, cheapest first, and the description is
//! judged at every node of the tree.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::mixture::{Mixture, united};
use super::moments::Moments;
use super::sample::Sample;
use super::shape::{Member, description_cost};
use crate::rows::sort_key;

struct Group<const D: usize> {
    patches: Vec<usize>,
    members: Vec<Member>,
    moments: Moments<D>,
    /// The shortest description of the group that has been found, in nats.
    cost: f32,
    adjacent: BTreeSet<usize>,
}

/// For each patch, the one that stands for its blob. At least `fewest` are left.
pub(super) fn groups<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    fewest: usize,
) -> Vec<usize> {
    let mut left = mixture.shapes.len();
    let mut groups: Vec<_> =
        (0..left).map(|patch| Some(Group::of(sample, mixture, patch))).collect();
    let mut heap: BinaryHeap<_> =
        (0..left).flat_map(|group| offers(&groups, group, sample.width)).collect();
    let mut blob_of: Vec<usize> = (0..left).collect();
    while let Some(Reverse((_, a, b))) = heap.pop() {
        let Ok([first @ Some(_), second @ Some(_)]) = groups.get_disjoint_mut([a, b]) else {
            continue;
        };
        let Some((first, second)) = first.take().zip(second.take()) else { continue };
        let seam = first.patches.len();
        let mut group = first.with(second);
        let (whole_cost, patches) = (group.whole_cost(sample.width), &group.patches);
        if whole_cost < group.cost {
            let absorbed = patches.iter().filter(|&&patch| blob_of[patch] == patch).count() - 1;
            if left - absorbed >= fewest
                && !mixture.parted(sample, &patches[..seam], &patches[seam..])
            {
                left -= absorbed;
                patches.iter().for_each(|&patch| blob_of[patch] = patches[0]);
                group.cost = whole_cost;
            }
        }
        let new = groups.len();
        group.adjacent.retain(|&other| {
            groups[other].as_mut().is_some_and(|other| other.adjacent.insert(new))
        });
        groups.push(Some(group));
        heap.extend(offers(&groups, new, sample.width));
    }
    blob_of
}

/// The merges of a group with each earlier one next to it, keyed by the entropy that they add.
fn offers<const D: usize>(
    groups: &[Option<Group<D>>],
    a: usize,
    width: usize,
) -> Vec<Reverse<(u32, usize, usize)>> {
    let Some(first) = &groups[a] else { return Vec::new() };
    let alone = first.moments.entropy(width);
    let offer = |&b: &usize| {
        let second = &groups[b].as_ref()?.moments;
        Some(Reverse((
            sort_key(first.moments.with(second).entropy(width) - alone - second.entropy(width)),
            a,
            b,
        )))
    };
    first.adjacent.range(..a).filter_map(offer).collect()
}

impl<const D: usize> Group<D> {
    fn of(sample: &Sample<D>, mixture: &Mixture<D>, patch: usize) -> Self {
        let members = mixture.members[patch].clone();
        let adjacent = mixture.adjacent[patch].iter().copied().collect();
        Self {
            patches: vec![patch],
            moments: Moments::of(sample, &members),
            members,
            cost: mixture.shapes[patch].cost(),
            adjacent,
        }
    }

    /// Both groups, with their descriptions side by side.
    fn with(mut self, mut other: Self) -> Self {
        let (members, entropy) = united(&self.members, &other.members);
        self.patches.append(&mut other.patches);
        self.adjacent.append(&mut other.adjacent);
        Self {
            members,
            moments: self.moments.with(&other.moments),
            cost: self.cost + other.cost - entropy,
            ..self
        }
    }

    /// The cost of describing the group by one Gaussian.
    fn whole_cost(&self, width: usize) -> f32 {
        let mass = self.moments.mass;
        self.moments.entropy(width) - mass * mass.ln() + description_cost(mass, width, 0)
    }
}
