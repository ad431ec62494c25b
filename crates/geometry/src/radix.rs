//! Radix sort of packed entries.

use std::ops::Range;

/// The widest digit: its counters and the lines being written still fit the first-level cache.
const DIGIT_BITS: u32 = 11;

/// Below this many entries, clearing the counters costs more than comparing.
const FEW: usize = 256;

/// Sorts entries that are already in order of the bits below `bits`, and have none above.
pub(crate) fn sort_by_bits(entries: &mut Vec<u64>, bits: Range<u32>) {
    if entries.len() < FEW {
        return entries.sort_unstable();
    }
    let total = bits.end - bits.start;
    let width = total.div_ceil(total.div_ceil(DIGIT_BITS).max(1)).max(1);
    let mut spare = vec![0; entries.len()];
    for shift in bits.step_by(width as usize) {
        let digit = |entry: u64| (entry >> shift) as usize % (1 << width) % (1 << DIGIT_BITS);
        let mut next = [0_u32; 1 << DIGIT_BITS];
        entries.iter().for_each(|&entry| next[digit(entry)] += 1);
        let mut start = 0;
        next[..1 << width].iter_mut().for_each(|slot| start += std::mem::replace(slot, start));
        for &entry in entries.iter() {
            let slot = &mut next[digit(entry)];
            spare[*slot as usize] = entry;
            *slot += 1;
        }
        std::mem::swap(entries, &mut spare);
    }
}
