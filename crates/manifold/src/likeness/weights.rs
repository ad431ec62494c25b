use std::collections::BTreeMap;

/// For each two linked clusters, the mean of the votes that each gives the other.
#[derive(Clone)]
pub(super) struct Weights(Vec<BTreeMap<usize, f32>>);

impl Weights {
    pub fn new(clusters: usize) -> Self {
        Self(vec![BTreeMap::new(); clusters])
    }

    pub fn between(&self, a: usize, b: usize) -> Option<f32> {
        self.0[a].get(&b).copied()
    }

    /// Each linked pair once.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f32)> + '_ {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(a, row)| row.range(a..).map(move |(&b, &weight)| (a, b, weight)))
    }

    /// Adds to the weight between two clusters, and returns the sum.
    pub fn add(&mut self, a: usize, b: usize, weight: f32) -> f32 {
        let sum = self.0[a].entry(b).or_default();
        *sum += weight;
        let sum = *sum;
        self.0[b].insert(a, sum);
        sum
    }

    /// Moves the links of `absorbed` to `kept`, and tells `changed` each new weight of `kept`.
    pub fn absorb(&mut self, kept: usize, absorbed: usize, mut changed: impl FnMut(usize, f32)) {
        for (other, weight) in std::mem::take(&mut self.0[absorbed]) {
            self.0[other].remove(&absorbed);
            if other != kept {
                changed(other, self.add(kept, other, weight));
            }
        }
    }
}
