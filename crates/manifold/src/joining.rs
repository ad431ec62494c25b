//! What the joining stages have in common: their result, and the sets that they merge.

use serde::{Deserialize, Serialize};

/// A number of clusters that the data could have, and the evidence for it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// The number of clusters.
    pub clusters: usize,
    /// How clearly the merge tree stops there. Higher is better; only scores of one result can be
    /// compared.
    pub score: f32,
}

impl Candidate {
    /// Each number from one up, given what each further cluster gains.
    pub(crate) fn summing(gains: impl IntoIterator<Item = f32>) -> Vec<Self> {
        let mut all = vec![Self { clusters: 1, score: 0.0 }];
        for gain in gains {
            all.push(Self { clusters: all.len() + 1, score: all[all.len() - 1].score + gain });
        }
        all
    }
}

/// Two fragments whose clusters are joined, and how high in the tree.
pub(crate) type Link = (usize, usize, f32);

/// Pure fragments, and the order in which they join.
pub(crate) struct Joining {
    /// The fragment of each item, numbered from 0 without gaps. There are at least as many as the
    /// clusters asked for.
    pub fragments: Vec<usize>,
    /// One link fewer than there are fragments, from the surest to the least sure, at heights that
    /// never fall.
    pub links: Vec<Link>,
    /// In order of the number of clusters.
    pub candidates: Vec<Candidate>,
}

impl Joining {
    /// A label for each item in `clusters` clusters, if there are that many fragments.
    pub fn cut(&self, clusters: usize) -> Option<Vec<usize>> {
        let mut sets = Sets::new(self.links.len() + 1);
        let joined = &self.links[..(self.links.len() + 1).checked_sub(clusters)?];
        joined.iter().for_each(|&(a, b, _)| _ = sets.join(a, b));
        Some(self.fragments.iter().map(|&fragment| sets.root(fragment)).collect())
    }

    /// The number of clusters with the best evidence, and the smallest such number.
    pub fn likeliest(&self) -> usize {
        self.candidates
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))
            .map_or(1, |best| best.clusters)
    }
}

/// Disjoint sets of the numbers below some count.
#[derive(Clone)]
pub(crate) struct Sets {
    parent: Vec<usize>,
}

impl Sets {
    pub fn new(count: usize) -> Self {
        Self { parent: (0..count).collect() }
    }

    /// The member that stands for the set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.parent[member] != member {
            self.parent[member] = self.parent[self.parent[member]];
            member = self.parent[member];
        }
        member
    }

    /// Joins two members' sets under the root of the first, and tells whether they were apart.
    pub fn join(&mut self, kept: usize, absorbed: usize) -> bool {
        let (kept, absorbed) = (self.root(kept), self.root(absorbed));
        self.parent[absorbed] = kept;
        kept != absorbed
    }
}

/// Numbers the labels that are in use from 0, commonest first.
pub(crate) fn renumbered(labels: &[usize]) -> Vec<usize> {
    let mut sizes = vec![0_usize; labels.iter().max().map_or(0, |last| last + 1)];
    labels.iter().for_each(|&label| sizes[label] += 1);
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&label| std::cmp::Reverse(sizes[label]));
    let mut number_of = sizes;
    order.into_iter().enumerate().for_each(|(number, label)| number_of[label] = number);
    labels.iter().map(|&label| number_of[label]).collect()
}

/// The minimum spanning tree of one or more members. It measures every pair once.
pub(crate) fn spanning_links(count: usize, distance: impl Fn(usize, usize) -> f32) -> Vec<Link> {
    let mut outside: Vec<Link> = (1..count).map(|next| (0, next, distance(0, next))).collect();
    let mut links = Vec::new();
    while let Some(nearest) =
        (0..outside.len()).min_by(|&a, &b| outside[a].2.total_cmp(&outside[b].2))
    {
        let link = outside.swap_remove(nearest);
        for other in &mut outside {
            let length = distance(link.1, other.1);
            if length < other.2 {
                *other = (link.1, other.1, length);
            }
        }
        links.push(link);
    }
    links
}
