//! From a few labelled objects to the names of all.

use nalgebra::DMatrix;
use objdisc_hierarchy::Merge;

use super::answers::Answers;
use super::kernel::{NOISE, covariance, tree_of};
use crate::ranking::Ranking;
use crate::sample::Sample;
use crate::square::{Square, argmax};
use crate::{ClassId, Descriptors, Error, Tree};

/// Labels name kinds above the classes if at most this share of the touched classes has a name that
/// no other has. That is Good and Turing's estimate of the chance that one more class is a new kind.
const NEW_KIND_CHANCE: f32 = 0.15;
/// The fewest names from which that is believed.
const FEWEST_KINDS: usize = 3;

/// The name of each object, as its place in `answers.names`.
///
/// Objects in a class that no label touches get none, unless the labels show that they name whole
/// branches of the tree, and the class lies in such a branch.
pub(crate) fn propagate(
    objects: &Descriptors,
    classes: &[Option<ClassId>],
    answers: &Answers,
    tree: Option<&Tree>,
) -> Result<Vec<Option<usize>>, Error> {
    let teachers = answers.teachers(objects);
    if teachers.is_empty() {
        return Ok(answers.of_object.clone());
    }
    let sample = Sample::new(objects, &teachers, 1);
    let ranking = Ranking::new(&sample.distances);
    let tree = tree_of(&sample, &ranking, tree)?;
    let taught: Vec<_> = teachers.iter().filter_map(|&at| answers.of_object[at]).collect();
    let likeliest = regress(
        &covariance(&ranking, &tree, &sample.select(classes)),
        &taught,
        answers.names.len(),
        objects.cluttered,
    );

    let names_in = names_in_classes(classes, &answers.of_object);
    let mut touched: Vec<_> = names_in.iter().map(|names| !names.is_empty()).collect();
    if names_are_coarser(&names_in, answers.names.len()) {
        let mut votes = vec![0_isize; touched.len()];
        for (class, inside) in
            sample.select(classes).into_iter().zip(in_named_branch(&tree, &taught))
        {
            class.into_iter().for_each(|class| votes[class.0] += if inside { 1 } else { -1 });
        }
        touched.iter_mut().zip(votes).for_each(|(touched, votes)| *touched |= votes > 0);
    }
    let guesses = classes.iter().zip(sample.expand(&likeliest));
    let guesses =
        guesses.map(|(class, name)| class.is_some_and(|at| touched[at.0]).then_some(name));
    Ok(answers.of_object.iter().zip(guesses).map(|(given, guess)| given.or(guess)).collect())
}

/// Each object's likeliest name, by Gaussian process regression from the first objects' `taught`.
///
/// Among clutter, an object far from all labels takes the commonest name. Otherwise a rare name has
/// the same chance, as the questions say little of how common it is.
fn regress(covariance: &Square, taught: &[usize], names: usize, cluttered: bool) -> Vec<usize> {
    let count = taught.len();
    let mut shares = vec![0.0; names];
    taught.iter().for_each(|&name| shares[name] += 1.0 / count as f64);
    let targets =
        DMatrix::from_fn(count, names, |at, name| f64::from(taught[at] == name) - shares[name]);
    let noisy = |a, b| f64::from(covariance.at(a, b) + if a == b { NOISE / 2.0 } else { 0.0 });
    let solved = DMatrix::from_fn(count, count, noisy).cholesky().map(|root| root.solve(&targets));
    let toward = DMatrix::from_fn(covariance.size, count, |a, b| f64::from(covariance.at(b, a)));
    let scores = toward * solved.unwrap_or(targets);
    let open = |(score, share): (&f64, &f64)| {
        if *share > 0.0 { (score + share * f64::from(cluttered)) as f32 } else { f32::MIN }
    };
    let likeliest = scores.row_iter().map(|row| argmax(row.iter().zip(&shares).map(open)));
    taught.iter().copied().chain(likeliest.skip(count)).collect()
}

/// The different names that labels give within each class.
fn names_in_classes(classes: &[Option<ClassId>], given: &[Option<usize>]) -> Vec<Vec<usize>> {
    let mut names = vec![Vec::new(); classes.iter().flatten().max().map_or(0, |last| last.0 + 1)];
    for (ClassId(class), name) in classes.iter().zip(given).filter_map(|(a, b)| a.zip(*b)) {
        if !names[class].contains(&name) {
            names[class].push(name);
        }
    }
    names
}

fn names_are_coarser(names_in: &[Vec<usize>], names: usize) -> bool {
    let mut classes_of = vec![0_usize; names];
    names_in.iter().flatten().for_each(|&name| classes_of[name] += 1);
    let lone = classes_of.iter().filter(|&&classes| classes == 1).count();
    let touched = names_in.iter().filter(|names| !names.is_empty()).count();
    names >= FEWEST_KINDS && lone as f32 <= NEW_KIND_CHANCE * touched as f32
}

/// For each object, whether it joins a labelled one before half of the joins between names do.
fn in_named_branch(tree: &Tree, taught: &[usize]) -> Vec<bool> {
    let Tree { dendrogram, leaves } = tree;
    let mut name_of = vec![None; dendrogram.items()];
    taught.iter().zip(leaves).for_each(|(&name, &leaf)| name_of[leaf] = Some(name));
    let mut between_names = Vec::new();
    for (at, &Merge { left, right, .. }) in dendrogram.merges().iter().enumerate() {
        let (left, right) = (name_of[left], name_of[right]);
        between_names.extend(left.zip(right).is_some_and(|(a, b)| a != b).then_some(at));
        name_of.push(left.or(right));
    }
    let level = between_names.get(between_names.len() / 2).copied().unwrap_or(0);
    let mut named: Vec<_> = name_of.iter().map(Option::is_some).collect();
    for (at, merge) in dendrogram.merges()[..level].iter().enumerate().rev() {
        let above = named[dendrogram.items() + at];
        [merge.left, merge.right].into_iter().for_each(|side| named[side] |= above);
    }
    leaves.iter().map(|&leaf| named[leaf]).collect()
}
