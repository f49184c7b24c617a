//! Sets of samples as bits. Splitting a node is then a few vector comparisons.

use fearless_simd::{prelude::*, u16x32};

/// A set has a whole number of these, with room for the end mark after the samples.
pub(crate) const TABLE_BITS: usize = 128;

pub(crate) fn words_for(samples: usize) -> usize {
    (samples + 1).next_multiple_of(TABLE_BITS) / 64
}

/// Visits the samples of a set, in rising order.
#[inline(always)]
pub(crate) fn for_each(set: &[u64], mut visit: impl FnMut(usize)) {
    for_each_with(set, set, |sample, _| visit(sample));
}

/// [`for_each`], also telling whether each sample is in `other`.
#[inline(always)]
pub(crate) fn for_each_with(set: &[u64], other: &[u64], mut visit: impl FnMut(usize, bool)) {
    for (index, (mut word, &other)) in set.iter().copied().zip(other).enumerate() {
        while word != 0 {
            visit(
                64 * index + word.trailing_zeros() as usize,
                other >> word.trailing_zeros() & 1 == 1,
            );
            word &= word - 1;
        }
    }
}

/// Moves the samples of `node` whose rank is below `rank` to `moved`. `ranks` may run on past the
/// last sample, and must fill the last word.
#[inline(always)]
pub(crate) fn divide<S: Simd>(
    simd: S,
    ranks: &[u16],
    rank: u16,
    node: &mut [u64],
    moved: &mut [u64],
) {
    for ((ranks, node), moved) in ranks.as_chunks::<64>().0.iter().zip(node).zip(moved) {
        let low = u16x32::from_slice(simd, &ranks[..32]).simd_lt(rank).to_bitmask();
        let high = u16x32::from_slice(simd, &ranks[32..]).simd_lt(rank).to_bitmask();
        *moved = *node & (low | high << 32);
        *node ^= *moved;
    }
}
