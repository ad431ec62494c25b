//! The pairs of voxels along which pieces may join.

use super::graph::{DEGREE, Graph};
use super::objects::number_sets;
use crate::sets::DisjointSets;
use crate::vector::{distance_squared, dot, sub};

/// Voxels this close, in gaps, lie on one unbroken surface. A voxel's edge is half a gap.
const CONTACT: f32 = 0.65;

/// The longest bridge, in gaps.
const LONGEST: f32 = 3.0;

/// What a vertical distance counts for. A lidar's rings lie farther apart than its beams, and what
/// is over a thing is likelier to belong to it than what is beside it.
const VERTICAL: f32 = 0.6;

pub(super) struct Links {
    /// The pairs of voxels that touch.
    pub contacts: Vec<[u32; 2]>,
    /// For each voxel, the number of the set that contacts alone would put it in.
    pub island_of: Vec<u32>,
    pub islands: usize,
    touching: DisjointSets,
    /// From one island to another, with their squared lengths, where the scan is so sparse at both
    /// ends that it would leave such a hole in a surface. This is how the gap widens with range.
    bridges: Vec<(f32, [u32; 2])>,
}

impl Links {
    pub fn new(graph: &Graph, gap: f32) -> Self {
        let (contacts, others) = pairs(graph, (CONTACT * gap).powi(2));
        let mut sets = DisjointSets::new(graph.len());
        contacts.iter().for_each(|&[a, b]| sets.join(a as usize, b as usize));
        let (island_of, islands) = number_sets(&mut sets, graph.len());
        let longest = (LONGEST * gap).powi(2);
        let bridge = |ends: [u32; 2]| {
            let [a, b] = ends.map(|end| end as usize);
            let mut step = sub(graph.points[a], graph.points[b]);
            step[2] *= VERTICAL;
            let (length, reach) =
                (dot(step, step), graph.reach_squared[a].min(graph.reach_squared[b]));
            (length <= reach.min(longest)).then_some((length, ends))
        };
        let between_islands =
            others.into_iter().filter(|&[a, b]| island_of[a as usize] != island_of[b as usize]);
        let bridges = between_islands.filter_map(bridge).collect();
        Self { contacts, island_of, islands, touching: sets, bridges }
    }

    /// The bridges, shortest first.
    pub fn bridges(&self) -> impl Iterator<Item = [u32; 2]> {
        let mut bridges = self.bridges.clone();
        bridges.sort_unstable_by_key(|(length, _)| length.to_bits());
        bridges.into_iter().map(|(_, ends)| ends)
    }

    /// The sets of voxels that contacts and bridges connect.
    pub fn join_all(mut self) -> DisjointSets {
        self.bridges.iter().for_each(|&(_, [a, b])| self.touching.join(a as usize, b as usize));
        self.touching
    }
}

/// Each pair of neighbours once: those within the squared distance `contact`, and the others.
fn pairs(graph: &Graph, contact: f32) -> (Vec<[u32; 2]>, Vec<[u32; 2]>) {
    let [mut contacts, mut others] = [(); 2].map(|()| vec![[0; 2]; 3 * graph.len() + DEGREE]);
    let mut counts = [0; 2];
    for a in 0..graph.len() {
        for (list, count) in [&mut contacts, &mut others].into_iter().zip(counts) {
            if list.len() < count + DEGREE {
                list.resize(2 * list.len(), [0; 2]);
            }
        }
        // Each pair is written to both lists and kept by a count, as a branch here is
        // unpredictable.
        for b in graph.around(a) {
            let distance = distance_squared(graph.points[a], graph.points[b]);
            let new = (a < b) | (distance >= graph.reach_squared[b]);
            contacts[counts[0]] = [a as u32, b as u32];
            others[counts[1]] = [a as u32, b as u32];
            counts[0] += usize::from(new & (distance <= contact));
            counts[1] += usize::from(new & (distance > contact));
        }
    }
    contacts.truncate(counts[0]);
    others.truncate(counts[1]);
    (contacts, others)
}
