use crate::{Confusion, Error};

/// How well a clustering agrees with the true labels. Each score runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Agreement {
    /// The share of items that are right under the best one-to-one pairing of clusters with labels.
    pub accuracy: f64,
    /// Mutual information over the arithmetic mean of the two entropies.
    pub nmi: f64,
    /// The share of items that bear the commonest label of their cluster.
    pub purity: f64,
    /// The number of clusters, without which purity says nothing.
    pub clusters: usize,
}

/// Scores a clustering against the true labels.
///
/// An unknown item (`None`) is wrong to accuracy and purity, and a cluster of its own to NMI.
///
/// # Errors
/// As [`Confusion::new`].
pub fn agreement(truth: &[impl Ord], found: &[Option<usize>]) -> Result<Agreement, Error> {
    Ok(Confusion::new(&truth.iter().collect::<Vec<_>>(), found)?.agreement())
}

impl<T> Confusion<T> {
    /// The scores of this table, as [`agreement`] defines them.
    pub fn agreement(&self) -> Agreement {
        let items = self.label_sizes().sum::<usize>() as f64;
        let paired = self.rows().zip(self.matching());
        let right: usize = paired.filter_map(|(row, &column)| Some(row[column?])).sum();
        let commonest: usize = self.columns().filter_map(Iterator::max).sum();
        Agreement {
            accuracy: right as f64 / items,
            nmi: self.nmi(items),
            purity: commonest as f64 / items,
            clusters: self.clusters().len(),
        }
    }

    fn nmi(&self, items: f64) -> f64 {
        let singletons = || std::iter::repeat_n(1, self.unknown().iter().sum());
        let of_truth = entropy(self.label_sizes(), items);
        let of_found = entropy(self.columns().map(Iterator::sum).chain(singletons()), items);
        let joint = entropy(self.rows().flatten().copied().chain(singletons()), items);
        let total = of_truth + of_found;
        // One label and one cluster agree perfectly, though neither holds any information.
        if total == 0.0 { 1.0 } else { (2.0 * (total - joint) / total).clamp(0.0, 1.0) }
    }

    fn label_sizes(&self) -> impl Iterator<Item = usize> {
        self.rows().zip(self.unknown()).map(|(row, unknown)| row.iter().sum::<usize>() + unknown)
    }

    fn columns(&self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        (0..self.clusters().len()).map(|column| self.rows().map(move |row| row[column]))
    }
}

fn entropy(sizes: impl Iterator<Item = usize>, items: f64) -> f64 {
    let shares = sizes.filter(|&size| size > 0).map(|size| size as f64 / items);
    -shares.map(|share| share * share.ln()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    /// Accuracy, NMI and purity of one character an item, where `?` is unknown.
    fn scores(truth: &str, found: &str) -> [f64; 3] {
        let found: Vec<_> = found.bytes().map(|c| (c != b'?').then_some(c.into())).collect();
        let Agreement { accuracy, nmi, purity, .. } = agreement(truth.as_bytes(), &found).unwrap();
        [accuracy, nmi, purity]
    }

    #[test]
    fn scores_equal_those_of_scipy_and_scikit_learn() {
        let cases = [
            ("aabbcc", "221100", [1.0, 1.0, 1.0]),
            ("aaabbbccc", "001112222", [0.7777777778, 0.5895098274, 0.7777777778]),
            ("aaaabbbb", "00123344", [0.5, 0.6153846154, 1.0]),
            ("aabbccdd", "00001111", [0.5, 0.6666666667, 0.5]),
            ("aaabbbccc", "00?11?2?0", [0.5555555556, 0.6387382037, 0.5555555556]),
            ("aabb", "????", [0.0, 0.6666666667, 0.0]),
            ("aaaa", "0000", [1.0, 1.0, 1.0]),
            ("aaaa", "0011", [0.5, 0.0, 1.0]),
            ("aabb", "0000", [0.5, 0.0, 0.5]),
            ("abab", "0011", [0.5, 0.0, 0.5]),
            ("a", "?", [0.0, 1.0, 0.0]),
            ("aaaaabb", "0001100", [0.5714285714, 0.1964782625, 0.7142857143]),
        ];
        for (truth, found, expected) in cases {
            assert_abs_diff_eq!(scores(truth, found)[..], expected[..], epsilon = 1e-9);
        }
    }

    #[test]
    fn unknown_items_are_not_counted_as_clusters() {
        assert_eq!(agreement(&[1, 2, 3], &[Some(7), None, Some(7)]).unwrap().clusters, 1);
    }
}
