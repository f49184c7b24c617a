//! Sets of samples as bits. Splitting a node is then a few vector comparisons.

use fearless_simd::{prelude::*, u16x32};

/// A set has a whole number of these, with room for the end mark and the filler after the samples.
pub(crate) const TABLE_BITS: usize = 128;

pub(crate) fn words_for(samples: usize) -> usize {
    (samples + 2).next_multiple_of(TABLE_BITS) / 64
}

/// Overwrites `list` with the samples whose bits are set in `words`.
#[inline(always)]
pub(crate) fn list_into(words: impl Iterator<Item = u64>, list: &mut [u16]) -> &[u16] {
    let mut count = 0;
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            list[count] = (64 * index) as u16 + word.trailing_zeros() as u16;
            word &= word - 1;
            count += 1;
        }
    }
    &list[..count]
}

/// Moves the samples of `node` whose rank is below `rank` to `moved`. `ranks` may run on past the
/// last sample, and must fill the last word.
#[inline(always)]
pub(crate) fn divide<S: Simd>(simd: S, ranks: &[u16], rank: u16, node: &mut [u64], moved: &mut [u64]) {
    for ((ranks, node), moved) in ranks.as_chunks::<64>().0.iter().zip(node).zip(moved) {
        let low = u16x32::from_slice(simd, &ranks[..32]).simd_lt(rank).to_bitmask();
        let high = u16x32::from_slice(simd, &ranks[32..]).simd_lt(rank).to_bitmask();
        *moved = *node & (low | high << 32);
        *node ^= *moved;
    }
}
