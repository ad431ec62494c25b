//! The best classes of a given number among the branches of a tree.
//!
//! Linkage joins a large class late, so a cut at one height may halve it while two small classes
//! stay together. Branches are therefore also chosen by how well they hold their neighbours.

use std::ops::Range;

use objdisc_hierarchy::Dendrogram;

use crate::ranking::Ranking;
use crate::square::{Square, argmax};
use crate::tree::spans;

/// Branches are chosen down to the cut into this many times the classes.
const DEPTH: usize = 3;
/// The reward for each nat that a class tells of an object, which keeps the classes of like size.
const BALANCE: f32 = 0.1;
const REFINEMENTS: usize = 5;
/// A class's votes for an object are divided by this power of its size.
const SIZE_POWER: f32 = 0.6;

/// Some nodes that hold all the leaves under another, and the sum of their scores.
type Choice = (f32, Vec<usize>);

/// The class of each object, from 0 to below `classes`.
pub(super) fn prune(ranking: &Ranking, dendrogram: &Dendrogram, classes: usize) -> Vec<usize> {
    let (order, spans) = spans(dendrogram);
    let mut place_of = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &leaf)| place_of[leaf] = place);
    let score = |node: usize| cohesion(ranking, &order, &place_of, &spans[node]);
    let lowest = spans.len() - (DEPTH * classes).min(order.len() - 1);
    let mut choices = choices(dendrogram, spans.len() - 1, lowest, classes, &score);
    let (_, nodes) = choices.swap_remove(classes - 1);
    let mut labels = vec![0; order.len()];
    for (label, node) in nodes.into_iter().enumerate() {
        order[spans[node].clone()].iter().for_each(|&leaf| labels[leaf] = label);
    }
    labels
}

/// The best way to part `node` in one, in two, and so on up to `most`, undoing no merge below node
/// `lowest`.
fn choices(
    dendrogram: &Dendrogram,
    node: usize,
    lowest: usize,
    most: usize,
    score: &impl Fn(usize) -> f32,
) -> Vec<Choice> {
    let mut best = vec![(score(node), vec![node])];
    if node < lowest {
        return best;
    }
    let merge = dendrogram.merges()[node - dendrogram.items()];
    let [left, right] =
        [merge.left, merge.right].map(|side| choices(dendrogram, side, lowest, most, score));
    best.resize((left.len() + right.len()).min(most), (f32::NEG_INFINITY, Vec::new()));
    for (parts, left) in (1..).zip(&left) {
        for (both, right) in best.iter_mut().skip(parts).zip(&right) {
            if left.0 + right.0 > both.0 {
                *both = (left.0 + right.0, [&left.1[..], &right.1[..]].concat());
            }
        }
    }
    best
}

/// Over the members of a branch, the share of each one's neighbours that are members too, beyond
/// chance. The neighbours are half as many as the members, and a few.
fn cohesion(ranking: &Ranking, order: &[usize], place_of: &[usize], span: &Range<usize>) -> f32 {
    let neighbors = (span.len() - 1) / 2 + 3;
    let near = order[span.clone()].iter().flat_map(|&at| ranking.neighbors(at).take(neighbors));
    let inside = near.filter(|&other| span.contains(&place_of[other])).count();
    let share = span.len() as f32 / order.len() as f32;
    inside as f32 / neighbors as f32 - span.len() as f32 * (share + BALANCE * share.ln())
}

/// Moves objects to the class that is most similar to them, as long as no class is emptied. Linkage
/// cannot take back an early join.
pub(super) fn refine(similarities: &Square, labels: &mut [usize], classes: usize) {
    let mut sizes = vec![0_usize; classes];
    labels.iter().for_each(|&label| sizes[label] += 1);
    for _ in 0..REFINEMENTS {
        let mut moved = false;
        for object in 0..labels.len() {
            if sizes[labels[object]] == 1 {
                continue;
            }
            let mut votes = vec![0.0; classes];
            labels.iter().zip(similarities.row(object)).for_each(|(&of, vote)| votes[of] += vote);
            sizes[labels[object]] -= 1;
            let weighted = votes.iter().zip(&sizes);
            let best = argmax(weighted.map(|(vote, &size)| vote / (size as f32).powf(SIZE_POWER)));
            sizes[best] += 1;
            moved |= std::mem::replace(&mut labels[object], best) != best;
        }
        if !moved {
            break;
        }
    }
}
