//! The SIMD kernel for one node by itself: its candidates' cuts end to end, sixteen at a time.

mod gather;
mod terms;

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u16x16, u64x8};
use ratiomics_core::simd::LANES;

use self::gather::Lists;
use self::terms::Terms;
use crate::node::{Counts, Node};
use crate::split::Split;
use crate::{Features, Response};

/// The gain of a place where no cut is possible.
const NO_CUT: f32 = -1.0;
/// After this many best cuts that split a tie, the data are taken to be full of ties.
const MOST_ATTEMPTS: usize = 5;

#[derive(Debug, Default)]
pub(crate) struct Scan {
    lists: Lists,
    terms: Terms,
    /// The sums of the terms along each list.
    sums: Vec<u64>,
    /// The gain of a cut after each entry, up to a factor.
    gains: Vec<f32>,
    /// What turns those into gains.
    factor: f64,
}

impl Scan {
    pub fn reserve(&mut self, features: &Features, mtry: usize) {
        self.lists.reserve(features, mtry);
        self.sums.resize(self.lists.samples.len(), 0);
        self.gains.resize(self.lists.samples.len(), 0.0);
    }

    /// Roughly the cycles that [`Scan::best`] takes for each candidate, besides those for the node's own samples.
    pub fn cost(features: &Features) -> usize {
        2 * Lists::cost(features)
    }

    #[inline]
    pub fn start_tree(&mut self, response: &Response, draws: &[u32]) {
        self.terms.start_tree(response, draws);
    }

    /// The best cut that splits no tie.
    #[inline]
    pub fn best(
        &mut self,
        level: Level,
        features: &Features,
        response: &Response,
        node: &Node,
        candidates: &[u32],
    ) -> Option<Split> {
        self.lists.gather(level, features, candidates, node.set);
        let score = dispatch!(level, simd => self.score(simd, features, response, node));
        let (entry, split) =
            dispatch!(level, simd => self.choose(simd, features, candidates, score))?;
        let (sum, is_counted) = (self.sums[entry], response.is_binary());
        Some(Split {
            above: is_counted.then_some(Counts { draws: sum as u32, cases: (sum >> 32) as u32 }),
            ..split
        })
    }

