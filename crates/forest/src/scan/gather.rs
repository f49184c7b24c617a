//! Lists a node's samples in the order of each candidate feature.
//!
//! The lists of all candidates go into one buffer, each closed by the end mark. Trees of small
//! studies have lists of a few entries, and a loop for each would spend its time on mispredicted
//! branches.

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u16x8, u16x32};

use crate::Features;
use crate::set::{TABLE_BITS, words_for};

/// Entries are looked up and kept in blocks of this many.
const BLOCK: usize = 32;
/// A list of up to this many is copied as if it had that many, which needs no branch on its length.
const STRIDE: usize = 2 * BLOCK;

/// A byte shuffle looks samples up in one table of bits. A byte can address this many tables.
const MOST_TABLES: usize = 16;

/// For each 8-bit mask, the shuffle that moves the chosen 16-bit lanes to the front.
static COMPRESS: [[u8; 16]; 256] = {
    let mut shuffles = [[0; 16]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        let (mask, lane) = (cell / 8, cell % 8);
        // A lane that is not chosen is overwritten by the next one that is, or ignored.
        let place = (mask as u32 & ((1 << lane) - 1)).count_ones() as usize;
        shuffles[mask][2 * place] = 2 * lane as u8;
        shuffles[mask][2 * place + 1] = 2 * lane as u8 + 1;
        cell += 1;
    }
    shuffles
};

#[derive(Debug, Default)]
pub(crate) struct Lists {
    pub samples: Vec<u16>,

    /// The number of entries in use.
    pub len: usize,
    /// The node's samples and the end mark, as a bit set.
    members: Vec<[u8; TABLE_BITS / 8]>,
    spans: Vec<Span>,

    /// The candidates' whole lists, end to end.
    joined: Vec<u16>,
    /// For each block of those, a bit for each entry that is in the node.
    masks: Vec<u32>,
}

impl Lists {
    /// Makes room for any node of a forest with this many candidates.
    pub fn reserve(&mut self, features: &Features, mtry: usize) {
        let samples = features.sample_count() + 1;
        self.samples.resize(mtry * samples + STRIDE, 0);
        // Entries past the last list are looked up too, so none may be left from a larger study.
        self.joined.clear();
        self.joined.resize(self.samples.len(), 0);
        self.masks.resize(self.samples.len() / BLOCK, 0);
        self.members.resize(words_for(samples - 1) / 2, Default::default());
        self.spans.resize(mtry, Span::default());
    }

    /// Roughly the cycles for each list.
    pub fn cost(features: &Features) -> usize {
        let tables = words_for(features.sample_count()) / 2;
        features.mean_list_length() * (10 + tables.min(2 * MOST_TABLES)) / BLOCK
    }

    /// Picks the node's samples out of the features' sorted lists.
    ///
    /// Where a store goes depends on the data in each step, and processors hold later loads back
    /// until they know. So the steps are separate passes, each with its slow loads out of that chain.
    pub fn gather(&mut self, level: Level, features: &Features, candidates: &[u32], node: &[u64]) {
        let (members, end_mark) =
            (self.members.as_flattened_mut(), usize::from(features.end_mark()));
        members
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip(node)
            .for_each(|(bytes, word)| *bytes = word.to_le_bytes());
        members[end_mark / 8] |= 1 << (end_mark % 8);

        let entries = dispatch!(level, simd => join(simd, features, candidates,  &mut self.spans, &mut self.joined));
        let blocks = &self.joined.as_chunks().0[..entries.div_ceil(BLOCK)];
        let masks = &mut self.masks[..blocks.len()];
        self.len = dispatch!(level, simd => {
            find_members(simd, &self.members, blocks, masks);
            masks[blocks.len() - 1] &= u32::MAX >> (blocks.len() * BLOCK - entries);
            compress(simd, blocks, masks, &mut self.samples)
        });
    }
}

