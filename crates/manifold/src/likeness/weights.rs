use std::collections::BTreeMap;

/// For each two linked clusters, the mean of the votes that each gives the other.
#[derive(Clone)]
pub(super) struct Weights {
    links: Vec<BTreeMap<usize, f32>>,
    /// The votes that each cluster gave itself before any was absorbed.
    within: Vec<f32>,
}

impl Weights {
    pub fn new(clusters: usize) -> Self {
        Self { links: vec![BTreeMap::new(); clusters], within: vec![0.0; clusters] }
    }

    pub fn between(&self, a: usize, b: usize) -> Option<f32> {
        self.links[a].get(&b).copied()
    }

    pub fn within(&self, cluster: usize) -> f32 {
        self.within[cluster]
    }

    /// The clusters that are linked to one, with their weights.
    pub fn of(&self, cluster: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        self.links[cluster].iter().map(|(&other, &weight)| (other, weight))
    }

    /// Counts a vote from an item of one cluster for an item of another, or of the same.
    pub fn vote(&mut self, from: usize, to: usize, vote: f32) {
        if from == to {
            self.within[from] += vote;
        } else {
            self.add(from, to, 0.5 * vote);
        }
    }

    /// Each linked pair once.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f32)> + '_ {
        let rows = self.links.iter().enumerate();
        rows.flat_map(|(a, row)| row.range(a..).map(move |(&b, &weight)| (a, b, weight)))
    }

    /// Adds to the weight between two clusters, and returns the sum.
    fn add(&mut self, a: usize, b: usize, weight: f32) -> f32 {
        let sum = self.links[a].entry(b).or_default();
        *sum += weight;
        let sum = *sum;
        self.links[b].insert(a, sum);
        sum
    }

    /// Moves the links of `absorbed` to `kept`, and tells `changed` each new weight of `kept`.
    pub fn absorb(&mut self, kept: usize, absorbed: usize, mut changed: impl FnMut(usize, f32)) {
        for (other, weight) in std::mem::take(&mut self.links[absorbed]) {
            self.links[other].remove(&absorbed);
            if other != kept {
                changed(other, self.add(kept, other, weight));
            }
        }
    }
}
