//! The spanning tree of a simplex basis.
//!
//! Nodes are listed in depth-first order, so a subtree is one run of the list. A pivot then moves
//! and reprices runs, where linked nodes would be chased one by one.

use std::ops::Range;

/// The arc from a node up to its parent, and the subtree that hangs from it.
#[derive(Clone, Copy, Default)]
struct Node {
    parent: usize,
    flow: i128,
    /// The nodes in its subtree, itself included.
    size: usize,
}

/// Sources are the first nodes, and the root is the last. Every arc runs from a source to another
/// node.
pub(super) struct Tree {
    nodes: Vec<Node>,
    /// Along each arc of the tree, the sink's potential is the source's plus the cost.
    potentials: Vec<i64>,
    /// The nodes in depth-first order.
    order: Vec<u16>,
    /// Where each node is in `order`.
    places: Vec<u16>,
    /// Scratch space for the run that a pivot moves.
    moved: Vec<u16>,
}

impl Tree {
    /// From `(child, parent, flow, cost)` for every node but the root, children before their
    /// parents.
    pub(super) fn new(sources: usize, arcs: &[(usize, usize, i128, i64)]) -> Self {
        let count = arcs.len() + 1;
        let mut nodes = vec![Node { size: 1, ..Node::default() }; count];
        for &(child, parent, flow, _) in arcs {
            nodes[child] = Node { parent, flow, ..nodes[child] };
            nodes[parent].size += nodes[child].size;
        }
        let (mut potentials, mut places) = (vec![0; count], vec![0; count]);
        let mut order = vec![arcs.len() as u16; count];
        let mut next_free = vec![1; count];
        for &(child, parent, _, cost) in arcs.iter().rev() {
            potentials[child] = potentials[parent] + if child < sources { -cost } else { cost };
            let place = next_free[parent];
            (order[place], places[child]) = (child as u16, place as u16);
            (next_free[child], next_free[parent]) = (place + 1, place + nodes[child].size);
        }
        Self { nodes, potentials, order, places, moved: Vec::new() }
    }

    pub(super) fn potentials(&self) -> &[i64] {
        &self.potentials
    }

    /// Each arc's source, sink and flow.
    pub(super) fn arcs(&self) -> impl Iterator<Item = (usize, usize, i128)> {
        let below_root = self.nodes[..self.nodes.len() - 1].iter().enumerate();
        below_root.map(|(child, node)| (child.min(node.parent), child.max(node.parent), node.flow))
    }

    /// Brings the arc from `source` to `sink` into the tree, and sends along it all that its cycle
    /// allows.
    pub(super) fn pivot(&mut self, source: usize, sink: usize, reduced_cost: i64) {
        let (apex, source_side) = self.climb(source, sink);
        let (_, sink_side) = self.climb(sink, source);
        let ((flow, leaving), inside, outside, shift) = if source_side < sink_side {
            (source_side, source, sink, -reduced_cost)
        } else {
            (sink_side, sink, source, reduced_cost)
        };
        for &node in &self.order[self.run(leaving)] {
            self.potentials[usize::from(node)] += shift;
        }
        let (old_run, old_parent) = (self.run(leaving), self.nodes[leaving].parent);
        self.list_from(inside, leaving);
        self.send(source, apex, flow);
        self.send(sink, apex, flow);
        self.resize(old_parent, apex, -old_run.len().cast_signed());
        self.resize(outside, apex, old_run.len().cast_signed());
        self.turn_over(inside, leaving, Node { parent: outside, flow, size: old_run.len() });
        self.move_run(old_run, outside);
    }

    /// Where a node's subtree is in `order`.
    fn run(&self, node: usize) -> Range<usize> {
        let place = usize::from(self.places[node]);
        place..place + self.nodes[node].size
    }

    /// Climbs from one end of the entering arc to the first ancestor of the `other`. Returns that,
    /// and the least flow among the arcs on the way that would lose some, with the node below it.
    ///
    /// Those are the first, third and so on, because sources and sinks alternate.
    fn climb(&self, mut node: usize, other: usize) -> (usize, (i128, usize)) {
        let other = usize::from(self.places[other]);
        let (mut least, mut loses) = ((i128::MAX, node), true);
        while !self.run(node).contains(&other) {
            if loses && self.nodes[node].flow < least.0 {
                least = (self.nodes[node].flow, node);
            }
            (node, loses) = (self.nodes[node].parent, !loses);
        }
        (node, least)
    }

    fn send(&mut self, mut node: usize, apex: usize, mut flow: i128) {
        while node != apex {
            self.nodes[node].flow -= flow;
            (node, flow) = (self.nodes[node].parent, -flow);
        }
    }

    fn resize(&mut self, mut node: usize, apex: usize, change: isize) {
        while node != apex {
            self.nodes[node].size = self.nodes[node].size.wrapping_add_signed(change);
            node = self.nodes[node].parent;
        }
    }

    /// Lists the subtree of `top` in `moved`, in depth-first order from its new top, `node`.
    fn list_from(&mut self, mut node: usize, top: usize) {
        let mut listed = self.run(node);
        self.moved.clear();
        self.moved.extend_from_slice(&self.order[listed.clone()]);
        while node != top {
            node = self.nodes[node].parent;
            let run = self.run(node);
            self.moved.extend_from_slice(&self.order[run.start..listed.start]);
            self.moved.extend_from_slice(&self.order[listed.end..run.end]);
            listed = run;
        }
    }

    /// Hangs the subtree of `top` from `node` by the arc `above`, reversing the path between the
    /// two.
    fn turn_over(&mut self, mut node: usize, top: usize, mut above: Node) {
        let total = above.size;
        loop {
            let old = std::mem::replace(&mut self.nodes[node], above);
            if node == top {
                return;
            }
            above = Node { parent: node, flow: old.flow, size: total - old.size };
            node = old.parent;
        }
    }

    /// Takes a run out of `order`, and puts `moved` straight after `parent`.
    fn move_run(&mut self, old: Range<usize>, parent: usize) {
        let after = usize::from(self.places[parent]) + 1;
        let (start, changed) = if after <= old.start {
            self.order.copy_within(after..old.start, after + old.len());
            (after, after..old.end)
        } else {
            self.order.copy_within(old.end..after, old.start);
            (after - old.len(), old.start..after)
        };
        self.order[start..start + old.len()].copy_from_slice(&self.moved);
        for (place, &node) in changed.clone().zip(&self.order[changed]) {
            self.places[usize::from(node)] = place as u16;
        }
    }
}
