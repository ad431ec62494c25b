//! Order statistics.

/// The value that `share` of the values lie below, or `None` if there are none.
///
/// It takes linear time. The order is that of [`f32::total_cmp`], so NaN does not panic.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut keys: Vec<_> = values.into_iter().map(ordered).collect();
    let rank = ((keys.len() as f32 * share) as usize).min(keys.len().checked_sub(1)?);
    let key = *keys.select_nth_unstable(rank).1;
    Some(f32::from_bits(ordered(f32::from_bits(key as u32)) as u32))
}

/// An integer that orders as the number does. Applied to its own bits, it gives the number's back.
#[inline(always)]
pub(crate) fn ordered(value: f32) -> i32 {
    let bits = value.to_bits() as i32;
    bits ^ (bits >> 31 & i32::MAX)
}
