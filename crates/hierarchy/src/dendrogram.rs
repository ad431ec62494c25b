//! The tree of merges, and its cuts.

use serde::{Deserialize, Serialize};

use crate::Error;

/// The joining of two nodes. Items are nodes `0..items`, and merge `m` makes node `items + m`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Merge {
    /// The lower-numbered node.
    pub left: usize,
    /// The higher-numbered node.
    pub right: usize,
    /// The distance between them.
    pub height: f32,
    /// The number of items in both together.
    pub size: usize,
}

/// The merges that join some items into one cluster, first to last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dendrogram {
    items: usize,
    merges: Vec<Merge>,
}

impl Dendrogram {
    /// The tree of a clustering made elsewhere, in near-linear time and with no limit on the items.
    ///
    /// Each of the `items - 1` links names any one item on each side of a merge, and its height.
    /// They are taken in the order given, so heights must be finite but need not rise.
    ///
    /// # Errors
    /// If the links do not make one tree of the items, or a height is not finite.
    pub fn from_links(
        items: usize,
        links: impl IntoIterator<Item = (usize, usize, f32)>,
    ) -> Result<Self, Error> {
        let links: Vec<_> = links.into_iter().collect();
        check_merge_count(links.len(), items)?;
        let mut tree = Self { items, merges: Vec::with_capacity(links.len()) };
        let mut parents: Vec<usize> = (0..items + links.len()).collect();
        for (index, (a, b, height)) in links.into_iter().enumerate() {
            if a.max(b) >= items {
                return Err(Error::Merge { index, fault: "names an item that does not exist" });
            }
            let (a, b) = (root(&mut parents, a), root(&mut parents, b));
            if a == b {
                return Err(Error::Merge {
                    index,
                    fault: "links two items that are in one cluster already",
                });
            }
            (parents[a], parents[b]) = (items + index, items + index);
            tree.merges.push(Merge {
                left: a.min(b),
                right: a.max(b),
                height,
                size: tree.size(a) + tree.size(b),
            });
        }
        tree.validate()?;
        Ok(tree)
    }

    /// The number of items.
    pub fn items(&self) -> usize {
        self.items
    }

    /// The merges in order, laid out as the rows of SciPy's linkage matrix.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// Each item's cluster once the last `clusters - 1` merges are undone.
    ///
    /// There are exactly `clusters` of them even when heights tie, numbered in order of their first
    /// items.
    ///
    /// # Errors
    /// Unless `clusters` is from 1 to the number of items.
    pub fn cut(&self, clusters: usize) -> Result<Vec<usize>, Error> {
        if !(1..=self.items).contains(&clusters) {
            return Err(Error::Clusters { clusters, items: self.items });
        }
        let kept = &self.merges[..self.items - clusters];
        let mut tops: Vec<usize> = (0..self.items + kept.len()).collect();
        for (index, merge) in kept.iter().enumerate().rev() {
            let top = tops[self.items + index];
            (tops[merge.left], tops[merge.right]) = (top, top);
        }
        let mut labels = vec![None; tops.len()];
        let mut unused = 0..;
        let label = |&top: &usize| {
            labels[top] = labels[top].or_else(|| unused.next());
            labels[top]
        };
        Ok(tops[..self.items].iter().filter_map(label).collect())
    }

    /// The items from left to right, in an order in which the tree is drawn with no crossings.
    pub fn leaf_order(&self) -> Vec<usize> {
        let mut order = Vec::with_capacity(self.items);
        let mut pending = Vec::from_iter((self.items + self.merges.len()).checked_sub(1));
        while let Some(node) = pending.pop() {
            match self.merge_of(node) {
                Some(merge) => pending.extend([merge.right, merge.left]),
                None => order.push(node),
            }
        }
        order
    }

    /// Checks that the merges form one tree. Call it on a dendrogram that was deserialised.
    ///
    /// # Errors
    /// It names the first merge that is wrong.
    pub fn validate(&self) -> Result<(), Error> {
        check_merge_count(self.merges.len(), self.items)?;
        let mut merged = vec![false; self.items + self.merges.len()];
        for (index, merge) in self.merges.iter().enumerate() {
            let refuse = |fault| Err(Error::Merge { index, fault });
            for node in [merge.left, merge.right] {
                if node >= self.items + index || std::mem::replace(&mut merged[node], true) {
                    return refuse("names a node that does not exist yet, or is merged already");
                }
            }
            if !merge.height.is_finite() {
                return refuse("has a height that is not finite");
            }
            if merge.size != self.size(merge.left) + self.size(merge.right) {
                return refuse("has a size that is not the sum of its two sides");
            }
        }
        Ok(())
    }

    fn merge_of(&self, node: usize) -> Option<&Merge> {
        node.checked_sub(self.items).map(|index| &self.merges[index])
    }

    fn size(&self, node: usize) -> usize {
        self.merge_of(node).map_or(1, |merge| merge.size)
    }
}

fn check_merge_count(merges: usize, items: usize) -> Result<(), Error> {
    if merges == items.saturating_sub(1) {
        Ok(())
    } else {
        Err(Error::MergeCount { merges, items })
    }
}

/// The top of a node's tree so far. Halves the path on the way.
fn root(parents: &mut [usize], mut node: usize) -> usize {
    while parents[node] != node {
        parents[node] = parents[parents[node]];
        node = parents[node];
    }
    node
}
