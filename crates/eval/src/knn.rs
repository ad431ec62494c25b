use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::Error;

/// The commonest label among the `neighbors` nearest examples, given each one's distance and label.
///
/// This serves any distance, and any subset of the examples, as leaving one out needs. A tied vote
/// goes to the label of the nearer example, and equal distances to the earlier one.
///
/// # Errors
/// If there are no examples, `neighbors` is 0, or a distance is NaN.
pub fn knn_vote<T: Ord>(
    examples: impl IntoIterator<Item = (f32, T)>,
    neighbors: usize,
) -> Result<T, Error> {
    if neighbors == 0 {
        return Err(Error::NoNeighbors);
    }
    let mut nearest: Vec<_> = examples.into_iter().enumerate().collect();
    if let Some((index, _)) = nearest.iter().find(|(_, (distance, _))| distance.is_nan()) {
        return Err(Error::NotANumber(*index));
    }
    let by_distance = |(i, (a, _)): &(usize, (f32, T)), (j, (b, _)): &(usize, (f32, T))| {
        a.total_cmp(b).then(i.cmp(j))
    };
    if neighbors < nearest.len() {
        nearest.select_nth_unstable_by(neighbors, by_distance);
        nearest.truncate(neighbors);
    }
    nearest.sort_unstable_by(by_distance);

    let mut votes = BTreeMap::new();
    for (rank, (_, (_, label))) in nearest.into_iter().enumerate() {
        votes.entry(label).or_insert((0_usize, Reverse(rank))).0 += 1;
    }
    let winner = votes.into_iter().max_by_key(|&(_, tally)| tally);
    winner.map(|(label, _)| label).ok_or(Error::Empty("examples"))
}

/// Labels each query by the [vote](knn_vote) of its nearest examples under the L1 distance.
///
/// `examples` and `queries` are row-major matrices of `width` columns.
///
/// # Errors
/// As [`knn_vote`], or if the values do not make whole rows, one for each label.
pub fn knn_classify<T: Ord + Clone + Send + Sync>(
    examples: &[f32],
    labels: &[T],
    queries: &[f32],
    width: usize,
    neighbors: usize,
) -> Result<Vec<T>, Error> {
    for values in [examples.len(), queries.len()] {
        if width == 0 || !values.is_multiple_of(width) {
            return Err(Error::Width { values, width });
        }
    }
    if labels.len() != examples.len() / width {
        return Err(Error::Length { labels: labels.len(), items: examples.len() / width });
    }
    let classify = |query: &[f32]| {
        let distances = examples.chunks_exact(width).map(|example| l1(example, query));
        knn_vote(distances.zip(labels), neighbors).cloned()
    };
    // Collected in order first, so that the error is the same at any thread count.
    queries.par_chunks_exact(width).map(classify).collect::<Vec<_>>().into_iter().collect()
}

/// Separate sums for each lane let the compiler use vector instructions.
fn l1(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 16;
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        sums = std::array::from_fn(|lane| sums[lane] + (a[lane] - b[lane]).abs());
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| (a - b).abs()).chain(sums).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_majority_of_the_nearest_wins() {
        let examples = [(3.0, 'b'), (1.0, 'c'), (9.0, 'c'), (2.0, 'b'), (8.0, 'c')];
        let winners = [1, 2, 3, 4, 99].map(|neighbors| knn_vote(examples, neighbors).unwrap());
        assert_eq!(winners, ['c', 'c', 'b', 'c', 'c']);
    }

    #[test]
    fn l1_equals_the_plain_sum_at_every_width() {
        for width in 0..50 {
            let (a, b): (Vec<_>, Vec<_>) =
                (0..width).map(|i| (i as f32, (i % 7 * 9) as f32)).unzip();
            assert_eq!(l1(&a, &b), a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum::<f32>());
        }
    }

    #[test]
    fn bad_input_is_refused() {
        let refusal = |examples: &[f32], labels: &[u8], width, neighbors| {
            knn_classify(examples, labels, &[0.0, 0.0], width, neighbors).unwrap_err()
        };
        assert_eq!(refusal(&[], &[], 2, 1), Error::Empty("examples"));
        assert_eq!(refusal(&[1.0], &[1], 0, 1), Error::Width { values: 1, width: 0 });
        assert_eq!(refusal(&[1.0], &[1], 2, 1), Error::Width { values: 1, width: 2 });
        assert_eq!(refusal(&[1.0], &[], 1, 1), Error::Length { labels: 0, items: 1 });
        assert_eq!(refusal(&[1.0], &[1], 1, 0), Error::NoNeighbors);
        assert_eq!(refusal(&[1.0, f32::NAN], &[1, 2], 1, 1), Error::NotANumber(1));
    }
}
