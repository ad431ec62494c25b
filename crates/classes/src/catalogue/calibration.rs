//! What distances mean in one catalogue, measured on its own exemplars.
//!
//! An exemplar's distance from the rest of its class shows how far known objects lie. Its distance
//! from the nearest other class shows how far an object would lie if its kind had never been seen.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::class::{Class, Reach};
use super::recognition::survey;

/// At least this share of known objects passes for known.
const FAMILIAR_SHARE: f32 = 0.95;
/// This share of known objects is too typical to start a new class. A new kind that resembles a
/// known one would never get a class if only unknown objects could start one.
const TYPICAL_SHARE: f32 = 0.8;
/// The nearest strangers, towards which the limit moves when they leave room.
const NEAR_STRANGER_SHARE: f32 = 0.25;
/// Exemplars that are measured, over all classes. They are in the order of their hashes, so the
/// first of each class are a fair sample.
const PROBES: usize = 2048;

/// Distance in the unit of the limit. A loose class reaches further than a tight one, but only by
/// the root of its spread, or it would take in every stranger.
pub(super) fn scaled(distance: f32, spread: f32) -> f32 {
    distance / spread.sqrt()
}

/// Bounds on the [`scaled`] distance of an object from its nearest class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Limits {
    /// Beyond this an object is unusual, and may be the first of a new kind.
    pub typical: f32,
    /// Beyond this it is unknown.
    pub known: f32,
}

struct Probe {
    class: usize,
    own: f32,
    other: Option<(usize, Reach)>,
}

/// Sets each class's spread, and measures the limits.
pub(super) fn calibrate(classes: &mut [Class]) -> Limits {
    let probes = probes(classes);
    let to_others = probes.iter().filter_map(|probe| Some(probe.other?.1.distance()));
    // Where every class has one object, all that is known is how far apart they are.
    let lone = quantile(to_others, 0.5).map_or(1.0, |apart| apart / 4.0);
    let usual = quantile(probes.iter().map(|probe| probe.own), 0.5).unwrap_or(lone);
    classes.iter_mut().for_each(|class| class.spread = usual);
    for probes in probes.chunk_by(|a, b| a.class == b.class) {
        let spread = quantile(probes.iter().map(|probe| probe.own), 0.5);
        classes[probes[0].class].spread = spread.unwrap_or(usual);
    }

    let known = probes.iter().map(|probe| scaled(probe.own, classes[probe.class].spread));
    let strangers = probes.iter().filter_map(|probe| probe.other);
    let strangers = strangers.map(|(class, reach)| scaled(reach.distance(), classes[class].spread));
    let limit =
        match (quantile(known.clone(), FAMILIAR_SHARE), quantile(strangers, NEAR_STRANGER_SHARE)) {
            (Some(known), Some(strangers)) => known.max((known * strangers).sqrt()),
            (None, Some(strangers)) => strangers / 2.0,
            (known, None) => known.unwrap_or(0.0),
        };
    Limits { typical: quantile(known, TYPICAL_SHARE).unwrap_or(limit), known: limit }
}

fn probes(classes: &[Class]) -> Vec<Probe> {
    let each = (PROBES / classes.len()).max(8);
    let chosen = classes.par_iter().enumerate().flat_map(|(class, Class { exemplars, .. })| {
        exemplars.par_iter().take(each).map(move |exemplar| (class, exemplar))
    });
    let probe = |(class, exemplar): (usize, &Vec<f32>)| {
        let others = survey(classes, exemplar).into_iter().filter(|&(other, _)| other != class);
        let other = others.min_by(|a, b| a.1.distance().total_cmp(&b.1.distance()));
        Probe { class, own: classes[class].reach(exemplar).distance(), other }
    };
    chosen.map(probe).collect()
}

/// Of the finite values.
pub(super) fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<_> = values.filter(|value| value.is_finite()).collect();
    let rank = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
