//! Radix sort of packed entries.

use std::ops::Range;

use rayon::prelude::*;

/// The widest digit: its counters and the lines being written still fit the first-level cache.
const DIGIT_BITS: u32 = 11;

/// Below this many entries, clearing the counters costs more than comparing.
const FEW: usize = 256;

/// About this many entries are sorted within the second-level cache, by one thread.
const CACHED: usize = 1 << 15;

/// Sorts entries that are already in order of the bits below `bits`, and have none above.
pub(crate) fn sort_by_bits(entries: &mut Vec<u64>, bits: Range<u32>) {
    let mut spare = vec![0; entries.len()];
    if entries.len() <= 2 * CACHED {
        if sort_between(entries, &mut spare, bits) {
            *entries = spare;
        }
        return;
    }
    // Each chunk is dealt into buckets by its leading digit, and each bucket is then sorted alone.
    let width = ((entries.len() / CACHED).ilog2() + 2).min(8).min(bits.len() as u32);
    let lead = bits.end - width..bits.end;
    let chunks = entries.par_chunks(CACHED).zip(spare.par_chunks_mut(CACHED));
    let dealt = chunks.map(|(chunk, dealt)| {
        let ends = deal(chunk, dealt, lead.clone());
        let mut rest = &*dealt;
        let sizes = (0..1 << width).map(|at| ends[at] - if at == 0 { 0 } else { ends[at - 1] });
        sizes.filter_map(|size| rest.split_off(..size as usize)).collect::<Vec<_>>()
    });
    let dealt: Vec<_> = dealt.collect();
    let pieces = |bucket: usize| dealt.iter().map(move |pieces| pieces[bucket]);
    let mut rest = &mut entries[..];
    let sizes = (0..1 << width).map(|bucket| pieces(bucket).map(<[u64]>::len).sum());
    let buckets: Vec<_> = sizes.filter_map(|size: usize| rest.split_off_mut(..size)).collect();
    buckets.into_par_iter().enumerate().for_each_init(Vec::new, |gathered, (bucket, sorted)| {
        gathered.clear();
        pieces(bucket).for_each(|piece| gathered.extend_from_slice(piece));
        if !sort_between(gathered, sorted, bits.start..lead.start) {
            sorted.copy_from_slice(gathered);
        }
    });
}

/// Deals to and fro, least digit first. Says whether the result ended up in `spare`.
fn sort_between<'a>(
    mut entries: &'a mut [u64],
    mut spare: &'a mut [u64],
    bits: Range<u32>,
) -> bool {
    if entries.len() < FEW {
        entries.sort_unstable();
        return false;
    }
    let total = bits.len() as u32;
    let passes = total.div_ceil(DIGIT_BITS);
    for pass in 0..passes {
        let bit = |pass: u32| bits.start + total * pass / passes;
        deal(entries, spare, bit(pass)..bit(pass + 1));
        std::mem::swap(&mut entries, &mut spare);
    }
    passes % 2 == 1
}

/// Copies entries in order of one digit, keeping ties in order. Returns where each value ends.
#[inline]
fn deal(from: &[u64], to: &mut [u64], bits: Range<u32>) -> [u32; 1 << DIGIT_BITS] {
    let values = 1 << bits.len();
    let digit = |entry: u64| ((entry >> bits.start) as usize & (values - 1)) % (1 << DIGIT_BITS);
    let mut next = [0; 1 << DIGIT_BITS];
    from.iter().for_each(|&entry| next[digit(entry)] += 1);
    let mut start = 0;
    next[..values].iter_mut().for_each(|slot| start += std::mem::replace(slot, start));
    for &entry in from {
        let slot = &mut next[digit(entry)];
        to[*slot as usize] = entry;
        *slot += 1;
    }
    next
}
