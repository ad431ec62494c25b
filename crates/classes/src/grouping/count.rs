//! The number of classes, read from the data.
//!
//! The silhouette is about as high for a few broad kinds as for the finer ones within them, so it
//! is weighted by how much the cut tells.

use objdisc_hierarchy::Dendrogram;
use rayon::prelude::*;

use super::params::{Candidate, MAX_GROUPS};
use super::silhouette::{CLEAR, Silhouettes};
use crate::square::argmax;
use crate::tree::spans;

/// The score of one class. Noise that is cut anywhere scores less.
const NO_STRUCTURE: f32 = 0.12;
/// Where the classes run into each other, a number counts by this power of its score. The power
/// grows without bound as they become clear.
const SHARPNESS: f32 = 9.0;
/// Clutter fills the gaps between kinds. Below the first of these silhouettes the evidence is
/// given up for many small classes, and from the second it is believed.
const THROUGH_CLUTTER: [f32; 2] = [0.17, 0.23];
/// That many are this times the fourth root of the number of objects.
const FINE: f32 = 5.2;
/// But they have this many objects on average.
const LEAST_MEAN_SIZE: f32 = 5.0;
/// As many different objects as this are never left in one class.
const TOO_MANY_FOR_ONE: usize = 100;

/// The number of classes, and the score of each: the silhouette of that cut times the root of its
/// entropy, averaged over the trees.
pub(super) fn choose(
    silhouettes: &Silhouettes,
    trees: &[Dendrogram],
    cluttered: bool,
) -> (usize, Vec<Candidate>) {
    let curves: Vec<_> = trees.par_iter().map(|tree| cuts(silhouettes, tree)).collect();
    let mean = |cut: usize| {
        [0, 1].map(|at| curves.iter().map(|cuts| cuts[cut][at]).sum::<f32>() / trees.len() as f32)
    };
    let means: Vec<_> = (0..curves[0].len()).map(mean).collect();
    let scores = means.iter().map(|[silhouette, entropy]| silhouette * entropy.sqrt());
    let scores = [NO_STRUCTURE].into_iter().chain(scores);
    let candidates: Vec<_> =
        (1..).zip(scores).map(|(classes, score)| Candidate { classes, score }).collect();

    let best = argmax(candidates.iter().map(|each| each.score));
    let objects = trees[0].items();
    let fine = (FINE * (objects as f32).powf(0.25)).min(objects as f32 / LEAST_MEAN_SIZE).max(1.0);
    let classes = if best == 0 {
        if cluttered || objects >= TOO_MANY_FOR_ONE { fine } else { 1.0 }
    } else {
        let silhouette = means[best - 1][0];
        let found = middle_of_plateau(&candidates[1..], candidates[best].score, silhouette);
        let [lost, clear] = THROUGH_CLUTTER;
        let doubt = f32::from(cluttered) * ((clear - silhouette) / (clear - lost)).clamp(0.0, 1.0);
        found * (fine / found).max(1.0).powf(doubt)
    };
    (classes.round() as usize, candidates)
}

/// The geometric mean of the numbers that score nearly as well as the `best`, whose cut has this
/// `silhouette`. On a plateau the very best is a matter of chance.
fn middle_of_plateau(candidates: &[Candidate], best: f32, silhouette: f32) -> f32 {
    let power = SHARPNESS / (1.0 - silhouette / CLEAR).max(0.01);
    let (mut sum, mut total) = (0.0, 0.0);
    for &Candidate { classes, score } in candidates {
        let weight = (score.max(0.0) / best).powf(power) / classes as f32;
        sum += weight * (classes as f32).ln();
        total += weight;
    }
    (sum / total).exp()
}

/// The silhouette and the entropy of the cuts into two parts, three, and so on.
fn cuts(silhouettes: &Silhouettes, tree: &Dendrogram) -> Vec<[f32; 2]> {
    let (order, spans) = spans(tree);
    let most = MAX_GROUPS.min(order.len() / 2).max(1);
    let (mut nodes, mut parts) = (Vec::new(), Vec::new());
    let undo = |(node, merge): (usize, &objdisc_hierarchy::Merge)| {
        if let Some(at) = nodes.iter().position(|&part| part == node) {
            nodes.swap_remove(at);
            parts.swap_remove(at);
        }
        for side in [merge.left, merge.right] {
            nodes.push(side);
            parts.push(silhouettes.part(order[spans[side].clone()].to_vec()));
        }
        let shares = parts.iter().map(|part| part.members.len() as f32 / order.len() as f32);
        [silhouettes.of_parts(&parts), shares.map(|share| -share * share.ln()).sum()]
    };
    (order.len()..spans.len()).zip(tree.merges()).rev().take(most - 1).map(undo).collect()
}
