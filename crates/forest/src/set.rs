//! Sets of samples as bits. Splitting a node is then a few vector comparisons.

use fearless_simd::{prelude::*, u16x32};

/// The samples in one word of a set.
pub(crate) const WORD: usize = 64;

/// A set has a whole number of these, with room for the end mark after the samples.
pub(crate) const TABLE_BITS: usize = 2 * WORD;

pub(crate) fn words_for(samples: usize) -> usize {
    (samples + 1).next_multiple_of(TABLE_BITS) / WORD
}

#[inline(always)]
pub(crate) fn contains(set: &[u64], sample: usize) -> bool {
    set[sample / WORD] >> (sample % WORD) & 1 == 1
}

/// Visits the samples of a set, in rising order.
#[inline(always)]
pub(crate) fn for_each(set: &[u64], visit: impl FnMut(usize)) {
    for_each_in(set.iter().copied(), visit);
}

/// [`for_each`], for a set that is given word by word.
#[inline(always)]
pub(crate) fn for_each_in(words: impl Iterator<Item = u64>, mut visit: impl FnMut(usize)) {
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            visit(WORD * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

/// The words of the samples that are in both sets.
#[inline(always)]
pub(crate) fn both(one: &[u64], other: &[u64]) -> impl Iterator<Item = u64> {
    one.iter().zip(other).map(|(one, other)| one & other)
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
    for ((ranks, node), moved) in ranks.as_chunks::<WORD>().0.iter().zip(node).zip(moved) {
        let low = u16x32::from_slice(simd, &ranks[..32]).simd_lt(rank).to_bitmask();
        let high = u16x32::from_slice(simd, &ranks[32..]).simd_lt(rank).to_bitmask();
        *moved = *node & (low | high << 32);
        *node ^= *moved;
    }
}
