use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::exemplars::Exemplars;

/// The share of a catalogue's own exemplars that would pass for known if each were left out.
const FAMILIAR_SHARE: f32 = 0.97;

/// What distances mean in one catalogue, measured by leaving each exemplar out in turn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Calibration {
    /// For each class, how far its members usually lie from it.
    pub spreads: Vec<f32>,
    /// The distance, in spreads, beyond which an object is unknown.
    pub limit: f32,
}

impl Calibration {
    pub fn of(classes: &[Exemplars]) -> Self {
        let own = |class: &Exemplars| -> Vec<f32> {
            let distances = class.0.par_iter().map(|exemplar| class.reach(exemplar).distance);
            distances.filter(|distance| distance.is_finite()).collect()
        };
        let distances: Vec<_> = classes.iter().map(own).collect();
        let usual = quantile(distances.concat(), 0.5).unwrap_or(1.0);
        let spread = |own: &Vec<f32>| quantile(own.clone(), 0.5).unwrap_or(usual);
        let spreads: Vec<_> = distances.iter().map(spread).collect();
        let scaled = distances.iter().zip(&spreads);
        let scaled = scaled.flat_map(|(own, spread)| own.iter().map(move |at| at / spread));
        let limit = quantile(scaled.collect(), FAMILIAR_SHARE).unwrap_or(1.0);
        Self { spreads, limit }
    }

    /// Above 1 for an object too far from `class` to belong to it.
    pub fn strangeness(&self, class: usize, distance: f32) -> f32 {
        distance / (self.spreads[class] * self.limit)
    }
}

fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let rank = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
