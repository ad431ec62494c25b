//! The objects that stand for all, so that work on every pair of them stays bounded.

use rayon::prelude::*;

use crate::descriptors::{Descriptors, hash};
use crate::square::{BLOCK, Square, argmax, distance};

/// The most objects that are drawn at random.
const DRAWN: usize = 1280;
/// The objects farthest from those, among which rare kinds are sought.
const STRAYS: usize = 1024;
/// The most objects of rare kinds that are added.
const ADDED: usize = 256;
/// A stray is of a rare kind if this many other strays are clearly nearer to it than as many drawn
/// objects are.
const COMPANIONS: usize = 4;
const CLEARLY: f32 = 0.8;
/// The objects that are enough to stand for one rare kind.
const OF_A_RARE_KIND: usize = 8;
/// A kind whose objects are all alike would pass for one outlier, so this many near copies are kept
/// of an object that is unlike all others, and of any object in a set of few.
const OF_A_UNIFORM_KIND: usize = 8;
const FEW: usize = 100;
/// Such an object has no other between its near copies and this share of the mean distance.
const ISOLATED: f32 = 0.6;
/// The most distant near copies, in resolutions.
const OUTERMOST_COPY: f32 = 1.5;

/// A sample of objects. It does not depend on their order.
pub(crate) struct Sample {
    /// The objects in it, the required ones first.
    pub members: Vec<usize>,
    /// For each object, the place in `members` of itself, or else of the nearest.
    pub member_of: Vec<usize>,
    /// Between the members.
    pub distances: Square,
}

impl Sample {
    /// Takes the `required` objects, which are distinct, a random draw and the objects of rare
    /// kinds. Near copies are left out, unless fewer than `fewest` members would remain.
    pub fn new(objects: &Descriptors, required: &[usize], fewest: usize) -> Self {
        let mut order = shuffled(objects, required);
        let rest = order.split_off(order.len().min(DRAWN.max(required.len() + DRAWN / 2)));
        let nearest = nearest_of(&rows(objects, &rest), &rows(objects, &order));
        let rare = of_rare_kinds(objects, &rest, &nearest);
        let nearest_rare = nearest_of(&rows(objects, &rest), &rows(objects, &rare));
        let drawn = order.len();
        order.extend(rare);

        let distances = Square::distances(&rows(objects, &order));
        let mut kept = without_copies(&distances, objects.resolution, required.len());
        if kept.len() < fewest {
            kept = (0..order.len()).collect();
        }
        let stand_in = |at: usize| {
            let nearest = || argmax(kept.iter().map(|&other| -distances.at(at, other)));
            kept.binary_search(&at).unwrap_or_else(|_| nearest())
        };
        let stand_ins: Vec<_> = (0..order.len()).map(stand_in).collect();

        let mut member_of = vec![0; objects.len()];
        for ((&object, common), rare) in rest.iter().zip(nearest).zip(nearest_rare) {
            let is_rare = rare.distances[0] < common.distances[0];
            member_of[object] = stand_ins[if is_rare { drawn + rare.first } else { common.first }];
        }
        order.iter().zip(stand_ins).for_each(|(&object, member)| member_of[object] = member);
        let members = kept.iter().map(|&at| order[at]).collect();
        Self { members, member_of, distances: distances.select(&kept) }
    }

    /// Gives each object the value of the member that stands for it.
    pub fn expand<T: Copy>(&self, of_members: &[T]) -> Vec<T> {
        self.member_of.iter().map(|&member| of_members[member]).collect()
    }

    /// The members' share of a value for each object.
    pub fn select<T: Copy>(&self, of_objects: &[T]) -> Vec<T> {
        self.members.iter().map(|&object| of_objects[object]).collect()
    }
}

/// All objects: `first`, then the others in order of their hashes.
pub(crate) fn shuffled(objects: &Descriptors, first: &[usize]) -> Vec<usize> {
    let mut hashes: Vec<_> = objects.rows.par_iter().map(|row| Some(hash(row))).collect();
    first.iter().for_each(|&object| hashes[object] = None);
    let mut others: Vec<_> = (0..objects.len()).filter(|&at| hashes[at].is_some()).collect();
    others.sort_by_key(|&object| hashes[object]);
    [first, &others].concat()
}

fn rows<'a>(objects: &Descriptors<'a>, chosen: &[usize]) -> Vec<&'a [f32]> {
    chosen.iter().map(|&object| objects.rows[object]).collect()
}

#[derive(Clone, Copy)]
struct Nearest {
    first: usize,
    /// Ascending.
    distances: [f32; COMPANIONS],
}

impl Nearest {
    const NONE: Self = Self { first: 0, distances: [f32::INFINITY; COMPANIONS] };

    fn add(&mut self, target: usize, mut distance: f32) {
        if distance < self.distances[0] {
            self.first = target;
        }
        for kept in &mut self.distances {
            (*kept, distance) = (kept.min(distance), kept.max(distance));
        }
    }

    fn last(&self) -> f32 {
        self.distances[COMPANIONS - 1]
    }
}

fn nearest_of(rows: &[&[f32]], targets: &[&[f32]]) -> Vec<Nearest> {
    let mut nearest = vec![Nearest::NONE; rows.len()];
    nearest.par_chunks_mut(BLOCK).zip(rows.par_chunks(BLOCK)).for_each(|(nearest, rows)| {
        for (at, target) in targets.iter().enumerate() {
            nearest
                .iter_mut()
                .zip(rows)
                .for_each(|(near, row)| near.add(at, distance(row, target)));
        }
    });
    nearest
}

/// Those of the `rest` that lie far from the drawn objects, but near each other.
fn of_rare_kinds(objects: &Descriptors, rest: &[usize], nearest: &[Nearest]) -> Vec<usize> {
    let mut strays: Vec<_> =
        rest.iter().zip(nearest).map(|(&at, near)| (at, near.last())).collect();
    strays.sort_by(|a, b| b.1.total_cmp(&a.1));
    strays.truncate(STRAYS);
    let (strays, from_drawn): (Vec<_>, Vec<_>) = strays.into_iter().unzip();
    let distances = Square::distances(&rows(objects, &strays));
    let mut added: Vec<usize> = Vec::new();
    for (stray, from_drawn) in from_drawn.into_iter().enumerate() {
        let is_near = |other: &usize| distances.at(stray, *other) < CLEARLY * from_drawn;
        let is_rare = (0..strays.len()).filter(is_near).count() > COMPANIONS;
        if is_rare && added.iter().copied().filter(is_near).count() < OF_A_RARE_KIND {
            added.push(stray);
        }
    }
    added.into_iter().take(ADDED).map(|stray| strays[stray]).collect()
}

/// The places of the first `required` objects, and of those that are no near copies of earlier ones.
fn without_copies(distances: &Square, resolution: f32, required: usize) -> Vec<usize> {
    let thinned = |allowed: &dyn Fn(usize) -> usize| {
        let mut kept: Vec<usize> = Vec::new();
        for at in 0..distances.size {
            let copies =
                kept.iter().filter(|&&other| distances.at(at, other) <= resolution).count();
            if at < required || copies == 0 || copies < allowed(at) {
                kept.push(at);
            }
        }
        kept
    };
    let others = (OUTERMOST_COPY * resolution).next_up()..ISOLATED * distances.mean();
    let is_isolated = |at: usize| !distances.row(at).iter().any(|far| others.contains(far));
    let kept = thinned(&|at| if is_isolated(at) { OF_A_UNIFORM_KIND } else { 1 });
    if kept.len() < FEW { thinned(&|_| OF_A_UNIFORM_KIND) } else { kept }
}
