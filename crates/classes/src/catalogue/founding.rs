//! Finds groups of unusual objects that agree well enough to become classes.

use objdisc_hierarchy::l1;
use rayon::prelude::*;

use super::calibration::{Limits, median};
use super::class::{Reach, scaled};

/// The fewest different unusual objects that make a class.
pub const FOUNDERS: usize = 6;
/// A class's members lie at most this share as far from each other as from any other class.
const DISTINCTNESS: f32 = 0.75;

/// An object that a new class may take.
pub(super) struct Applicant<'a> {
    pub descriptor: &'a [f32],
    /// From the nearest class.
    pub distance: f32,
    /// Unknown, or far out for a member of the nearest class.
    pub unusual: bool,
}

/// The members of each new class, at most `room` of them.
pub(super) fn new_classes(
    mut applicants: Vec<Applicant>,
    limits: Limits,
    room: usize,
) -> Vec<Vec<usize>> {
    let mut classes = Vec::new();
    let mut tried = vec![false; applicants.len()];
    for core in cores(&applicants) {
        if classes.len() == room {
            break;
        }
        if tried[core[0]] || !core.iter().all(|&member| applicants[member].unusual) {
            continue;
        }
        let group = Group::grow(core, &applicants, limits);
        group.members.iter().for_each(|&member| tried[member] = true);
        if !group.is_distinct(&applicants) {
            continue;
        }
        let spread = group.spread();
        for (applicant, reach) in applicants.iter_mut().zip(&group.reaches) {
            let distance = if reach.remembered { 0.0 } else { reach.distance() };
            applicant.distance = applicant.distance.min(distance);
            applicant.unusual &= scaled(distance, spread) > limits.typical;
        }
        classes.push(group.members);
    }
    classes
}

/// Each unusual object with the unusual ones nearest to it, if they are nearer than any class.
/// The cores that stand out most come first.
fn cores(applicants: &[Applicant]) -> Vec<Vec<usize>> {
    let unusual: Vec<_> = (0..applicants.len()).filter(|&at| applicants[at].unusual).collect();
    if unusual.len() < FOUNDERS {
        return Vec::new();
    }
    let core = |&center: &usize| {
        let Applicant { descriptor, distance, .. } = applicants[center];
        let from_center = |&other: &usize| (l1(descriptor, applicants[other].descriptor), other);
        let mut near: Vec<_> = unusual.iter().map(from_center).collect();
        let (_, &mut (radius, _), _) =
            near.select_nth_unstable_by(FOUNDERS - 1, |a, b| a.0.total_cmp(&b.0));
        near[..FOUNDERS].sort_by(|a, b| a.0.total_cmp(&b.0));
        let members = near[..FOUNDERS].iter().map(|&(_, member)| member);
        (radius < distance).then(|| (radius / distance, members.collect::<Vec<_>>()))
    };
    let mut cores: Vec<_> = unusual.par_iter().filter_map(core).collect();
    cores.sort_by(|a, b| a.0.total_cmp(&b.0));
    cores.into_iter().map(|(_, members)| members).collect()
}

struct Group {
    members: Vec<usize>,
    /// From each applicant to the members.
    reaches: Vec<Reach>,
}

impl Group {
    /// Takes in every applicant that would be recognised as one of the group, until none is left.
    fn grow(core: Vec<usize>, applicants: &[Applicant], limits: Limits) -> Self {
        let mut group = Self { members: Vec::new(), reaches: vec![Reach::NONE; applicants.len()] };
        let mut joining = core;
        while !joining.is_empty() {
            group.reaches.par_iter_mut().zip(applicants).with_min_len(64).for_each(
                |(reach, applicant)| {
                    let distances = joining
                        .iter()
                        .map(|&new| l1(applicants[new].descriptor, applicant.descriptor));
                    *reach = distances.fold(*reach, |reach, distance| reach.with(distance, 1.0));
                },
            );
            group.members.append(&mut joining);
            let spread = group.spread();
            let belongs = |&at: &usize| {
                let (reach, elsewhere) = (group.reaches[at], applicants[at].distance);
                !reach.remembered
                    && reach.distance() < elsewhere
                    && scaled(reach.distance(), spread) <= limits.known
            };
            joining.extend((0..applicants.len()).filter(belongs));
        }
        group
    }

    fn spread(&self) -> f32 {
        let own = self.members.iter().map(|&member| self.reaches[member].distance());
        median(own).unwrap_or(f32::INFINITY)
    }

    /// A group that is mostly typical of other classes, or no tighter than it is far, is the fringe
    /// of a known class.
    fn is_distinct(&self, applicants: &[Applicant]) -> bool {
        let members = self.members.iter().map(|&member| &applicants[member]);
        let unusual = members.clone().filter(|member| member.unusual).count();
        let apart = median(members.map(|member| member.distance)).unwrap_or(f32::INFINITY);
        2 * unusual >= self.members.len() && self.spread() < DISTINCTNESS * apart
    }
}
