//! Patches whose size follows the noise and the curvature.
//!
//! Small fragments are refined by expectation-maximisation, and become fewer whenever fewer
//! describe the points more briefly. A patch therefore grows until the manifold bends away from it
//! by more than the noise. Patches may overlap, so at a crossing each manifold keeps its own.

use std::ops::Range;

use rayon::prelude::*;

use super::sample::Sample;
use super::shape::{Member, Shape};
use super::{fitting, valley};

const POINTS_A_TASK: usize = 256;

/// The points of a first fragment, for each dimension of the space.
const FRAGMENT_POINTS: usize = 3;

/// A point does not belong to a patch whose density there is this many nats below the best.
const NEGLIGIBLE: f32 = 4.0;

/// Patches with a valley of this many nats between them stay apart. A Gaussian describes two
/// touching discs hardly worse than it does one, so the description's length alone would let
/// patches close over a narrow gap.
const BARRIER: f32 = 3.0;

/// The points on each side that are searched for such a valley, and the fewest that could show one.
pub(super) const BARRIER_DEPTH: usize = 100;
const BARRIER_POINTS: f32 = 12.0;

pub(super) struct Mixture<const D: usize> {
    pub shapes: Vec<Shape<D>>,
    /// The members of each patch, in the order of the points. They include the points that it owns.
    pub members: Vec<Vec<Member>>,
    /// The patch that has most of each point. Every patch owns some.
    pub owner: Vec<usize>,
    /// For each patch, the others that own a point linked to one of its own.
    pub adjacent: Vec<Vec<usize>>,
}

impl<const D: usize> Mixture<D> {
    /// A patch for each small fragment, of which there are at least about `fewest`.
    pub fn of_fragments(sample: &Sample<D>, fewest: usize) -> Self {
        let owner = sample.fragments(
            (FRAGMENT_POINTS * sample.width).min(sample.points.len() / (4 * fewest)).max(2),
        );
        let mut members = vec![Vec::new(); owner.iter().max().map_or(0, |last| last + 1)];
        owner.iter().zip(0..).for_each(|(&patch, point)| members[patch].push((point, 1.0)));
        Self::new(sample, members, owner)
    }

    /// Fits a shape to each list of members, leaving out the patches that own no point.
    pub fn new(sample: &Sample<D>, members: Vec<Vec<Member>>, mut owner: Vec<usize>) -> Self {
        let mut owns = vec![false; members.len()];
        owner.iter().for_each(|&patch| owns[patch] = true);
        let numbers: Vec<_> = owns
            .iter()
            .scan(0, |next, &kept| Some(std::mem::replace(next, *next + usize::from(kept))))
            .collect();
        owner.iter_mut().for_each(|patch| *patch = numbers[*patch]);
        let members: Vec<_> = members
            .into_iter()
            .zip(owns)
            .filter_map(|(members, kept)| kept.then_some(members))
            .collect();
        let describe = |(patch, members): (usize, &Vec<Member>)| {
            let mut adjacent = Vec::new();
            for &(point, _) in members.iter().filter(|member| owner[member.0 as usize] == patch) {
                for other in sample.edges(point as usize).map(|edge| owner[edge.1]) {
                    if other != patch && !adjacent.contains(&other) {
                        adjacent.push(other);
                    }
                }
            }
            (fitting::fit(sample, members), adjacent)
        };
        let (shapes, adjacent) = members.par_iter().enumerate().map(describe).unzip();
        Self { shapes, members, owner, adjacent }
    }

    /// The length of the description of the patches and the points, in nats.
    pub fn cost(&self, sample: &Sample<D>) -> f64 {
        let of_point = |(index, point)| {
            let density = |patch: usize| self.shapes[patch].log_density(point, sample.blur(index));
            let own = density(self.owner[index]);
            let around =
                self.around(self.owner[index]).map(|it| f64::from(density(it) - own).exp());
            f64::from(own) + around.sum::<f64>().ln()
        };
        let shapes: f64 = self.shapes.iter().map(|shape| f64::from(shape.own_cost)).sum();
        shapes - sample.points.iter().enumerate().map(of_point).sum::<f64>()
    }

    /// A patch, and then those next to it.
    #[inline]
    pub fn around(&self, patch: usize) -> impl Iterator<Item = usize> {
        std::iter::once(patch).chain(self.adjacent[patch].iter().copied())
    }

    /// The points that a patch owns.
    pub fn owned(&self, patch: usize) -> impl Iterator<Item = usize> {
        self.members[patch]
            .iter()
            .map(|member| member.0 as usize)
            .filter(move |&point| self.owner[point] == patch)
    }

