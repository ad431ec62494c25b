//! One Gaussian for each cluster. Where blobs overlap, the valleys between them are too shallow to
//! be seen from near by, and this finds them from their whole shape.

use rayon::prelude::*;

use super::algebra::{Vector, minus, plus_scaled};
use super::fitting;
use super::moments::Moments;
use super::sample::Sample;
use super::shape::{Member, Shape};
use crate::Neighbor;
use crate::graph::kd_tree::KdTree;
use crate::joining::{Sets, renumbered};

const MAX_ROUNDS: usize = 60;

/// The fit ends when a round gains fewer nats than this for each point.
const TOLERANCE: f64 = 2e-4;

/// A point is shared among its owner and this many Gaussians with the nearest means.
const RIVALS: usize = 7;

/// A smaller share of a point is dropped.
const NEGLIGIBLE: f32 = 0.005;

/// Two Gaussians make one mode if the density between their means stays above this share of the
/// lower one's. Those that tile an even area do.
const ONE_MODE: f32 = 0.7;

/// The neighbours from which the local density of a point is taken.
const RELIEF_NEIGHBORS: usize = 6;

/// Fewer points make no mode.
const MIN_MASS: f32 = 12.0;

pub(super) struct Gaussians<const D: usize> {
    pub shapes: Vec<Shape<D>>,
    /// The Gaussian that has most of each point. Every one owns some.
    pub owner: Vec<usize>,
    /// The length of the description of the Gaussians and the points, in nats.
    pub cost: f64,
}

impl<const D: usize> Gaussians<D> {
    /// Expectation-maximisation from a label for each point. Gaussians that lose all their points
    /// are dropped.
    pub fn fit(sample: &Sample<D>, labels: &[usize]) -> Self {
        let mut fitted = Self { shapes: Vec::new(), owner: renumbered(labels), cost: f64::MAX };
        let mut members = vec![Vec::new(); fitted.owner.iter().max().map_or(0, |last| last + 1)];
        fitted.owner.iter().zip(0..).for_each(|(&at, point)| members[at].push((point, 1.0)));
        for _ in 0..MAX_ROUNDS {
            let shape =
                |members: &Vec<Member>| fitting::flat(sample, &Moments::of(sample, members));
            fitted.shapes = members.par_iter().map(shape).collect();
            let before = fitted.cost;
            members = fitted.share_out(sample);
            if before - fitted.cost < TOLERANCE * sample.points.len() as f64 {
                break;
            }
        }
        fitted
    }

    /// The expectation step: sets the owners and the cost, and returns each Gaussian's members.
    fn share_out(&mut self, sample: &Sample<D>) -> Vec<Vec<Member>> {
        let rivals = self.rivals();
        let share = |(index, &owner): (usize, &usize)| {
            let (point, blur) = (&sample.points[index], sample.blur(index));
            let mut shares = [(owner, f32::NEG_INFINITY); RIVALS + 1];
            for (share, &rival) in shares.iter_mut().zip(&rivals[owner]) {
                *share = (rival, self.shapes[rival].log_density(point, blur));
            }
            let best = shares.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or(shares[0]);
            let weight = |log: f32| if log > best.1 - 8.0 { (log - best.1).exp() } else { 0.0 };
            let shares =
                shares.map(|(at, log)| (at, if log == best.1 { 1.0 } else { weight(log) }));
            let total: f32 = shares.iter().map(|share| share.1).sum();
            (best.0, best.1 + total.ln(), shares.map(|(at, weight)| (at, weight / total)))
        };
        let shared: Vec<_> =
            self.owner.par_iter().enumerate().with_min_len(512).map(share).collect();
        let (mut members, mut owns) = (vec![Vec::new(); rivals.len()], vec![false; rivals.len()]);
        self.cost = self.shapes.iter().map(|shape| f64::from(shape.own_cost)).sum();
        for ((owner, log_density, shares), point) in shared.iter().zip(0..) {
            owns[*owner] = true;
            self.cost -= f64::from(*log_density);
            let counted = shares.iter().filter(|share| share.1 > NEGLIGIBLE);
            counted.for_each(|&(at, share)| members[at].push((point, share)));
        }
        let kept: Vec<usize> = (0..owns.len()).filter(|&at| owns[at]).collect();
        self.owner = shared.iter().map(|it| kept.partition_point(|&at| at < it.0)).collect();
        self.shapes = kept.iter().map(|&at| self.shapes[at]).collect();
        kept.iter().map(|&at| std::mem::take(&mut members[at])).collect()
    }