    /// Scores a cut after every entry of the lists, even between ties, and returns the best score.
    #[inline(always)]
    fn score<S: Simd>(
        &mut self,
        simd: S,
        features: &Features,
        response: &Response,
        node: &Node,
    ) -> f32 {
        let padded = self.lists.len.next_multiple_of(LANES);
        let (zero, no_cut) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, NO_CUT));
        let mut best = no_cut;

        for target in 0..response.width() {
            let (unit, mean) = self.terms.start_target(response, node, target);
            self.factor = f64::from(node.size) * unit * unit;
            self.sum_along_lists(features.end_mark());

            let sums = self.sums[..padded].as_chunks::<LANES>().0;
            let gains = self.gains[..padded].as_chunks_mut::<LANES>().0;
            for (sums, gains) in sums.iter().zip(gains) {
                let low: i32x16<S> = u64x8::from_slice(simd, &sums[..8]).bitcast();
                let (draws, sum) =
                    low.deinterleave(u64x8::from_slice(simd, &sums[8..]).bitcast::<i32x16<S>>());
                let draws: f32x16<S> = draws.to_float();
                let centred = draws.mul_add(-mean as f32, sum.to_float::<f32x16<S>>());
                let balance = draws * (f32x16::splat(simd, node.size as f32) - draws);

                let earlier = if target == 0 { zero } else { f32x16::load_array_ref(simd, gains) };
                let gain =
                    balance.simd_eq(zero).select(no_cut, earlier + centred * centred / balance);
                gain.store_array(gains);
                best = best.max(gain);
            }
        }
        best.reduce_max()
    }

    /// Running sums that start afresh, at 0, at each end mark.
    ///
    /// Each sum waits for the one before, so the two halves of the buffer are run side by side. The
    /// list that straddles the middle is then mended.
    #[inline(always)]
    fn sum_along_lists(&mut self, end_mark: u16) {
        let (len, terms) = (self.lists.len, &*self.terms.0);
        self.lists.samples[len..len + LANES].fill(end_mark);
        let add = |sum: &mut u64, sample: u16| {
            *sum = select_unpredictable(
                sample == end_mark,
                0,
                sum.wrapping_add(terms[usize::from(sample)]),
            );
            *sum
        };
        let padded = len.next_multiple_of(LANES);
        let (early, late) = self.lists.samples[..padded].split_at(padded / 2);
        let (early_sums, late_sums) = self.sums[..padded].split_at_mut(padded / 2);
        let (mut first, mut second) = (0, 0);
        let samples = early.as_chunks::<8>().0.iter().zip(late.as_chunks::<8>().0);
        let sums =
            early_sums.as_chunks_mut::<8>().0.iter_mut().zip(late_sums.as_chunks_mut::<8>().0);
        for ((early, late), (early_sums, late_sums)) in samples.zip(sums) {
            for place in 0..8 {
                early_sums[place] = add(&mut first, early[place]);
                late_sums[place] = add(&mut second, late[place]);
            }
        }
        for (_, sum) in late.iter().zip(late_sums).take_while(|&(&sample, _)| sample != end_mark) {
            *sum = sum.wrapping_add(first);
        }
    }

    /// The best cut that splits no tie, and the entry above it.
    ///
    /// Few lists ever hold the best score, so ties are looked for only in those that do.
    #[inline(always)]
    fn choose<S: Simd>(
        &mut self,
        simd: S,
        features: &Features,
        candidates: &[u32],
        mut best: f32,
    ) -> Option<(usize, Split)> {
        let mut attempts = 0;
        while best >= 0.0 {
            let (entry, candidate) = self.find(simd, features.end_mark(), best);
            let feature = candidates[candidate] as usize;
            let ranks = features.ranks(feature);
            let [above, below] =
                [entry, entry + 1].map(|entry| ranks[usize::from(self.lists.samples[entry])]);
            if above != below {
                let gain = f64::from(self.gains[entry]) * self.factor;
                return Some((entry, Split::between(features, feature, above, below, gain)));
            }
            attempts += 1;
            if attempts < MOST_ATTEMPTS {
                let before = self.lists.samples[..entry]
                    .iter()
                    .rposition(|&sample| sample == features.end_mark());
                self.bar_ties(
                    features,
                    &candidates[candidate..=candidate],
                    before.map_or(0, |end| end + 1),
                );
            } else {
                self.bar_ties(features, candidates, 0);
            }
            let mut most = f32x16::splat(simd, NO_CUT);
            for gains in self.gains[..self.lists.len.next_multiple_of(LANES)].as_chunks().0 {
                most = most.max(f32x16::load_array_ref(simd, gains));
            }
            best = most.reduce_max();
        }
        None
    }

    /// The first entry with this score, and which candidate's list it is in.
    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, end_mark: u16, score: f32) -> (usize, usize) {
        let (mut entry, mut candidate) = (0, 0);
        for (gains, samples) in
            self.gains.as_chunks::<LANES>().0.iter().zip(self.lists.samples.as_chunks().0)
        {
            let is_found = f32x16::load_array_ref(simd, gains).simd_eq(score).to_bitmask();
            let is_end = u16x16::load_array_ref(simd, samples).simd_eq(end_mark).to_bitmask();
            if is_found != 0 {
                let lane = is_found.trailing_zeros();
                return (
                    entry + lane as usize,
                    candidate + (is_end & ((1 << lane) - 1)).count_ones() as usize,
                );
            }
            (entry, candidate) = (entry + LANES, candidate + is_end.count_ones() as usize);
        }
        unreachable!("the score is one of the gains")
    }

    /// Forbids the cuts between equal values in the lists of `candidates`, which begin at `entry`.
    fn bar_ties(&mut self, features: &Features, candidates: &[u32], entry: usize) {
        let mut cuts = self.lists.samples[entry..].windows(2).zip(&mut self.gains[entry..]);
        for &feature in candidates {
            let ranks = features.ranks(feature as usize);
            for (pair, gain) in cuts.by_ref().take_while(|(pair, _)| pair[0] != features.end_mark())
            {
                let is_tie = ranks[usize::from(pair[0])] == ranks[usize::from(pair[1])];
                *gain = select_unpredictable(is_tie, NO_CUT, *gain);
            }
        }
    }
}
