//! Histograms in which a value shares its vote between the two nearest bins.

/// The two of `count` evenly spaced bins, from `low` to `high`, that a value lies between, and the
/// share of each. A value beyond either end goes wholly to the last bin there.
pub(crate) fn between(value: f32, count: usize, low: f32, high: f32) -> [(usize, f32); 2] {
    // Unlike `clamp`, these take NaN to a bound.
    let last = (count - 1) as f32;
    let position = ((value - low) / (high - low) * last).max(0.0).min(last);
    let below = (position as usize).min(count - 2);
    let upper = position - below as f32;
    [(below, 1.0 - upper), (below + 1, upper)]
}

/// The root of each bin's share of `votes`, which lets the thinly filled bins count too.
pub(crate) fn root_shares<const N: usize>(bins: [f32; N], votes: usize) -> [f32; N] {
    bins.map(|bin| (bin / votes as f32).sqrt())
}
