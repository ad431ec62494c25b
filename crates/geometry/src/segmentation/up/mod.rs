//! Finds which way is up, by weighing several kinds of evidence for a few candidate directions.

mod directions;
mod evidence;

use rayon::prelude::*;

use self::evidence::Witness;
use super::survey::Survey;
use crate::vector::{cross, dot, scaled, unit};
use crate::{Axis, Point};

/// The cosine of the most that the ground may tilt from a given axis.
const ROUGHLY: f32 = 0.5;

/// What it counts for, beside the evidence, that a direction lies along a given axis.
const GIVEN: f32 = 10.0;

/// The unit vector that points up, within 60° of the `given` axis. `None` if nothing is flat.
pub(super) fn find(survey: &Survey, given: Option<Axis>, seed: u64) -> Option<Point> {
    let normals: Vec<_> = survey.normals.iter().filter_map(evidence::flat).collect();
    let refined = |direction| directions::refine(direction, &normals);
    let modes: Vec<_> = directions::modes(&normals, seed).into_iter().map(refined).collect();
    let first = *modes.first()?;
    let witness = Witness::new(survey, &modes, given);
    // Two walls give up between them, and one wall leaves the sensor's own to choose along it.
    let between = modes.get(1).map(|&second| cross(first, second));
    let along = cross(first, cross(witness.usual, first));
    let others = between.into_iter().chain([along, witness.usual]).filter_map(unit).map(refined);

    let mut axes: Vec<Point> = Vec::new();
    for axis in modes.iter().copied().chain(others) {
        if axes.iter().all(|&known| dot(known, axis).abs() < 0.9999) {
            axes.push(axis);
        }
    }
    let scored = axes
        .into_par_iter()
        .flat_map_iter(|axis| [axis, scaled(axis, -1.0)].into_iter().zip(witness.scores(axis)));
    let allowed =
        scored.filter_map(|(up, score)| match given.map(|given| dot(up, given.direction())) {
            Some(agreement) => (agreement >= ROUGHLY).then_some((up, score + GIVEN * agreement)),
            None => Some((up, score)),
        });
    let (up, _) = allowed.max_by(|a, b| a.1.total_cmp(&b.1))?;
    // Left to settle, it ends in the same place from any guess.
    let up = (0..4).fold(up, |up, _| refined(up));
    Some(if survey.sensor_is_sure { up } else { directions::snap(up, &normals) })
}