    /// One step of expectation-maximisation. A point is shared only among its owner and the patches
    /// next to that.
    pub fn refined(self, sample: &Sample<D>) -> Self {
        let count = sample.points.len();
        let task = |task: usize| task * POINTS_A_TASK..count.min((task + 1) * POINTS_A_TASK);
        let tasks = (0..count.div_ceil(POINTS_A_TASK)).into_par_iter().map(task);
        let shared: Vec<_> = tasks.map(|points| self.share_out(sample, points)).collect();
        let mut members: Vec<_> =
            self.members.iter().map(|old| Vec::with_capacity(old.len() * 5 / 4)).collect();
        let mut owner = Vec::with_capacity(count);
        for (owners, shares) in shared {
            owner.extend(owners);
            shares.into_iter().for_each(|(patch, member)| members[patch].push(member));
        }
        Self::new(sample, members, owner)
    }

    /// The new owner of each of these points, and the shares that patches have in them.
    fn share_out(
        &self,
        sample: &Sample<D>,
        points: Range<usize>,
    ) -> (Vec<usize>, Vec<(usize, Member)>) {
        let (mut owners, mut weights) = (Vec::with_capacity(points.len()), Vec::new());
        let mut shares = Vec::with_capacity(3 * points.len());
        for index in points {
            let (point, blur) = (&sample.points[index], sample.blur(index));
            weights.clear();
            weights.extend(
                self.around(self.owner[index])
                    .map(|patch| (patch, self.shapes[patch].log_density(point, blur))),
            );
            let best = weights
                .iter()
                .fold(weights[0], |best, &next| if next.1 > best.1 { next } else { best });
            owners.push(best.0);
            weights.retain(|weight| weight.1 >= best.1 - NEGLIGIBLE);
            weights.iter_mut().for_each(|weight| {
                weight.1 = if weight.0 == best.0 { 1.0 } else { (weight.1 - best.1).exp() }
            });
            let total: f32 = weights.iter().map(|weight| weight.1).sum();
            shares.extend(
                weights.iter().map(|&(patch, weight)| (patch, (index as u32, weight / total))),
            );
        }
        (owners, shares)
    }

    /// Moves each patch's members into the patch that `choose` names for it.
    pub fn reduced(
        mut self,
        sample: &Sample<D>,
        fewest: usize,
        choose: fn(&Sample<D>, &Self, usize) -> Vec<usize>,
    ) -> Self {
        let target = choose(sample, &self, fewest);
        let moves: Vec<_> =
            target.iter().enumerate().filter(|&(patch, &into)| patch != into).collect();
        for &(patch, &into) in &moves {
            self.members[into] = united(&self.members[into], &self.members[patch]).0;
        }
        if moves.is_empty() {
            self
        } else {
            Self::new(sample, self.members, self.owner.iter().map(|&patch| target[patch]).collect())
        }
    }

    /// Whether a valley lies between two groups of patches.
    pub fn parted(&self, sample: &Sample<D>, first: &[usize], second: &[usize]) -> bool {
        let [a, b] = [first, second]
            .map(|group| group.iter().map(|&patch| self.shapes[patch].mass).sum::<f32>());
        // Thin patches that cross take points from each other, which looks like a valley.
        let thin = first.iter().chain(second).all(|&patch| self.shapes[patch].is_thin());
        if thin || a.min(b) < BARRIER_POINTS || a + b < 5.0 * BARRIER_POINTS {
            return false;
        }
        let side = |point: usize| {
            [first, second].iter().position(|group| group.contains(&self.owner[point]))
        };
        let edges =
            first.iter().flat_map(|&patch| self.owned(patch)).flat_map(|point| sample.edges(point));
        let border: Vec<_> = edges.filter(|edge| side(edge.1) == Some(1)).collect();
        !border.is_empty() && valley::evidence(sample, &border, BARRIER_DEPTH, side) > BARRIER
    }
}

/// The members of two patches together, and the entropy of their division between the two.
pub(super) fn united(a: &[Member], b: &[Member]) -> (Vec<Member>, f32) {
    let mut members = Vec::with_capacity(a.len() + b.len());
    let mut entropy = 0.0;
    let mut rest = b.iter().copied().peekable();
    for &(point, share) in a {
        members.extend(std::iter::from_fn(|| rest.next_if(|other| other.0 < point)));
        let other = rest.next_if(|other| other.0 == point).map_or(0.0, |other| other.1);
        if other > 0.0 {
            entropy -=
                share * (share / (share + other)).ln() + other * (other / (share + other)).ln();
        }
        members.push((point, share + other));
    }
    members.extend(rest);
    (members, entropy)
}
