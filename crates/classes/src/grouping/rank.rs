//! The default method: average linkage on reciprocal ranks, steadied by a vote of several trees.

use objdisc_hierarchy::{Dendrogram, Linkage, cluster_by};
use rayon::prelude::*;

use super::params::{Candidate, GroupParams};
use super::silhouette::Silhouettes;
use super::{count, pruning};
use crate::Error;
use crate::ranking::Ranking;
use crate::square::Square;
use crate::tree::link;

const TREES: u64 = 8;
/// What is left of the similarity of two objects that no tree puts in one class.
const NEVER_TOGETHER: f32 = 0.02;
/// Branches of different heights are taken if their silhouette is this many times the level cut's.
const CLEARLY_BETTER: f32 = 1.1;

/// The class of each object, and the evidence for their number if it was not given.
pub(super) fn group(
    ranking: &Ranking,
    similarities: &Square,
    params: &GroupParams,
    cluttered: bool,
) -> Result<(Vec<usize>, Vec<Candidate>), Error> {
    let tree =
        |tree: u64| shaken_tree(similarities, params.seed.wrapping_mul(TREES).wrapping_add(tree));
    let trees = (0..TREES).into_par_iter().map(tree).collect::<Result<Vec<_>, _>>()?;
    let silhouettes = Silhouettes::new(ranking);
    let (classes, candidates) = params.classes.map_or_else(
        || count::choose(&silhouettes, &trees, cluttered),
        |given| (given, Vec::new()),
    );

    let cuts = trees.iter().map(|tree| tree.cut(classes)).collect::<Result<Vec<_>, _>>()?;
    let consensus = link(&weighted_by_votes(similarities, &cuts), None)?;
    let [level, free] = [consensus.cut(classes)?, pruning::prune(ranking, &consensus, classes)]
        .map(|mut labels| {
            pruning::refine(similarities, &mut labels, classes);
            (silhouettes.of_labels(&labels, classes), labels)
        });
    Ok((if free.0 > CLEARLY_BETTER * level.0.max(0.0) { free.1 } else { level.1 }, candidates))
}

/// The tree of the similarities, each times a random factor. One close call early in a linkage can
/// change all its top joins.
fn shaken_tree(similarities: &Square, seed: u64) -> Result<Dendrogram, Error> {
    let stream = mixed(seed);
    let factor = |a: usize, b: usize| (mixed(stream ^ (a << 16 | b) as u64) >> 48) as u16;
    let distance = |a, b| 1.0 - similarities.at(a, b) * f32::from(factor(a, b)) / 65536.0;
    Ok(cluster_by(similarities.size, Linkage::Average, distance)?)
}

/// The finaliser of SplitMix64, which gives each pair its own draw on whatever thread.
fn mixed(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}

fn weighted_by_votes(similarities: &Square, cuts: &[Vec<usize>]) -> Square {
    let vote = (1.0 - NEVER_TOGETHER) / cuts.len() as f32;
    Square::from_rows(similarities.size, |object, row| {
        for cut in cuts {
            let together = cut.iter().map(|&class| f32::from(class == cut[object]));
            row.iter_mut().zip(together).for_each(|(share, together)| *share += vote * together);
        }
        let pairs = row.iter_mut().zip(similarities.row(object));
        pairs.for_each(|(share, similarity)| *share = (*share + NEVER_TOGETHER) * similarity);
    })
}