/// Copies the candidates' lists end to end, and returns their length.
#[inline(always)]
fn join<S: Simd>(
    simd: S,
    features: &Features,
    candidates: &[u32],
    spans: &mut [Span],
    joined: &mut [u16],
) -> usize {
    let mut count = 0;
    for (&feature, span) in candidates.iter().zip(spans.iter_mut()) {
        let list = features.span(feature as usize);
        *span = Span { from: list.start, to: count, length: list.end - list.start };
        count += span.length;
    }
    let lists = features.lists.as_slice();
    for span in spans.iter() {
        let (from, to, length) = (span.from as usize, span.to as usize, span.length as usize);
        if length > STRIDE {
            joined[to..][..length].copy_from_slice(&lists[from..][..length]);
        } else {
            let (source, target) = (&lists[from..from + STRIDE], &mut joined[to..to + STRIDE]);
            u16x32::from_slice(simd, &source[..BLOCK]).store_slice(&mut target[..BLOCK]);
            u16x32::from_slice(simd, &source[BLOCK..]).store_slice(&mut target[BLOCK..]);
        }
    }
    count as usize
}

/// Where a candidate's list is copied from and to.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    from: u32,
    to: u32,
    length: u32,
}

#[inline(always)]
fn find_members<S: Simd>(
    simd: S,
    members: &[[u8; TABLE_BITS / 8]],
    blocks: &[[u16; BLOCK]],
    masks: &mut [u32],
) {
    let pairs = blocks.iter().zip(masks);
    match members {
        // The commonest case gets a loop of its own, with the table in a register.
        &[table] => {
            for (block, mask) in pairs {
                *mask = shuffled_mask(simd, &[table], block);
            }
        }
        _ if members.len() <= MOST_TABLES => {
            for (block, mask) in pairs {
                *mask = shuffled_mask(simd, members, block);
            }
        }
        _ => pairs.for_each(|(block, mask)| *mask = plain_mask(members.as_flattened(), block)),
    }
}

/// Copies the masked entries of each block, and returns their number.
#[inline(always)]
fn compress<S: Simd>(
    simd: S,
    blocks: &[[u16; BLOCK]],
    masks: &[u32],
    samples: &mut [u16],
) -> usize {
    let mut len = 0;
    for (block, mask) in blocks.iter().zip(masks) {
        let (window, mut place) = (&mut samples[len..len + BLOCK], 0);
        for (entries, mask) in block.as_chunks::<8>().0.iter().zip(mask.to_le_bytes()) {
            let shuffle = u8x16::load_array_ref(simd, &COMPRESS[usize::from(mask)]);
            u16x8::load_array_ref(simd, entries)
                .swizzle_dyn_within_blocks(shuffle)
                .store_slice(&mut window[place..place + 8]);
            place += mask.count_ones() as usize;
        }
        len += mask.count_ones() as usize;
    }
    len
}

/// A bit for each entry of a block whose sample is in `members`.
#[inline(always)]
fn shuffled_mask<S: Simd>(simd: S, members: &[[u8; TABLE_BITS / 8]], block: &[u16; BLOCK]) -> u32 {
    let (first, second) = u16x32::load_array_ref(simd, block).split();
    let (bytes, bits) =
        ((first >> 3).relaxed_narrow(second >> 3), (first & 7).relaxed_narrow(second & 7));
    let mut found = u8x32::block_splat(u8x16::load_array_ref(simd, &members[0]))
        .swizzle_dyn_within_blocks(bytes & 15);
    let mut table_start = u8x32::splat(simd, 0);
    for table in &members[1..] {
        table_start += 16;
        let table = u8x32::block_splat(u8x16::load_array_ref(simd, table));
        found = (bytes & !15)
            .simd_eq(table_start)
            .select(table.swizzle_dyn_within_blocks(bytes & 15), found);
    }
    let bits = u8x32::from_fn(simd, |lane| 1 << (lane % 8)).swizzle_dyn_within_blocks(bits);
    (found & bits).simd_eq(bits).to_bitmask() as u32
}

#[inline(always)]
fn plain_mask(members: &[u8], block: &[u16; BLOCK]) -> u32 {
    block.iter().rev().fold(0, |mask, &sample| {
        mask << 1 | u32::from(members[usize::from(sample / 8)] >> (sample % 8) & 1)
    })
}
