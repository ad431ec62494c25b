//! How surely the links between the two sides of a join are a neck between two clusters.
//!
//! Few links are not enough, since any long curve or wide sheet can be cut at low conductance. So
//! one side is heated, and the heat spreads along the links. Within one manifold, of any size, it
//! soon slopes gently through the seam. At a neck it keeps a step.

use std::ops::Range;

use rayon::prelude::*;

use super::KNIT;
use super::forest::sizes;
use super::weights::Weights;
use crate::joining::Link;

/// A cluster gives less than this share of its votes to all others together. The small parts of a
/// blob of many dimensions have few links to any one other, but many in all.
const MAX_LEAK: f32 = 0.4;
/// The steps for which heat spreads: enough to smooth over the gaps that chance leaves in a curve.
const HEAT_STEPS: usize = 32;
/// At a neck, the step in heat is more than this share of the difference between the two sides.
const NECK: f32 = 0.2;
/// And more by up to this, as the votes across the seam become so few that chance could thin them.
const CHANCE: f32 = 0.55;

/// What undoing each join gains: 1 if no links cross it, 0 if it is barely a neck, and down to -1.
pub(super) fn gains(fragments: &[usize], links: &[Link], weights: Weights) -> Vec<f32> {
    let layout = Layout::new(links, &weights);
    let gain = |(sides, sparseness): (&Sides, Option<f32>)| match sparseness {
        None => 1.0,
        Some(gain) if gain <= 0.0 => gain.max(-1.0),
        Some(gain) => gain.min(layout.step_against_neck(sides) - 1.0).max(-1.0),
    };
    layout.sides.par_iter().zip(sparseness(fragments, links, weights)).map(gain).collect()
}

/// For each join that links cross, by what share they are fewer than a neck may have.
fn sparseness(fragments: &[usize], links: &[Link], mut weights: Weights) -> Vec<Option<f32>> {
    let mut sizes: Vec<f32> = sizes(fragments).into_iter().map(|size| size as f32).collect();
    let mut leaks: Vec<f32> =
        (0..sizes.len()).map(|own| weights.of(own).map(|link| link.1).sum()).collect();
    let of_link = |&(kept, absorbed, _): &Link| {
        let votes = weights.between(kept, absorbed);
        let per_vote = sizes[kept].recip() + sizes[absorbed].recip();
        let leak = f32::max(leaks[kept] / sizes[kept], leaks[absorbed] / sizes[absorbed]);
        sizes[kept] += sizes[absorbed];
        leaks[kept] += leaks[absorbed] - 2.0 * votes.unwrap_or(0.0);
        weights.absorb(kept, absorbed, |_, _| ());
        Some(1.0 - f32::max(votes? * per_vote / KNIT, leak / MAX_LEAK))
    };
    links.iter().map(of_link).collect()
}

/// The places of the fragments on each side of a join. The second run starts where the first ends.
type Sides = [Range<usize>; 2];

/// The fragments in an order in which every cluster of the tree is one run.
struct Layout {
    sides: Vec<Sides>,
    /// For each place, the votes that it shares with each linked place and itself, in their order.
    votes: Vec<Vec<(usize, f32)>>,
}

impl Layout {
    fn new(links: &[Link], weights: &Weights) -> Self {
        let mut lengths = vec![1; links.len() + 1];
        links.iter().for_each(|&(kept, absorbed, _)| lengths[kept] += lengths[absorbed]);
        let mut place_of = vec![0; lengths.len()];
        let mut sides = vec![Sides::default(); links.len()];
        for (sides, &(kept, absorbed, _)) in sides.iter_mut().zip(links).rev() {
            lengths[kept] -= lengths[absorbed];
            place_of[absorbed] = place_of[kept] + lengths[kept];
            *sides = [kept, absorbed].map(|side| place_of[side]..place_of[side] + lengths[side]);
        }
        let mut votes = vec![Vec::new(); lengths.len()];
        for (own, &place) in place_of.iter().enumerate() {
            let all = weights.of(own).chain([(own, weights.within(own))]);
            votes[place].extend(all.map(|(other, votes)| (place_of[other], votes)));
            votes[place].sort_unstable_by_key(|link| link.0);
        }
        Self { sides, votes }
    }

    fn votes_among(&self, place: usize, among: &Range<usize>) -> &[(usize, f32)] {
        let before = |end: usize| self.votes[place].partition_point(|link| link.0 < end);
        &self.votes[place][before(among.start)..before(among.end)]
    }

    /// The mean step in heat along the links of a seam, as a multiple of the least at a neck.
    fn step_against_neck(&self, [hot, cold]: &Sides) -> f32 {
        let both = hot.start..cold.end;
        let votes: Vec<_> = both.clone().map(|place| self.votes_among(place, &both)).collect();
        let mut heat = vec![1.0; hot.len()];
        heat.resize(both.len(), 0.0);
        for _ in 0..HEAT_STEPS {
            let around = |links: &&[(usize, f32)]| {
                weighted_mean(links.iter().map(|&(to, votes)| (heat[to - both.start], votes)))
            };
            heat = votes.iter().map(around).collect();
        }
        let heat = |place: usize| heat[place - both.start];
        let mean = |side: &Range<usize>| {
            let links = |place: usize| votes[place - both.start].iter();
            weighted_mean(side.clone().flat_map(|at| links(at).map(move |to| (heat(at), to.1))))
        };
        let steps = hot.clone().flat_map(|from| {
            let across = self.votes_among(from, cold).iter();
            across.map(move |&(to, votes)| (heat(from) - heat(to), votes))
        });
        let across: f32 = steps.clone().map(|step| step.1).sum();
        let least = NECK + CHANCE / (1.0 + across).sqrt();
        weighted_mean(steps) / (least * (mean(hot) - mean(cold))).max(f32::EPSILON)
    }
}

fn weighted_mean(values: impl Iterator<Item = (f32, f32)>) -> f32 {
    let (sum, total) = values
        .fold((0.0, 0.0), |(sum, total), (value, weight)| (sum + value * weight, total + weight));
    sum / f32::max(total, f32::MIN_POSITIVE)
}
