//! The objects that are most worth labelling.

use std::collections::HashMap;

use objdisc_geometry::quantile;
use rayon::prelude::*;

use super::kernel::{NOISE, covariance, tree_of};
use crate::ranking::Ranking;
use crate::sample::{Sample, shuffled};
use crate::square::{Square, argmax};
use crate::{ClassId, Descriptors, Error, Tree};

/// The most questions that are listed.
pub const MAX_QUESTIONS: usize = 200;

/// The objects from which the questions are chosen.
const POOL: usize = 1152;
const OF_EACH_CLASS: usize = 4;
/// The neighbour by whose distance an object's density is judged.
const DENSITY_NEIGHBOR: usize = 5;

/// Up to [`MAX_QUESTIONS`] of the objects, given those that are `answered`. Each is the one whose
/// label would most reduce the doubt about all the others, after those before it.
pub(crate) fn questions(
    objects: &Descriptors,
    classes: &[Option<ClassId>],
    answered: &[usize],
    tree: Option<&Tree>,
) -> Result<Vec<usize>, Error> {
    tree.map_or(Ok(()), |tree| tree.check(objects.len()))?;
    let pool = pool(objects, classes, answered);
    let pooled =
        Descriptors { rows: pool.iter().map(|&at| objects.rows[at]).collect(), ..*objects };
    let classes: Vec<_> = pool.iter().map(|&at| classes[at]).collect();
    let leaves = |tree: &Tree| pool.iter().map(|&at| tree.leaves[at]).collect();
    let tree = tree.map(|tree| Tree { leaves: leaves(tree), dendrogram: tree.dendrogram.clone() });

    let sample = Sample::new(&pooled, &Vec::from_iter(0..answered.len()), 1);
    let ranking = Ranking::new(&sample.distances);
    let tree = tree_of(&sample, &ranking, tree.as_ref())?;
    let mut doubt = covariance(&ranking, &tree, &sample.select(&classes));
    if objects.cluttered {
        let weights = densities(&ranking);
        doubt.par_rows_mut().zip(&weights).for_each(|(row, own)| {
            row.iter_mut().zip(&weights).for_each(|(value, other)| *value *= own * other);
        });
    }

    let mut gains: Vec<_> = (0..doubt.size).map(|at| gain(doubt.row(at), at)).collect();
    let mut questions = Vec::new();
    for turn in 0..doubt.size.min(answered.len() + MAX_QUESTIONS) {
        let asked = if turn < answered.len() { turn } else { argmax(gains.iter().copied()) };
        gains[asked] = f32::NEG_INFINITY;
        condition(&mut doubt, asked, &mut gains);
        questions.extend((turn >= answered.len()).then_some(pool[sample.members[asked]]));
    }
    Ok(questions)
}

/// The answered objects, and a random draw of the others that has some of every class.
fn pool(objects: &Descriptors, classes: &[Option<ClassId>], answered: &[usize]) -> Vec<usize> {
    let mut drawn = HashMap::<_, usize>::new();
    let is_needed = |&(turn, object): &(usize, usize)| {
        let of_class = drawn.entry(classes[object]).or_default();
        *of_class += 1;
        turn < POOL.max(answered.len()) || *of_class <= OF_EACH_CLASS
    };
    shuffled(objects, answered)
        .into_iter()
        .enumerate()
        .filter(is_needed)
        .map(|(_, at)| at)
        .collect()
}

/// How much each object matters, about 1. Real kinds recur closely, and clutter does not.
fn densities(ranking: &Ranking) -> Vec<f32> {
    let reaches: Vec<_> =
        (0..ranking.objects()).map(|at| ranking.reach(at, DENSITY_NEIGHBOR)).collect();
    let usual = quantile(reaches.iter().copied(), 0.5).unwrap_or(0.0);
    let density = |&reach: &f32| if reach > 0.0 { usual / reach } else { 1.0 };
    reaches.iter().map(|reach| density(reach).clamp(0.7, 1.4).powi(2)).collect()
}

/// Takes from the covariance what the label of `asked` tells, and updates the open `gains`.
fn condition(doubt: &mut Square, asked: usize, gains: &mut [f32]) {
    let told = doubt.row(asked).to_vec();
    let variance = told[asked].max(0.0) + NOISE;
    let rows = doubt.par_rows_mut().zip(gains).enumerate().with_min_len(256);
    rows.filter(|(_, (_, open))| open.is_finite()).for_each(|(at, (row, open))| {
        let share = told[at] / variance;
        row.iter_mut().zip(&told).for_each(|(value, told)| *value -= share * told);
        *open = gain(row, at);
    });
}

/// The variance that one object's label takes from all objects together.
fn gain(row: &[f32], own: usize) -> f32 {
    const ZEROS: [f32; 512] = [0.0; 512];
    let squares = |part: &[f32]| objdisc_hierarchy::squared_l2(part, &ZEROS[..part.len()]);
    row.chunks(ZEROS.len()).map(squares).sum::<f32>() / (row[own].max(0.0) + NOISE)
}
