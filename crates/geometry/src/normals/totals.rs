//! The moments of each node of a tree, so that a node wholly within a radius counts in one step.

use fearless_simd::{mask32x16, prelude::*};
use fearless_simd_macros::simd;

use super::moments::{Moments, Total};
use crate::lanes::offsets;
use crate::tree::{Node, Tree};

/// Level by level from the leaves up, each about the lowest corner of its node's box.
pub(super) struct NodeTotals(Vec<Vec<Total>>);

impl NodeTotals {
    #[simd]
    pub fn new<S: Simd>(simd: S, tree: &Tree) -> Self {
        let mut totals = Self(Vec::new());
        for level in 0..=tree.root().level {
            let nodes =
                (0..tree.leaves.len().div_ceil(1 << level)).map(|index| Node { level, index });
            totals.0.push(nodes.map(|node| totals.sum(simd, tree, node)).collect());
        }
        totals
    }

    #[inline(always)]
    pub fn of(&self, node: Node) -> &Total {
        &self.0[node.level][node.index]
    }

    #[simd]
    fn sum<S: Simd>(&self, simd: S, tree: &Tree, node: Node) -> Total {
        let corner = tree.extent(node).map_or([0.0; 3], |extent| extent.low);
        let mut moments = Moments::new(simd);
        if node.level == 0 {
            let [x, y, z] = offsets(tree.leaves[node.index].load(simd), corner);
            moments.add([-x, -y, -z], !x.is_nan());
            return moments.total();
        }
        let corner = corner.map(|value| value.simd_into(simd));
        for child in node.children() {
            if let Some(extent) = tree.extent(child) {
                let first_lane = mask32x16::from_bitmask(simd, 1);
                moments.add_total(offsets(corner, extent.low), first_lane, self.of(child));
            }
        }
        moments.total()
    }
}
