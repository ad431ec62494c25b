//! What distances mean in one catalogue, measured on its own exemplars.
//!
//! An exemplar's distance from the rest of its class shows how far known objects lie. Its distance
//! from the nearest other class shows how far an object would lie if its kind had never been seen.

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::class::{Class, Reach, scaled, survey};
use crate::square::Square;

/// At least this share of known objects passes for known.
const FAMILIAR_SHARE: f32 = 0.93;
/// This share of known objects is too typical to start a new class. A new kind that resembles a
/// known one would never get a class if only unknown objects could start one.
const TYPICAL_SHARE: f32 = 0.8;
/// The nearest strangers, towards which the limit moves when they leave room.
const NEAR_STRANGER_SHARE: f32 = 0.05;
/// Exemplars that are measured against the other classes, over all classes. They are in the order
/// of their hashes, so the first of each class are a fair sample.
const PROBES: usize = 512;
/// The exemplars over which a spread is averaged.
const SURROUNDINGS: usize = 10;
/// The most exemplars of a class among which those are sought.
const COMPARED: usize = 1024;

/// Bounds on the [`scaled`] distance of an object from its nearest class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Limits {
    /// Beyond this an object is unusual, and may be the first of a new kind.
    pub typical: f32,
    /// Beyond this it is unknown.
    pub known: f32,
}

/// Sets each exemplar's spread, and measures the limits.
pub(super) fn calibrate(classes: &mut [Class], resolution: f32) -> Limits {
    let own: Vec<_> = classes.par_iter().map(surroundings).collect();
    // Where every class has one object, all that is known is how far apart they are.
    let lone =
        || median(strangers(classes).iter().map(|reach| reach.distance())).map(|far| far / 4.0);
    let usual = median(own.iter().flatten().map(|around| around.distance)).or_else(lone);
    let usual = usual.unwrap_or(1.0).max(f32::MIN_POSITIVE);
    for (class, own) in classes.iter_mut().zip(&own) {
        let spreads = own.iter().map(|around| around.spread).chain(std::iter::repeat(usual));
        for (exemplar, spread) in class.exemplars.iter_mut().zip(spreads) {
            exemplar.spread = if spread.is_normal() { spread } else { usual };
        }
    }

    let known = own.iter().flat_map(|own| {
        own.iter().map(|around| scaled(around.distance, own[around.nearest].spread))
    });
    let strangers =
        quantile(strangers(classes).into_iter().map(Reach::scaled), NEAR_STRANGER_SHARE);
    let limit = match (quantile(known.clone(), FAMILIAR_SHARE), strangers) {
        (Some(known), Some(strangers)) => known.max((known * strangers).sqrt()),
        (None, Some(strangers)) => strangers / 2.0,
        (known, None) => known.unwrap_or(0.0),
    };
    let limit = limit.max(scaled(resolution, usual));
    Limits { typical: quantile(known, TYPICAL_SHARE).unwrap_or(limit), known: limit }
}

/// How an exemplar lies among the others of its class.
struct Around {
    nearest: usize,
    /// As [`Reach::distance`].
    distance: f32,
    /// The mean of that distance over itself and those nearest to it.
    spread: f32,
}

fn surroundings(class: &Class) -> Vec<Around> {
    let rows: Vec<_> = class.exemplars.iter().take(COMPARED).map(|at| &at.descriptor[..]).collect();
    let distances = Square::distances(&rows);
    let nearest_to = |at: usize| {
        let nearer = |a: &usize, b: &usize| distances.at(at, *a).total_cmp(&distances.at(at, *b));
        let mut others: Vec<_> = (0..rows.len()).collect();
        others.select_nth_unstable_by(SURROUNDINGS.min(rows.len()) - 1, nearer);
        others.truncate(SURROUNDINGS);
        others.sort_by(nearer);
        let reach =
            others.iter().fold(Reach::NONE, |reach, &to| reach.with(distances.at(at, to), 1.0));
        (others, reach.distance())
    };
    let nearest: Vec<_> = (0..rows.len()).map(nearest_to).collect();
    let around = |(others, distance): &(Vec<usize>, f32)| Around {
        nearest: others[1.min(others.len() - 1)],
        distance: *distance,
        spread: others.iter().map(|&other| nearest[other].1).sum::<f32>() / others.len() as f32,
    };
    nearest.iter().map(around).collect()
}

/// For some exemplars, the reach to the nearest other class.
fn strangers(classes: &[Class]) -> Vec<Reach> {
    let each = (PROBES / classes.len()).max(4);
    let chosen = classes.par_iter().enumerate().flat_map(|(class, Class { exemplars, .. })| {
        exemplars.par_iter().take(each).map(move |exemplar| (class, &exemplar.descriptor))
    });
    let probe = |(class, descriptor): (usize, &Vec<f32>)| {
        let others = survey(classes, descriptor).into_iter().filter(|&(other, _)| other != class);
        others.map(|(_, reach)| reach).min_by(|a, b| a.distance().total_cmp(&b.distance()))
    };
    chosen.filter_map(probe).collect()
}

/// Of the finite values.
fn quantile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    objdisc_geometry::quantile(values.filter(|value| value.is_finite()), share)
}

/// Of the finite values.
pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    quantile(values, 0.5)
}
