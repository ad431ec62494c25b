//! Finds the groups of patches that together make one Gaussian blob.
//!
//! A large blob breaks into patches of which no two make a better Gaussian than they did apart, so
//! merging pairs stalls. Here pairs are merged regardless, cheapest first, and the description is
//! judged at every node of the tree.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::moments::Moments;
use super::patches::{Mixture, united};
use super::sample::Sample;
use super::shape::{Member, description_cost};
use crate::joining::Sets;
use crate::rows::sort_key;

struct Group<const D: usize> {
    patches: Vec<usize>,
    members: Vec<Member>,
    moments: Moments<D>,
    /// The shortest description of the group that has been found, in nats.
    cost: f32,
    adjacent: BTreeSet<usize>,
}

/// What it costs to merge two groups of points, in a space of some width.
pub(super) type MergeCost<const D: usize> = fn(&Moments<D>, &Moments<D>, usize) -> f32;

pub(super) fn added_entropy<const D: usize>(a: &Moments<D>, b: &Moments<D>, width: usize) -> f32 {
    a.with(b).entropy(width) - a.entropy(width) - b.entropy(width)
}

/// For each patch, the one that stands for its blob. At least `fewest` are left.
pub(super) fn groups<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    fewest: usize,
) -> Vec<usize> {
    let mut left = mixture.shapes.len();
    let mut blob_of: Vec<usize> = (0..left).collect();
    merge_all(sample, mixture, added_entropy, |group, first| {
        let (whole_cost, patches) = (group.whole_cost(sample.width), &group.patches);
        if whole_cost < group.cost {
            let absorbed = patches.iter().filter(|&&patch| blob_of[patch] == patch).count() - 1;
            if left - absorbed >= fewest
                && !mixture.parted(sample, &patches[..first], &patches[first..])
            {
                left -= absorbed;
                patches.iter().for_each(|&patch| blob_of[patch] = patches[0]);
                group.cost = whole_cost;
            }
        }
    });
    blob_of
}

/// The label of each point when the patches are merged until `clusters` groups are left, or until
/// none touch.
pub(super) fn agglomerated<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    cost: MergeCost<D>,
    clusters: usize,
) -> Vec<usize> {
    let (mut sets, mut left) = (Sets::new(mixture.shapes.len()), mixture.shapes.len());
    merge_all(sample, mixture, cost, |group, first| {
        if left > clusters {
            sets.join(group.patches[0], group.patches[first]);
            left -= 1;
        }
    });
    mixture.owner.iter().map(|&patch| sets.root(patch)).collect()
}

/// Merges groups that touch, cheapest first. `visit` gets each new group, and how many of its
/// patches came from the first of its two parts.
fn merge_all<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    cost: MergeCost<D>,
    mut visit: impl FnMut(&mut Group<D>, usize),
) {
    let count = mixture.shapes.len();
    let mut groups: Vec<_> = (0..count).map(|at| Some(Group::of(sample, mixture, at))).collect();
    let cost = |a: &Moments<D>, b: &Moments<D>| cost(a, b, sample.width);
    let mut heap: BinaryHeap<_> = (0..count).flat_map(|at| offers(&groups, at, cost)).collect();
    while let Some(Reverse((_, a, b))) = heap.pop() {
        let Ok([first @ Some(_), second @ Some(_)]) = groups.get_disjoint_mut([a, b]) else {
            continue;
        };
        let Some((first, second)) = first.take().zip(second.take()) else { continue };
        let from_first = first.patches.len();
        let mut group = first.with(second);
        visit(&mut group, from_first);
        let new = groups.len();
        group.adjacent.retain(|&other| {
            groups[other].as_mut().is_some_and(|other| other.adjacent.insert(new))
        });
        groups.push(Some(group));
        heap.extend(offers(&groups, new, cost));
    }
}

/// The merges of a group with each earlier one next to it, keyed by their cost.
fn offers<const D: usize>(
    groups: &[Option<Group<D>>],
    a: usize,
    cost: impl Fn(&Moments<D>, &Moments<D>) -> f32,
) -> Vec<Reverse<(u32, usize, usize)>> {
    let Some(first) = &groups[a] else { return Vec::new() };
    let offer = |&b: &usize| {
        Some(Reverse((sort_key(cost(&first.moments, &groups[b].as_ref()?.moments)), a, b)))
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
