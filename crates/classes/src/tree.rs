//! The order in which groups of objects join.

use std::ops::Range;

use objdisc_hierarchy::{Dendrogram, Linkage, Merge, cluster_by};

use crate::Error;
use crate::square::Square;

/// The order in which groups of objects join, from the finest up to one.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    /// The joins.
    pub dendrogram: Dendrogram,
    /// For each object, the leaf of the dendrogram that holds it.
    pub leaves: Vec<usize>,
}

impl Tree {
    /// The group of each object when there are `groups` of them.
    ///
    /// # Errors
    /// Unless `groups` is from 1 to the number of leaves.
    pub fn cut(&self, groups: usize) -> Result<Vec<usize>, Error> {
        self.check(self.leaves.len())?;
        let of_leaf = self.dendrogram.cut(groups)?;
        Ok(self.leaves.iter().map(|&leaf| of_leaf[leaf]).collect())
    }

    pub(crate) fn check(&self, objects: usize) -> Result<(), Error> {
        let inside = self.leaves.iter().all(|&leaf| leaf < self.dendrogram.items());
        if inside && self.leaves.len() == objects { Ok(()) } else { Err(Error::ForeignTree) }
    }
}

/// Average linkage on similarities from 0 to 1, in which each of `groups` is whole before it joins
/// another. A height is minus the logarithm of the mean similarity, raised so that none falls.
pub(crate) fn link(similarities: &Square, groups: Option<&[usize]>) -> Result<Dendrogram, Error> {
    let apart = |a: usize, b: usize| groups.is_some_and(|groups| groups[a] != groups[b]);
    let ceiling = |a: usize, b: usize| if apart(a, b) { 3.0 } else { 1.0 };
    let distance = |a: usize, b: usize| ceiling(a, b) - similarities.at(a, b);
    let linked = cluster_by(similarities.size, Linkage::Average, distance)?;
    let (order, spans) = spans(&linked);
    let mut height = 0.0;
    let links = linked.merges().iter().map(|merge| {
        let [a, b] = [merge.left, merge.right].map(|node| order[spans[node].start]);
        height = f32::max(height, -(ceiling(a, b) - merge.height).max(f32::EPSILON).ln());
        (a, b, height)
    });
    Ok(Dendrogram::from_links(similarities.size, links)?)
}

/// The leaves in an order in which those under any node are one run, and each node's run.
pub(crate) fn spans(dendrogram: &Dendrogram) -> (Vec<usize>, Vec<Range<usize>>) {
    let order = dendrogram.leaf_order();
    let mut spans = vec![0..0; order.len()];
    order.iter().enumerate().for_each(|(place, &leaf)| spans[leaf] = place..place + 1);
    for &Merge { left, right, .. } in dendrogram.merges() {
        spans.push(spans[left].start..spans[right].end);
    }
    (order, spans)
}
