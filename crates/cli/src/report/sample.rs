//! Choosing what to show when there is too much.

/// Every index below `len` once, in an order whose every beginning is spread over the whole range.
///
/// The step is the golden section, which unlike a plain stride does not beat against a scan's rows.
pub fn scattered(len: usize) -> impl Iterator<Item = usize> {
    fn coprime(a: usize, b: usize) -> bool {
        if b == 0 { a == 1 } else { coprime(b, a % b) }
    }
    let golden = (len as f64 * 0.618_033_988_75) as usize;
    let step = (golden..).find(|&step| coprime(len, step)).unwrap_or(1);
    std::iter::successors(Some(0), move |index| (index + step).checked_rem(len)).take(len)
}

/// At most `count` indices below `len`, evenly spaced and ascending.
pub fn evenly(len: usize, count: usize) -> impl ExactSizeIterator<Item = usize> {
    let count = count.min(len);
    (0..count).map(move |index| index * len / count)
}

/// How much of each size fits in a budget, when the largest are cut first.
pub fn fair_shares(sizes: &[usize], mut budget: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| sizes[index]);
    let mut shares = vec![0; sizes.len()];
    for (served, &index) in order.iter().enumerate() {
        shares[index] = sizes[index].min(budget / (sizes.len() - served));
        budget -= shares[index];
    }
    shares
}

/// At most `budget` members of some groups, in their order: small groups whole, large ones thinned.
pub fn of_each_group<T: Copy>(groups: &[&[T]], budget: usize) -> Vec<T> {
    let sizes: Vec<_> = groups.iter().map(|group| group.len()).collect();
    let shares = groups.iter().zip(fair_shares(&sizes, budget));
    shares.flat_map(|(group, share)| evenly(group.len(), share).map(|index| group[index])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scattering_visits_every_index_once() {
        for len in 0..200 {
            let mut indices: Vec<_> = scattered(len).collect();
            indices.sort_unstable();
            assert!(indices.into_iter().eq(0..len));
        }
    }

    #[test]
    fn what_small_groups_leave_goes_to_large_ones() {
        assert_eq!(fair_shares(&[100, 2, 50, 0], 30), [14, 2, 14, 0]);
        assert_eq!(fair_shares(&[5, 2], 30), [5, 2]);
        assert_eq!(of_each_group(&[&[1, 2, 3, 4, 5, 6], &[7]], 4), [1, 3, 5, 7]);
    }
}
