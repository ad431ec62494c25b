//! The two summaries that the parts are made of: soft histograms and quantiles.

use std::ops::Range;

/// The two of `nodes` evenly spaced nodes that share the vote of a value from 0 to 1.
#[inline(always)]
pub(crate) fn shares(value: f32, nodes: usize) -> [(usize, f32); 2] {
    let place = value.clamp(0.0, 1.0) * (nodes - 1) as f32;
    let below = (place as u32).min(nodes as u32 - 2);
    let above = place - below as f32;
    [(below as usize, 1.0 - above), (below as usize + 1, above)]
}

/// Scales votes to sum to 1, unless there are none.
pub(crate) fn normalize(votes: &mut [f32]) {
    let total: f32 = votes.iter().sum();
    if total > 0.0 {
        votes.iter_mut().for_each(|vote| *vote /= total);
    }
}

/// The root of each bin's share. Distances between these are Hellinger's, under which a small
/// patch of a rare colour still counts.
pub(crate) fn root_shares(mut votes: Vec<f32>) -> Vec<f32> {
    normalize(&mut votes);
    votes.iter_mut().for_each(|share| *share = share.sqrt());
    votes
}

/// `count` runs of nearly equal length that cover `items`. Items repeat when they are too few.
pub(crate) fn runs(items: usize, count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).map(move |run| {
        let start = run * items / count;
        start..((run + 1) * items / count).max(start + 1).min(items)
    })
}

/// Zero for no values.
pub(crate) fn mean(values: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = values.len().max(1);
    values.sum::<f32>() / count as f32
}

/// The mean of each of `count` equal slices of the sorted values. Unlike a histogram, it moves in
/// step with the values however far they shift.
pub(crate) fn quantile_means(values: impl Iterator<Item = f32>, count: usize) -> Vec<f32> {
    // Integers sort faster than floats. This map keeps their order and is its own inverse.
    let flip = |bits: i32| bits ^ ((bits >> 31).cast_unsigned() >> 1).cast_signed();
    let mut keys: Vec<i32> = values.map(|value| flip(value.to_bits().cast_signed())).collect();
    keys.sort_unstable();
    let value = |&key: &i32| f32::from_bits(flip(key).cast_unsigned());
    runs(keys.len(), count).map(|run| mean(keys[run].iter().map(value))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantile_means_order_negative_values_and_stretch_few() {
        assert_eq!(quantile_means([3.0, -1.0, -5.0, 1.0].into_iter(), 2), [-3.0, 2.0]);
        assert_eq!(quantile_means([2.0, 1.0].into_iter(), 4), [1.0, 1.0, 2.0, 2.0]);
        assert_eq!(quantile_means([].into_iter(), 2), [0.0, 0.0]);
    }
}
