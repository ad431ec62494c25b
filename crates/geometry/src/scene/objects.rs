//! From voxels to objects: cut too finely, then put together what cannot stand alone.

use super::assembly::Assembly;
use super::background::Background;
use super::graph::Graph;
use super::links::Links;
use super::setting::Setting;
use super::surface::Surface;
use super::{seams, upright, vessels};
use crate::Point;
use crate::sets::DisjointSets;

/// A voxel of an object.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its place in the plan view, and its height above the ground.
    pub point: Point,
    pub voxel: u32,
}

/// The voxels of each object. Every voxel is in one.
pub(super) fn find(
    voxels: &[Point],
    background: &Background,
    setting: Setting,
    gap: f32,
) -> Vec<Vec<Member>> {
    let graph = Graph::new(voxels);
    let links = Links::new(&graph, gap);
    let standing: Vec<_> = voxels.iter().map(|&voxel| background.standing(voxel)).collect();
    let mut sets = if setting == Setting::Street {
        links.join_all()
    } else {
        let surface = Surface::new(&graph, &links, background.sensor(), gap);
        let parts = seams::convex_parts(voxels, &surface, &links.contacts);
        let mut assembly = Assembly::new(parts, &standing, &surface, background, setting, gap);
        assembly.join_linked(&links);
        if setting.is_indoors() {
            assembly.join_hidden();
        }
        let mut sets = assembly.finish();
        vessels::join_halves(&members(&mut sets, &standing), &mut sets, gap);
        sets
    };
    members(&mut sets, &standing).into_iter().flat_map(|piece| upright::part(piece, gap)).collect()
}

fn members(sets: &mut DisjointSets, standing: &[Point]) -> Vec<Vec<Member>> {
    let (numbers, count) = number_sets(sets, standing.len());
    let mut members = vec![Vec::new(); count];
    for ((voxel, &point), number) in (0..).zip(standing).zip(numbers) {
        members[number as usize].push(Member { point, voxel });
    }
    members
}

/// Numbers the sets from zero. Returns the number of each item's set, and how many there are.
pub(super) fn number_sets(sets: &mut DisjointSets, items: usize) -> (Vec<u32>, usize) {
    let (mut numbers, mut count) = (vec![0; items], 0);
    for item in 0..items {
        let least = sets.find(item);
        numbers[item] = if least == item { count } else { numbers[least] };
        count += u32::from(least == item);
    }
    (numbers, count as usize)
}
