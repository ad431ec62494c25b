use std::collections::BTreeSet;

use crate::Error;

/// The most true labels times clusters that a [`Confusion`] may hold.
pub const MAX_CELLS: usize = 1 << 24;

/// How many items of each true label fell in each cluster, and the best pairing of the two.
///
/// Rows are the true labels and columns the clusters that occur, both in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Confusion<T> {
    labels: Vec<T>,
    clusters: Vec<usize>,
    counts: Vec<usize>,
    unknown: Vec<usize>,
    matching: Vec<Option<usize>>,
}

impl<T: Ord + Clone> Confusion<T> {
    /// Counts items by their true label and their cluster, where `None` is unknown.
    ///
    /// # Errors
    /// If there are no items, the two lists differ in length, or the table would be too large.
    pub fn new(truth: &[T], found: &[Option<usize>]) -> Result<Self, Error> {
        if truth.len() != found.len() {
            return Err(Error::Length { labels: truth.len(), items: found.len() });
        }
        if truth.is_empty() {
            return Err(Error::Empty("items"));
        }
        let labels = distinct(truth.iter());
        let clusters = distinct(found.iter().flatten());
        if labels.len().saturating_mul(clusters.len()) > MAX_CELLS {
            return Err(Error::TooLarge { labels: labels.len(), clusters: clusters.len() });
        }

        let mut counts = vec![0; labels.len() * clusters.len()];
        let mut unknown = vec![0; labels.len()];
        for (label, cluster) in truth.iter().zip(found) {
            let row = rank(&labels, label);
            match cluster {
                Some(cluster) => counts[row * clusters.len() + rank(&clusters, cluster)] += 1,
                None => unknown[row] += 1,
            }
        }
        let matching = best_matching(&counts, labels.len(), clusters.len());
        Ok(Self { labels, clusters, counts, unknown, matching })
    }
}

impl<T> Confusion<T> {
    /// The true label of each row.
    pub fn labels(&self) -> &[T] {
        &self.labels
    }

    /// The cluster of each column.
    pub fn clusters(&self) -> &[usize] {
        &self.clusters
    }

    /// For each true label, its number of items in each column.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[usize]> {
        let width = self.clusters.len();
        (0..self.labels.len()).map(move |row| &self.counts[row * width..][..width])
    }

    /// For each true label, its number of items in no cluster.
    pub fn unknown(&self) -> &[usize] {
        &self.unknown
    }

    /// For each true label, its column under the one-to-one pairing that gets most items right.
    /// `None` where the clusters ran out.
    pub fn matching(&self) -> &[Option<usize>] {
        &self.matching
    }
}

fn distinct<'a, T: Ord + Clone + 'a>(values: impl Iterator<Item = &'a T>) -> Vec<T> {
    values.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

fn rank<T: Ord>(sorted: &[T], value: &T) -> usize {
    sorted.partition_point(|other| other < value)
}

fn best_matching(counts: &[usize], rows: usize, columns: usize) -> Vec<Option<usize>> {
    let gains = counts.iter().map(|&count| count as f64).collect();
    // The solver fails only on gains that are not finite.
    let (paired_rows, paired_columns) =
        lsap::solve(rows, columns, &gains, true).unwrap_or_default();
    let mut matching = vec![None; rows];
    for (row, column) in paired_rows.into_iter().zip(paired_columns) {
        matching[row] = Some(column);
    }
    matching
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The most items that any one-to-one pairing gets right, by trying them all.
    fn best_by_search(rows: &[&[usize]], taken: u32) -> usize {
        let Some((row, rest)) = rows.split_first() else { return 0 };
        let free = (0..row.len()).filter(|column| taken & (1 << column) == 0);
        free.map(|column| row[column] + best_by_search(rest, taken | (1 << column)))
            .fold(best_by_search(rest, taken), usize::max)
    }

    #[test]
    fn counts_follow_sorted_labels_and_clusters() {
        let found = [Some(usize::MAX), Some(3), None, Some(usize::MAX)];
        let table = Confusion::new(&["cup", "box", "cup", "cup"], &found).unwrap();
        assert_eq!(table.labels(), ["box", "cup"]);
        assert_eq!(table.clusters(), [3, usize::MAX]);
        assert_eq!(table.rows().collect::<Vec<_>>(), [[1, 0], [0, 2]]);
        assert_eq!(table.unknown(), [0, 1]);
        assert_eq!(table.matching(), [Some(0), Some(1)]);
    }

    #[test]
    fn bad_input_is_refused() {
        assert_eq!(Confusion::<u8>::new(&[], &[]), Err(Error::Empty("items")));
        assert_eq!(Confusion::new(&[1], &[]), Err(Error::Length { labels: 1, items: 0 }));
        let (truth, found): (Vec<_>, Vec<_>) = (0..5000).map(|item| (item, Some(item))).unzip();
        let error = Error::TooLarge { labels: 5000, clusters: 5000 };
        assert_eq!(Confusion::new(&truth, &found), Err(error));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(0), ..Default::default() })]
        #[test]
        fn no_pairing_beats_the_matching(
            items in prop::collection::vec((0..5, prop::option::of(0..5_usize)), 1..40),
        ) {
            let (truth, found): (Vec<_>, Vec<_>) = items.into_iter().unzip();
            let table = Confusion::new(&truth, &found).unwrap();
            let best = best_by_search(&table.rows().collect::<Vec<_>>(), 0);
            prop_assert_eq!(table.agreement().accuracy, best as f64 / truth.len() as f64);
        }
    }
}
