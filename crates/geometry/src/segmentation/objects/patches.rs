//! Groups voxels into small patches, over which the noise of their normals evens out.

use super::border::{Border, combine};
use super::region::Region;
use crate::radix::sort_by_bits;
use crate::segmentation::graph::DEGREE;
use crate::segmentation::voxels::{Voxel, Voxels};
use crate::sets::DisjointSets;
use crate::vector::{distance_squared, dot, sub};

/// In spacings: voxels touch up to the first distance, do so less up to the second, and are linked
/// up to the third.
const TOUCH: f32 = 1.35;
const APART: f32 = 2.6;
const LONGEST: f32 = 4.0;

/// What a vertical distance counts for. A lidar's rings lie farther apart than its beams, and what
/// is over a thing is likelier to belong to it than what is beside it.
const VERTICAL: f32 = 0.7;

/// The distance to the last neighbour in spacings, and the widest spacing in voxels.
const REACH: f32 = 1.85;
const SPARSEST: f32 = 2.4;

/// Patches grow until they have the first number of voxels, but never past the second.
const LEAST_PATCH: u32 = 6;
const LARGEST_PATCH: u32 = 32;

/// A pair of neighbouring voxels.
#[derive(Clone, Copy, Default)]
struct Link {
    ends: [u32; 2],
    /// Its length, in the spacing of the scan there.
    gap: f32,
}

/// The patch of each voxel, the patches, and their borders.
pub(super) fn grow(voxels: &Voxels, oriented: bool) -> (Vec<u32>, Vec<Region>, Vec<Border>) {
    let links = links(voxels);
    let (patch_of, count) = join_alike(voxels, &links).numbers();
    let mut order: Vec<_> =
        patch_of.iter().zip(0..).map(|(&patch, voxel)| u64::from(patch) << 32 | voxel).collect();
    sort_by_bits(&mut order, 32..32 + usize::BITS - count.leading_zeros());
    let patches = order.chunk_by(|a, b| a >> 32 == b >> 32).map(|members| {
        let members = members.iter().map(|&entry| entry as u32 as usize);
        Region::of(members.map(|at| (voxels.graph.points[at], &voxels.list[at])), oriented)
    });
    let borders = links.iter().map(|&Link { ends, gap }| {
        let contact = ((APART - gap) / (APART - TOUCH)).clamp(0.0, 1.0);
        let [a, b] = ends.map(|voxel| voxels.list[voxel as usize].filled);
        Border::new(ends.map(|voxel| patch_of[voxel as usize]), contact * a.max(b), gap)
    });
    let (patches, borders) = rayon::join(|| patches.collect(), || combine(borders, count));
    (patch_of, patches, borders)
}

/// Each pair of neighbours once, unless they are too far apart to be of one object.
fn links(voxels: &Voxels) -> Vec<Link> {
    let Voxels { graph, list, .. } = voxels;
    let spacing = |(reach, voxel): (&f32, &Voxel)| {
        (reach.sqrt() / REACH).clamp(voxel.size, SPARSEST * voxel.size)
    };
    let spacings: Vec<_> = graph.reach_squared.iter().zip(list).map(spacing).collect();
    let mut links = vec![Link::default(); graph.len() * DEGREE];
    let mut count = 0;
    for a in 0..graph.len() {
        // Each pair is written and kept by a count, as a branch here is unpredictable.
        for b in graph.around(a) {
            let [x, y, z] = sub(graph.points[a], graph.points[b]);
            let flat = x * x + y * y;
            let is_new = (a < b) | (flat + z * z > graph.reach_squared[b]);
            let gap = (flat + (VERTICAL * z).powi(2)).sqrt() / spacings[a].min(spacings[b]);
            links[count] = Link { ends: [a as u32, b as u32], gap };
            count += usize::from(is_new & (gap < LONGEST));
        }
    }
    links.truncate(count);
    links
}

/// Joins voxels where they agree best, so that patches end at creases, gaps and changes of colour.
fn join_alike(voxels: &Voxels, links: &[Link]) -> DisjointSets {
    // The difference in one byte, above the link's index.
    let difference = |(link, at): (&Link, u64)| {
        let [a, b] = link.ends.map(|voxel| &voxels.list[voxel as usize]);
        let bend = (1.0 - dot(a.normal, b.normal).abs()).max(0.0).sqrt();
        let difference = bend + 0.1 * link.gap + 1.5 * distance_squared(a.color, b.color).sqrt();
        u64::from((difference * 128.0) as u8) << 40 | at
    };
    let touching = links.iter().zip(0..).filter(|(link, _)| link.gap < TOUCH);
    let mut order: Vec<_> = touching.map(difference).collect();
    sort_by_bits(&mut order, 40..48);
    let (mut sets, mut sizes) =
        (DisjointSets::new(voxels.list.len()), vec![1_u32; voxels.list.len()]);
    for entry in order {
        let [a, b] =
            links[(entry % (1 << 40)) as usize].ends.map(|voxel| sets.find(voxel as usize));
        let (least, both) = (sizes[a].min(sizes[b]), sizes[a] + sizes[b]);
        if a != b && least < LEAST_PATCH && both <= LARGEST_PATCH {
            sets.join(a, b);
            sizes[a.min(b)] = both;
        }
    }
    sets
}
