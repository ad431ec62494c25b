//! Joins the parts of a thing that stands alone on its legs.
//!
//! A chair's base, seat and back may each pass for an object. With nothing else near, and nothing
//! solid for one to lie on, they hold each other up.

use super::border::Border;
use super::bounds::Bounds;
use super::merging::Partition;
use super::structure::Structure;
use crate::sets::DisjointSets;

/// Parts that are near each other.
#[derive(Clone, Copy)]
struct Cluster {
    bounds: Bounds,
    /// The width of its widest part, and of the widest that is solid down to the ground.
    widest: f32,
    widest_solid: f32,
    /// The parts that are tall and reach about its top. Two of them are two things, such as people.
    bodies: u32,
    is_grounded: bool,
    is_at_wall: bool,
}

pub(super) fn join(partition: &mut Partition, structure: &Structure) {
    let regions = &partition.regions;
    let is_near = |border: &Border| {
        let [a, b] = border.ends.map(|end| &regions[end as usize]);
        border.contact > 0.0 || a.bounds.shared_plan(&b.bounds, a.size()) > 0.0
    };
    let mut sets = DisjointSets::new(regions.len());
    for border in partition.borders.iter().filter(|border| is_near(border)) {
        sets.join(border.ends[0] as usize, border.ends[1] as usize);
    }
    let (cluster_of, count) = sets.numbers();
    let empty = Cluster {
        bounds: Bounds::EMPTY,
        widest: 0.0,
        widest_solid: 0.0,
        bodies: 0,
        is_grounded: false,
        is_at_wall: false,
    };
    let mut clusters = vec![empty; count];
    for (region, &cluster) in regions.iter().zip(&cluster_of) {
        let (cluster, width) = (&mut clusters[cluster as usize], region.bounds.width());
        let is_solid = region.solidity() > 0.6 && region.smoothness() > 0.6;
        cluster.bounds = cluster.bounds.around(&region.bounds);
        cluster.widest = cluster.widest.max(width);
        cluster.widest_solid = cluster.widest_solid.max(f32::from(is_solid) * width);
        cluster.is_grounded |= region.bounds.bottom() < 4.0 * region.size();
        cluster.is_at_wall |= structure.backs(region);
    }
    for (region, &cluster) in regions.iter().zip(&cluster_of) {
        let cluster = &mut clusters[cluster as usize];
        let (own, top) = (&region.bounds, cluster.bounds.top());
        cluster.bodies += u32::from(own.tallness() > 0.4 * top && own.top() > 0.8 * top);
    }
    let joins = |border: &Border| {
        let [a, b] = border.ends.map(|end| cluster_of[end as usize] as usize);
        a == b && clusters[a].is_one_thing()
    };
    partition.borders.retain(joins);
    partition.merge(&[], |_, _, _| 1.0);
}

impl Cluster {
    /// Whether it is upright, and hardly wider than one of its parts, as things in a row would be.
    fn is_one_thing(&self) -> bool {
        let width = self.bounds.width();
        let is_compact = width < 1.45 * self.widest && self.bounds.tallness() > 0.9 * width;
        is_compact
            && self.bodies < 2
            && self.is_grounded
            && !self.is_at_wall
            && self.widest_solid < 0.6 * width
    }
}
