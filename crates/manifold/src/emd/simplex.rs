//! The network simplex method for the transportation problem.
//!
//! Nodes are the sources, then the sinks, then a root that takes at no cost whatever the sinks
//! leave. Each source gets one extra grain, far smaller than a unit, which the root must take. No
//! arc of any basis is then empty, so each pivot lowers the cost and no basis comes twice.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::MAX_BINS;
use super::tree::Tree;

/// The grains in a unit. The extra ones of all sources together are less than half of one.
const GRAINS: i128 = 4 * MAX_BINS as i128;

/// Sinks whose arcs are priced before the best of them enters the basis.
const SINKS_A_PIVOT: usize = 4;

/// Mass that an optimal plan moves along one arc.
pub(super) struct Flow {
    pub source: usize,
    pub sink: usize,
    pub units: i128,
}

pub(super) struct Transport {
    sources: usize,
    /// A row for each sink and for the root, with a column for each source.
    costs: Vec<i64>,
    /// What each node has to give or to take, in grains.
    grains: Vec<i128>,
}

impl Transport {
    /// Supplies and demands are above zero, and the supplies total no less. `costs` has a row for
    /// each sink.
    pub(super) fn new(supplies: &[i128], demands: &[i128], mut costs: Vec<i64>) -> Self {
        let sources = supplies.len();
        let mut grains: Vec<i128> = supplies.iter().map(|units| units * GRAINS + 1).collect();
        let spare = grains.iter().sum::<i128>() - demands.iter().sum::<i128>() * GRAINS;
        grains.extend(demands.iter().map(|units| units * GRAINS).chain([spare]));
        costs.resize(costs.len() + sources, 0);
        Self { sources, costs, grains }
    }

    pub(super) fn solve(&self) -> Vec<Flow> {
        let tree = dispatch!(Level::new(), simd => optimize(simd, self));
        let flow = |(source, sink, grains): (usize, usize, i128)| Flow {
            source,
            sink: sink - self.sources,
            units: (grains + GRAINS / 2) / GRAINS,
        };
        tree.arcs()
            .filter(|&(_, sink, _)| sink != self.root())
            .map(flow)
            .filter(|flow| flow.units > 0)
            .collect()
    }

    fn root(&self) -> usize {
        self.grains.len() - 1
    }

    fn costs_into(&self, sink: usize) -> &[i64] {
        &self.costs[(sink - self.sources) * self.sources..][..self.sources]
    }
}

#[simd]
fn optimize<S: Simd>(simd: S, problem: &Transport) -> Tree {
    let mut tree = first_basis(simd, problem);
    let sinks = problem.sources..problem.root() + 1;
    let mut best = (0, 0);
    let mut priced = 0;
    for sink in sinks.clone().cycle() {
        let reduced_cost =
            least_sum(simd, problem.costs_into(sink), tree.potentials()) - tree.potentials()[sink];
        best = best.min((reduced_cost, sink));
        priced += 1;
        match best {
            (0, _) if priced >= sinks.len() => break,
            (reduced_cost @ ..0, sink) if priced >= SINKS_A_PIVOT => {
                let sum = reduced_cost + tree.potentials()[sink];
                tree.pivot(
                    place_of_sum(simd, problem.costs_into(sink), tree.potentials(), sum),
                    sink,
                    reduced_cost,
                );
                (best, priced) = ((0, 0), 0);
            }
            _ => {}
        }
    }
    tree
}

/// The sinks take turns to draw on their cheapest source that has anything left. Each draw uses up
/// one of the two, which becomes the other's child.
#[inline(always)]
fn first_basis<S: Simd>(simd: S, problem: &Transport) -> Tree {
    let mut left = problem.grains.clone();
    let mut penalties = vec![0; problem.sources];
    let mut arcs = Vec::with_capacity(problem.root());
    let mut open: Vec<usize> = (problem.sources..problem.root()).collect();
    while !open.is_empty() {
        for &sink in &open {
            let costs = problem.costs_into(sink);
            let source = place_of_sum(simd, costs, &penalties, least_sum(simd, costs, &penalties));
            let grains = left[source].min(left[sink]);
            left[source] -= grains;
            left[sink] -= grains;
            if left[source] == 0 {
                penalties[source] = i64::MAX / 2;
                arcs.push((source, sink, grains, costs[source]));
            } else {
                arcs.push((sink, source, grains, costs[source]));
            }
        }
        open.retain(|&sink| left[sink] > 0);
    }
    arcs.extend(
        (0..problem.sources)
            .filter(|&source| left[source] > 0)
            .map(|source| (source, problem.root(), left[source], 0)),
    );
    Tree::new(problem.sources, &arcs)
}

/// The least of `costs[i] + offsets[i]`.
#[inline(always)]
fn least_sum<S: Simd>(simd: S, costs: &[i64], offsets: &[i64]) -> i64 {
    let (lanes, count) = (S::i64s::LEN, costs.len());
    if count < lanes {
        return costs
            .iter()
            .zip(offsets)
            .fold(i64::MAX, |least, (cost, offset)| least.min(cost + offset));
    }
    // The last vector overlaps the one before, which does no harm to a minimum.
    let mut least = S::i64s::from_slice(simd, &costs[count - lanes..])
        + S::i64s::from_slice(simd, &offsets[count - lanes..count]);
    for (costs, offsets) in costs.chunks_exact(lanes).zip(offsets.chunks_exact(lanes)) {
        least = least.min(S::i64s::from_slice(simd, costs) + S::i64s::from_slice(simd, offsets));
    }
    least.reduce_min()
}

/// The first `i` at which `costs[i] + offsets[i]` is `sum`.
#[inline(always)]
fn place_of_sum<S: Simd>(simd: S, costs: &[i64], offsets: &[i64], sum: i64) -> usize {
    let lanes = S::i64s::LEN;
    let mut place = 0;
    for (costs, offsets) in costs.chunks_exact(lanes).zip(offsets.chunks_exact(lanes)) {
        let found = (S::i64s::from_slice(simd, costs) + S::i64s::from_slice(simd, offsets))
            .simd_eq(sum)
            .to_bitmask();
        if found != 0 {
            return place + found.trailing_zeros() as usize;
        }
        place += lanes;
    }
    (place..costs.len()).find(|&place| costs[place] + offsets[place] == sum).unwrap_or(0)
}
