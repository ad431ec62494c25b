//! The result of clustering, and what can be asked of it afterwards.

use objdisc_hierarchy::Dendrogram;

use crate::joining::{Candidate, Joining, renumbered};
use crate::{Algorithm, Error};

/// A new item may lie this many times as far from its nearest member as that member's neighbourhood
/// reaches.
const REACH_FACTOR: f32 = 2.0;

/// The members of its own cluster that make a member's neighbourhood.
const REACH_NEIGHBORS: usize = 5;

/// Items sorted into clusters.
#[derive(Clone, Debug, PartialEq)]
pub struct Clustering {
    /// The cluster of each item, numbered from 0, commonest first. The published method numbers
    /// them as it starts them.
    pub labels: Vec<usize>,
    /// The number of clusters.
    pub clusters: usize,
    /// The fragment of each item: the leaf of `tree` that holds it.
    pub fragments: Vec<usize>,
    /// How the fragments join, up to a single cluster. The published method joins nothing and has
    /// no tree; nor has empty input.
    pub tree: Option<Dendrogram>,
    /// The evidence for each number of clusters that was weighed, fewest first.
    pub candidates: Vec<Candidate>,
    /// The [recall](crate::NeighborGraph::recall) of the neighbour search.
    pub recall: f32,
    /// What ran.
    pub algorithm: Algorithm,
}

impl Clustering {
    /// Fragments that are clusters as they stand.
    pub(crate) fn unjoined(labels: Vec<usize>, recall: f32, algorithm: Algorithm) -> Self {
        let clusters = labels.iter().max().map_or(0, |last| last + 1);
        Self {
            fragments: labels.clone(),
            labels,
            clusters,
            tree: None,
            candidates: Vec::new(),
            recall,
            algorithm,
        }
    }

    /// Fragments joined into `clusters`, or into the likeliest number.
    pub(crate) fn joined(
        (joining, algorithm): (Joining, Algorithm),
        clusters: Option<usize>,
        recall: f32,
    ) -> Result<Self, Error> {
        let clusters = clusters.unwrap_or_else(|| joining.likeliest());
        let Joining { fragments, links, candidates } = joining;
        let tree = Some(Dendrogram::from_links(links.len() + 1, links)?);
        let uncut =
            Self { labels: Vec::new(), clusters, fragments, tree, candidates, recall, algorithm };
        Ok(Self { labels: uncut.cut(clusters)?, ..uncut })
    }

    /// The clustering of the items, given that of the distinct rows and the row of each item.
    pub(crate) fn expanded(self, row_of: &[u32]) -> Self {
        let expand = |of_row: &[usize]| row_of.iter().map(|&row| of_row[row as usize]).collect();
        let all = Self { fragments: expand(&self.fragments), ..self };
        // Repeats can change which cluster is the commonest.
        Self { labels: all.cut(all.clusters).unwrap_or_else(|_| expand(&all.labels)), ..all }
    }

    /// The label of each item when the tree is cut into another number of clusters: fewer to go
    /// from instances to categories, more to see parts. At `self.clusters` it gives `self.labels`.
    ///
    /// # Errors
    /// There is no tree, or `clusters` is 0 or more than the tree has fragments.
    pub fn cut(&self, clusters: usize) -> Result<Vec<usize>, Error> {
        let accepted = "from 1 to the number of fragments in the merge tree";
        let refused = || Error::Parameter { name: "clusters", value: clusters as f64, accepted };
        let of_fragment =
            self.tree.as_ref().and_then(|tree| tree.cut(clusters).ok()).ok_or_else(refused)?;
        let label = |&fragment: &usize| of_fragment.get(fragment).copied().ok_or_else(refused);
        Ok(renumbered(&self.fragments.iter().map(label).collect::<Result<Vec<_>, _>>()?))
    }

    /// The cluster of a new item, or `None` if it belongs to none.
    ///
    /// `to_new(item)` is its distance from a clustered item and `between(a, b)` the distance
    /// between two of those, so any distance serves. It takes the cluster of its nearest item,
    /// unless it lies more than twice as far from it as that item's fifth neighbour in the cluster
    /// does. This costs at most two distances for each clustered item. Distances that are NaN are
    /// passed over.
    pub fn assign(
        &self,
        to_new: impl Fn(usize) -> f32,
        between: impl Fn(usize, usize) -> f32,
    ) -> Option<usize> {
        let items = 0..self.labels.len();
        let measured = items
            .clone()
            .map(|item| (item, to_new(item)))
            .filter(|(_, distance)| !distance.is_nan());
        let (nearest, distance) = measured.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let label = self.labels[nearest];
        let fellows = items.filter(|&item| item != nearest && self.labels[item] == label);
        let mut reaches: Vec<f32> =
            fellows.map(|item| between(nearest, item)).filter(|&reach| reach > 0.0).collect();
        let reach = match reaches.len().min(REACH_NEIGHBORS) {
            0 => 0.0,
            rank => *reaches.select_nth_unstable_by(rank - 1, f32::total_cmp).1,
        };
        (distance <= REACH_FACTOR * reach).then_some(label)
    }
}