    /// For each Gaussian, itself and those with the nearest means.
    fn rivals(&self) -> Vec<Vec<usize>> {
        let means: Vec<Vector<D>> = self.shapes.iter().map(|shape| shape.mean).collect();
        let tree = KdTree::new(&means);
        let near = |mean: &Vector<D>| {
            let mut found = vec![Neighbor::NONE; means.len().min(RIVALS + 1)];
            tree.nearest(mean, &mut found);
            found.iter().map(|near| near.index as usize).collect()
        };
        means.iter().map(near).collect()
    }

    /// The nats that it takes to tell each point's Gaussian. They are many where two Gaussians
    /// share one blob, as a core and a halo do.
    pub fn overlap(&self, sample: &Sample<D>) -> f64 {
        let of_point = |(index, &owner): (usize, &usize)| {
            f64::from(self.shapes[owner].log_density(&sample.points[index], sample.blur(index)))
        };
        let shapes: f64 = self.shapes.iter().map(|shape| f64::from(shape.own_cost)).sum();
        shapes - self.owner.iter().enumerate().map(of_point).sum::<f64>() - self.cost
    }

    /// The likeliest Gaussian of each of all the points.
    pub fn extended(&self, points: &[Vector<D>], sample: &Sample<D>) -> Vec<usize> {
        let rivals = self.rivals();
        let likeliest = |point: &Vector<D>| {
            let owner = self.owner[sample.tree.closest(point).index as usize];
            let rivals =
                rivals[owner].iter().map(|&at| (at, self.shapes[at].log_density(point, 0.0)));
            rivals.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(owner, |best| best.0)
        };
        points.par_iter().with_min_len(1024).map(likeliest).collect()
    }

    /// How much of the fall from each Gaussian's centre the points bear out: the slope of their
    /// local density against the fitted one, in logarithms. It is near 1 for blobs, and low for
    /// Gaussians that tile an even area.
    pub fn relief(&self, sample: &Sample<D>) -> f32 {
        let rivals = self.rivals();
        let mut cores = vec![Vec::new(); self.shapes.len()];
        for (index, (point, &owner)) in sample.points.iter().zip(&self.owner).enumerate() {
            let log = |at: usize| self.shapes[at].log_density(point, 0.0);
            // Any shape thins out at its very edge.
            if self.shapes[owner].log_peak - log(owner) < 1.0 + sample.width as f32 / 2.0 {
                let all: f32 = rivals[owner].iter().map(|&at| (log(at) - log(owner)).exp()).sum();
                let reach =
                    sample.links[index][RELIEF_NEIGHBORS - 1].distance.max(f32::MIN_POSITIVE);
                cores[owner].push([log(owner) + all.ln(), -(sample.width as f32) * reach.ln()]);
            }
        }
        let moments = [0, 1].map(|with| {
            let of_core = |core: &Vec<[f32; 2]>| {
                let [a, b] = [0, with]
                    .map(|at| core.iter().map(|it| it[at]).sum::<f32>() / core.len() as f32);
                core.iter().map(|pair| (pair[0] - a) * (pair[with] - b)).sum::<f32>()
            };
            cores.iter().map(of_core).sum::<f32>()
        });
        moments[1] / moments[0]
    }

    /// The mode of the density that each Gaussian belongs to, numbered from 0.
    pub fn modes(&self) -> Vec<usize> {
        const STEPS: u8 = 12;
        let mut sets = Sets::new(self.shapes.len());
        for (a, rivals) in self.rivals().iter().enumerate() {
            let density = |place: &Vector<D>| -> f32 {
                let relative = |&at: &usize| {
                    (self.shapes[at].log_density(place, 0.0) - self.shapes[a].log_peak).exp()
                };
                rivals.iter().map(relative).sum()
            };
            let start = self.shapes[a].mean;
            // Each climbs to one higher neighbour only, so that a low one joins no two modes.
            let pass = |&b: &usize| {
                let way = minus(&self.shapes[b].mean, &start);
                let at =
                    |step| density(&plus_scaled(&start, f32::from(step) / f32::from(STEPS), &way));
                let lowest = (1..STEPS).map(at).fold(f32::MAX, f32::min);
                let climbs = at(STEPS) > at(0) && lowest > ONE_MODE * at(0);
                let is_stray = self.shapes[a].mass < MIN_MASS.min(self.shapes[b].mass);
                (climbs || is_stray).then_some((b, lowest))
            };
            if let Some((b, _)) = rivals.iter().filter_map(pass).max_by(|a, b| a.1.total_cmp(&b.1))
            {
                sets.join(a, b);
            }
        }
        renumbered(&(0..self.shapes.len()).map(|at| sets.root(at)).collect::<Vec<_>>())
    }
}
