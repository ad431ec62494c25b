//! The parts of a descriptor that come from one source, such as size or colour, and their weights.

use std::ops::Range;

use objdisc_hierarchy::l1;

use crate::Descriptors;
use crate::ranking::Ranking;
use crate::sample::shuffled;
use crate::square::Square;

/// The most objects on which a cue is judged.
const JUDGED: usize = 512;
const NEIGHBORS: usize = 10;
/// The objects from which a missing cue is borrowed.
const LENDERS: usize = 3;

/// A labelled object that is a mean distance further off is e to this power less likely to be
/// taken for a neighbour.
const CONTRAST: f32 = 8.0;
/// How firmly the weights are held to those that they had, in labelled objects.
const PRIOR: f32 = 3.0;
const STEPS: usize = 30;

/// How far apart objects are in one cue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contrast {
    /// The mean over all pairs.
    pub all: f32,
    /// The mean over pairs of neighbours.
    pub near: f32,
}

impl Contrast {
    /// Near 0 if neighbours agree in the cue, and near 1 if it is a matter of chance.
    pub fn ratio(self) -> f32 {
        if self.all > 0.0 { self.near / self.all } else { 1.0 }
    }
}

impl Descriptors<'_> {
    /// The contrast in each of some `cues`, which are ranges of columns, among objects that are
    /// neighbours by the columns `by`. Near copies are not counted as neighbours.
    ///
    /// # Panics
    /// If a range goes beyond the width.
    pub fn contrasts(&self, by: Range<usize>, cues: &[Range<usize>]) -> Vec<Contrast> {
        let mut judged = shuffled(self, &[]);
        judged.truncate(JUDGED);
        let distances = self.distances(&judged, &by);
        let ranking = Ranking::new(&distances);
        let pairs: Vec<_> = (0..judged.len())
            .flat_map(|at| {
                let others = ranking.neighbors(at);
                let row = distances.row(at);
                let others = others.filter(move |&other| row[other] > self.resolution);
                (3..).zip(others.take(NEIGHBORS)).map(move |(rank, other)| (at, other, rank))
            })
            .map(|(at, other, rank)| (at, other, (rank as f32).powi(-2)))
            .collect();
        let total: f32 = pairs.iter().map(|pair| pair.2).sum();
        let contrast = |cue: &Range<usize>| {
            let distances = self.distances(&judged, cue);
            let all = distances.mean() * judged.len() as f32 / (judged.len().max(2) - 1) as f32;
            let near: f32 = pairs.iter().map(|&(a, b, weight)| weight * distances.at(a, b)).sum();
            Contrast { all, near: if total > 0.0 { near / total } else { all } }
        };
        cues.iter().map(contrast).collect()
    }

    /// A factor for each of `cues` under which objects with the same label lie nearer each other,
    /// by neighbourhood components analysis. `labels` has one for each object. With few of them the
    /// factors stay near 1.
    ///
    /// # Panics
    /// If a range goes beyond the width, or there are fewer labels than objects.
    pub fn cue_factors<L: PartialEq>(&self, cues: &[Range<usize>], labels: &[L]) -> Vec<f32> {
        let mut judged = shuffled(self, &[]);
        judged.truncate(JUDGED);
        let distances: Vec<_> = cues.iter().map(|cue| self.distances(&judged, cue)).collect();
        let labels: Vec<_> = judged.iter().map(|&object| &labels[object]).collect();
        let mut logs = vec![0.0_f32; cues.len()];
        for _ in 0..STEPS {
            let (slopes, terms) = slopes(&distances, &logs, &labels);
            for (log, slope) in logs.iter_mut().zip(slopes).filter(|(_, slope)| slope.is_finite()) {
                *log += (slope - PRIOR * *log) / (terms as f32 + 2.0 * PRIOR);
            }
        }
        logs.into_iter().map(f32::exp).collect()
    }

    fn distances(&self, objects: &[usize], cue: &Range<usize>) -> Square {
        Square::distances(
            &objects.iter().map(|&at| &self.rows[at][cue.clone()]).collect::<Vec<_>>(),
        )
    }
}

/// How each cue's log-weight raises the likelihood that objects pick a neighbour with their own
/// label, and the number of objects that have such a neighbour.
fn slopes<L: PartialEq>(cues: &[Square], logs: &[f32], labels: &[L]) -> (Vec<f32>, usize) {
    let means: Vec<_> = cues.iter().zip(logs).map(|(cue, log)| cue.mean() * log.exp()).collect();
    let mean: f32 = means.iter().sum();
    let weights: Vec<_> = logs.iter().map(|log| CONTRAST * log.exp() / mean).collect();
    let (mut slopes, mut terms) = (vec![0.0; cues.len()], 0);
    for (at, label) in labels.iter().enumerate() {
        let far = |other| cues.iter().zip(&weights).map(|(c, w)| w * c.at(at, other)).sum::<f32>();
        let odds = |other| if other == at { 0.0 } else { (-far(other)).exp() };
        let odds: Vec<_> = (0..labels.len()).map(odds).collect();
        let is_own = |other: usize| f32::from(labels[other] == *label);
        let own: f32 = odds.iter().enumerate().map(|(other, odds)| odds * is_own(other)).sum();
        if !own.is_normal() {
            continue;
        }
        terms += 1;
        let all: f32 = odds.iter().sum();
        for (other, odds) in odds.iter().enumerate() {
            let pull = odds / all - odds * is_own(other) / own;
            for ((slope, cue), weight) in slopes.iter_mut().zip(cues).zip(&weights) {
                *slope += pull * weight * cue.at(at, other);
            }
        }
    }
    // Only the ratios of the weights are learnt.
    let common = slopes.iter().sum::<f32>() / mean;
    (slopes.iter().zip(means).map(|(slope, own)| slope - common * own).collect(), terms)
}

/// Replaces each NaN in a descriptor with the mean of that column in the three `lenders` that are
/// nearest by the columns before the first NaN, or with zero if there are none.
pub fn fill_missing<'a>(descriptor: &mut [f32], lenders: impl Iterator<Item = &'a [f32]>) {
    let Some(known) = descriptor.iter().position(|value| value.is_nan()) else { return };
    let whole = lenders.filter(|lender| lender.len() == descriptor.len());
    let mut nearest: Vec<_> =
        whole.map(|lender| (l1(&lender[..known], &descriptor[..known]), lender)).collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    nearest.truncate(LENDERS);
    for (column, value) in descriptor.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
        *value = nearest.iter().map(|(_, lender)| lender[column] / nearest.len() as f32).sum();
    }
}
