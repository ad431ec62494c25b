//! A tree of bounding spheres, one vector wide, that finds the blocks which a cylinder may touch.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};
use fearless_simd_macros::simd;
use objdisc_geometry::Point;

use super::Center;
use super::voters::Block;
use super::votes::LANES;

/// Centres that descend together, so that none waits for the result of its own last step.
pub(super) const GROUP: usize = 16;

pub(super) struct SphereTree {
    /// Those of the one root, or with no levels all the blocks.
    roots: Vec<u32>,
    /// From the root down. Lane `l` of node `n` bounds node or block `n * LANES + l` below.
    levels: Vec<Vec<Node>>,
}

struct Node {
    middles: Block,
    /// The cylinder's reach plus each sphere's radius.
    margins: [f32; LANES],
    used_lanes: u64,
}

/// The nodes of one level that each centre of a group is near.
#[derive(Default)]
struct Visits {
    nodes: Vec<u32>,
    /// Which centre is near each of them.
    visitors: Vec<u8>,
}

/// Scratch memory for two levels.
#[derive(Default)]
pub(super) struct Frontier([Visits; 2]);

impl SphereTree {
    /// Rules nothing out, and costs nothing to build.
    pub fn flat(blocks: usize) -> Self {
        Self { roots: (0..blocks as u32).collect(), levels: Vec::new() }
    }

    /// Over blocks in which consecutive points lie near one another.
    #[simd]
    pub fn new<S: Simd>(simd: S, blocks: &[Block], reach: f32) -> Self {
        let (mut levels, mut span) = (Vec::new(), 1);
        while span < blocks.len() {
            let nodes =
                blocks.chunks(span * LANES).map(|blocks| Node::new(simd, blocks, span, reach));
            levels.insert(0, nodes.collect());
            span *= LANES;
        }
        Self { levels, ..Self::flat(blocks.len().min(1)) }
    }

    /// The blocks for each of up to [`GROUP`] centres.
    #[simd]
    pub fn blocks_near<'a, S: Simd>(
        &'a self,
        simd: S,
        centers: &[Center],
        scratch: &'a mut Frontier,
    ) -> [&'a [u32]; GROUP] {
        if self.levels.is_empty() {
            return [&self.roots; GROUP];
        }
        let [mut above, mut below] = scratch.0.each_mut();
        above.reserve(GROUP);
        for visitor in 0..GROUP {
            (above.nodes[visitor], above.visitors[visitor]) = (0, visitor as u8);
        }
        let (mut count, mut ends) = (centers.len(), [0; GROUP]);
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        for level in &self.levels {
            below.reserve(count * LANES);
            let mut found = 0;
            ends = [0; GROUP];
            for (&index, &visitor) in above.nodes[..count].iter().zip(&above.visitors) {
                let near = level[index as usize].near(simd, centers[usize::from(visitor)]);
                let children = lanes + index * LANES as u32;
                children.compress(near).store_slice(&mut below.nodes[found..found + LANES]);
                below.visitors[found..found + LANES].fill(visitor);
                found += near.to_bitmask().count_ones() as usize;
                ends[usize::from(visitor) % GROUP] = found;
            }
            (above, below, count) = (below, above, found);
        }
        let (nodes, mut start) = (&above.nodes, 0);
        ends.map(|end| {
            let own = &nodes[start..end.max(start)];
            start += own.len();
            own
        })
    }
}

impl Visits {
    fn reserve(&mut self, count: usize) {
        if self.nodes.len() < count {
            self.nodes.resize(count, 0);
            self.visitors.resize(count, 0);
        }
    }
}

impl Node {
    /// Over up to [`LANES`] runs of `span` blocks.
    #[simd]
    fn new<S: Simd>(simd: S, blocks: &[Block], span: usize, reach: f32) -> Self {
        let (mut middles, mut margins) = (Block([[0.0; LANES]; 3]), [0.0; LANES]);
        for (lane, run) in blocks.chunks(span).enumerate() {
            let (middle, radius) = sphere(simd, run);
            [middles.0[0][lane], middles.0[1][lane], middles.0[2][lane]] = middle;
            // The excess covers rounding.
            margins[lane] = (reach + radius) * 1.001;
        }
        Self { middles, margins, used_lanes: (1 << blocks.len().div_ceil(span)) - 1 }
    }

    #[inline(always)]
    fn near<S: Simd>(&self, simd: S, center: Center) -> mask32x16<S> {
        let [_, radial_squared, height] = self.middles.around(simd, center);
        let margins = f32x16::simd_from(simd, self.margins);
        // A sphere so large that this overflows compares false, and is kept.
        let clear = radial_squared.simd_gt(margins * margins) | height.abs().simd_gt(margins);
        !clear & mask32x16::from_bitmask(simd, self.used_lanes)
    }
}

/// The middle of some blocks' box, and the distance from there to their farthest point.
#[inline(always)]
fn sphere<S: Simd>(simd: S, blocks: &[Block]) -> (Point, f32) {
    let mut position = [0.0; 3];
    for (axis, middle) in position.iter_mut().enumerate() {
        let [mut low, mut high] = [f32x16::splat(simd, blocks[0].0[axis][0]); 2];
        for Block(axes) in blocks {
            (low, high) = (low.min_precise(axes[axis]), high.max_precise(axes[axis]));
        }
        *middle = low.reduce_min().midpoint(high.reduce_max());
    }
    let mut farthest = f32x16::splat(simd, 0.0);
    for block in blocks {
        farthest = farthest.max_precise(block.around(simd, Center { position, axis: [0.0; 3] })[0]);
    }
    (position, farthest.reduce_max().sqrt())
}
