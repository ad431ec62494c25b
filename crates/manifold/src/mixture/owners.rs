//! Gives each point to one patch.

use rayon::prelude::*;

use super::algebra::{Vector, evenly_spread};
use super::continuity::kink;
use super::patches::Mixture;
use super::sample::{NEIGHBORS, Sample};

const SMOOTHING_ROUNDS: usize = 3;

fn cross<const D: usize>(mixture: &Mixture<D>, a: usize, b: usize, point: &Vector<D>) -> bool {
    kink(&mixture.shapes[a], point, &mixture.shapes[b], point) >= 0.5
}

/// The owners, with points moved to the patch of their neighbours where that is nearly as likely. A
/// Gaussian's tail reaches across a narrow gap, and the neighbours know better. Where patches
/// cross, the neighbours know nothing.
pub(super) fn smoothed<const D: usize>(sample: &Sample<D>, mixture: &Mixture<D>) -> Vec<usize> {
    let mut owner = mixture.owner.clone();
    let mut sizes = vec![0; mixture.shapes.len()];
    owner.iter().for_each(|&patch| sizes[patch] += 1);
    for _ in 0..SMOOTHING_ROUNDS {
        for (index, point) in sample.points.iter().enumerate() {
            let own = owner[index];
            let around: [usize; NEIGHBORS] =
                std::array::from_fn(|rank| owner[sample.links[index][rank].index as usize]);
            // The prior of a patch is the square of its votes.
            let score = |patch: usize| {
                let votes = around.iter().filter(|&&other| other == patch).count();
                mixture.shapes[patch].log_density(point, sample.blur(index))
                    + 2.0 * (votes as f32 + 0.05).ln()
            };
            for patch in around.into_iter().filter(|_| sizes[own] > 1) {
                if patch != owner[index]
                    && score(patch) > score(owner[index])
                    && !cross(mixture, own, patch, point)
                {
                    owner[index] = patch;
                }
            }
            sizes[own] -= 1;
            sizes[owner[index]] += 1;
        }
    }
    owner
}

/// The patch that each point counts for when gaps and valleys are measured.
///
/// Where patches cross, their points are dealt out in proportion to the shares. Giving each to its
/// owner would cut a false gap into the weaker patch.
pub(super) fn dealt<const D: usize>(
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    owner: &[usize],
) -> Vec<usize> {
    let mut patch_of = owner.to_vec();
    let mut luck: Vec<f32> = (0..owner.len()).map(evenly_spread).collect();
    // Every patch keeps the first point that it owns.
    let mut has_point = vec![false; mixture.shapes.len()];
    let kept: Vec<bool> =
        owner.iter().map(|&patch| !std::mem::replace(&mut has_point[patch], true)).collect();
    for (patch, members) in mixture.members.iter().enumerate() {
        for (index, share) in members.iter().map(|&(index, share)| (index as usize, share)) {
            let drawn =
                owner[index] != patch && (0.0..share).contains(&luck[index]) && !kept[index];
            if drawn && cross(mixture, owner[index], patch, &sample.points[index]) {
                patch_of[index] = patch;
            }
            luck[index] -= share;
        }
    }
    patch_of
}

/// The patch of points outside the sample: that of the nearest sampled one, or a likelier patch
/// that crosses it there.
pub(super) fn extended<const D: usize>(
    points: &[Vector<D>],
    sample: &Sample<D>,
    mixture: &Mixture<D>,
    owner: &[usize],
) -> Vec<usize> {
    let mut rivals = vec![Vec::new(); sample.points.len()];
    rivals.par_iter_mut().enumerate().with_min_len(256).for_each(|(index, rivals)| {
        for other in
            sample.edges(index).map(|edge| owner[edge.1]).filter(|&other| other != owner[index])
        {
            if !rivals.contains(&other)
                && cross(mixture, owner[index], other, &sample.points[index])
            {
                rivals.push(other);
            }
        }
    });
    let patch_of = |point: &Vector<D>| {
        let nearest = sample.tree.closest(point).index as usize;
        let density = |patch: usize| mixture.shapes[patch].log_density(point, sample.blur(nearest));
        rivals[nearest].iter().fold(owner[nearest], |best, &rival| {
            if density(rival) > density(best) { rival } else { best }
        })
    };
    points.par_iter().with_min_len(1024).map(patch_of).collect()
}
