//! A tree of bounding spheres, one vector wide, that finds the blocks which a cylinder may touch.

use fearless_simd::{f32x16, mask32x16, prelude::*, u32x16};

use super::Center;
use super::voters::Block;
use super::votes::LANES;

pub(super) struct SphereTree {
    /// The nodes of the first level, or with no levels all the blocks.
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

/// The lowest and highest corner of a box.
type Corners = [[f32; 3]; 2];

/// Scratch memory for the nodes of two levels.
#[derive(Default)]
pub(super) struct Frontier([Vec<u32>; 2]);

impl SphereTree {
    /// Rules nothing out, and costs nothing to build.
    pub fn flat(blocks: usize) -> Self {
        Self { roots: (0..blocks as u32).collect(), levels: Vec::new() }
    }

    /// Over blocks in which consecutive points lie near one another.
    pub fn new(blocks: &[Block], reach: f32) -> Self {
        let of_block = |Block(axes): &Block| {
            [f32::min, f32::max]
                .map(|pick| axes.map(|values| values.into_iter().fold(f32::NAN, pick)))
        };
        let mut boxes: Vec<Corners> = blocks.iter().map(of_block).collect();
        let mut levels = Vec::new();
        while boxes.len() > 1 {
            levels.insert(0, boxes.chunks(LANES).map(|boxes| Node::new(boxes, reach)).collect());
            boxes = boxes.chunks(LANES).map(join).collect();
        }
        Self { levels, ..Self::flat(boxes.len()) }
    }

    #[inline(always)]
    pub fn blocks_near<'a, S: Simd>(
        &'a self,
        simd: S,
        center: Center,
        scratch: &'a mut Frontier,
    ) -> &'a [u32] {
        let [mut nodes, mut below] = scratch.0.each_mut();
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut count = self.roots.len();
        for (depth, level) in self.levels.iter().enumerate() {
            below.resize(below.len().max(count * LANES), 0);
            let above = if depth == 0 { &self.roots } else { &*nodes };
            let mut found = 0;
            for &index in &above[..count] {
                let node = &level[index as usize];
                let [_, radial_squared, height] = node.middles.around(simd, center);
                let margins = f32x16::simd_from(simd, node.margins);
                // A sphere so large that this overflows compares false, and is kept.
                let clear =
                    radial_squared.simd_gt(margins * margins) | height.abs().simd_gt(margins);
                let near = !clear & mask32x16::from_bitmask(simd, node.used_lanes);
                (lanes + index * LANES as u32)
                    .compress(near)
                    .store_slice(&mut below[found..found + LANES]);
                found += near.to_bitmask().count_ones() as usize;
            }
            (nodes, below, count) = (below, nodes, found);
        }
        if self.levels.is_empty() { &self.roots } else { &nodes[..count] }
    }
}

impl Node {
    fn new(boxes: &[Corners], reach: f32) -> Self {
        let mut node = Self {
            middles: Block([[0.0; LANES]; 3]),
            margins: [0.0; LANES],
            used_lanes: (1 << boxes.len()) - 1,
        };
        for (lane, [low, high]) in boxes.iter().enumerate() {
            let mut radius_squared = 0.0;
            for axis in 0..3 {
                let middle = low[axis].midpoint(high[axis]);
                node.middles.0[axis][lane] = middle;
                radius_squared += (high[axis] - middle).max(middle - low[axis]).powi(2);
            }
            // The excess covers rounding.
            node.margins[lane] = (reach + f32::sqrt(radius_squared)) * 1.001;
        }
        node
    }
}

fn join(boxes: &[Corners]) -> Corners {
    let along = |side: usize, axis: usize| boxes.iter().map(move |corners| corners[side][axis]);
    [
        [0, 1, 2].map(|axis| along(0, axis).fold(f32::NAN, f32::min)),
        [0, 1, 2].map(|axis| along(1, axis).fold(f32::NAN, f32::max)),
    ]
}
