//! Splits, and the search for one in a single node.
//!
//! With a target centred in the node, let C be its sum and L the number of draws above a cut, out
//! of W in all. The cut lowers the sum of squares by W C² / (L (W − L)).

use std::hint::select_unpredictable;

use rand::RngExt;
use ratiomics_core::Seed;

use crate::node::{Counts, Node};
use crate::{Features, Response, set};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Split {
    pub feature: usize,
    pub threshold: f64,
    /// Values above the threshold have ranks below this.
    pub rank: u16,
    /// The fall in the targets' sum of squares.
    pub gain: f64,
    /// The draws above the threshold, if the search happens to know them.
    pub above: Option<Counts>,
}

impl Split {
    /// The cut midway between the values of two ranks.
    #[inline(always)]
    pub fn between(features: &Features, feature: usize, above: u16, below: u16, gain: f64) -> Self {
        let values = &features.values(feature)[usize::from(above)..=usize::from(below)];
        let (high, low) = (values[0], values[values.len() - 1]);
        // Between neighbouring floats, the midpoint may round up.
        let threshold = Some(high.midpoint(low)).filter(|&middle| middle < high).unwrap_or(low);
        // Samples outside the node may lie between the two.
        let rank = above + values.partition_point(|&value| value > threshold) as u16;
        Self { feature, threshold, rank, gain, above: None }
    }
}

/// Searches a small node of a large study, in time that depends on the node's size and not on the study's.
#[derive(Debug, Default)]
pub(crate) struct Splitter {
    samples: Vec<u16>,
    /// For each of those samples: its draws, and those times each centred target.
    terms: Vec<f64>,
    /// A rank above a place in `samples`.
    keys: Vec<u32>,
    /// By target: the centred sums above the present cut.
    sums: Vec<f64>,
}

/// The draws above a cut.
struct Side<'a> {
    size: f64,
    sums: &'a mut [f64],
}

impl<'a> Side<'a> {
    #[inline(always)]
    fn empty(sums: &'a mut [f64]) -> Self {
        sums.fill(0.0);
        Self { size: 0.0, sums }
    }

    #[inline(always)]
    fn add(&mut self, terms: &[f64], place: usize) {
        let row = 1 + self.sums.len();
        let terms = &terms[place * row..][..row];
        self.size += terms[0];
        self.sums.iter_mut().zip(&terms[1..]).for_each(|(sum, term)| *sum += term);
    }

    #[inline(always)]
    fn gain(&self, node: &Node) -> f64 {
        let (whole, squares) = (f64::from(node.size), self.sums.iter().map(|sum| sum * sum));
        whole * squares.sum::<f64>() / (self.size * (whole - self.size))
    }

    /// The best cut between sorted `keys` that splits no tie and beats `bar`: its gain, and the key above it.
    #[inline(always)]
    fn descend(mut self, keys: &[u32], terms: &[f64], node: &Node, bar: f64) -> (f64, usize) {
        let mut best = (bar, 0);
        for (place, &[key, next]) in keys.array_windows().enumerate() {
            self.add(terms, usize::from(key as u16));
            let gain = self.gain(node);
            let is_better = (gain > best.0) & (key >> 16 != next >> 16);
            best = select_unpredictable(is_better, (gain, place), best);
        }
        best
    }
}

impl Splitter {
    /// Roughly the cycles that [`Splitter::best`] takes for each candidate.
    pub fn cost(node: &Node) -> usize {
        40 + 12 * node.size as usize
    }

    fn list(&mut self, node: &Node, response: &Response) {
        self.samples.clear();
        self.terms.clear();
        self.sums.resize(node.means.len(), 0.0);
        set::for_each(node.set, |sample| {
            let draws = f64::from(node.draws[sample]);
            self.samples.push(sample as u16);
            self.terms.push(draws);
            for (target, mean) in node.means.iter().enumerate() {
                self.terms.push(draws * (response.targets[(target, sample)] - mean));
            }
        });
    }

    /// The best cut that splits no tie; the first of equals.
    pub fn best(
        &mut self,
        features: &Features,
        response: &Response,
        node: &Node,
        candidates: &[u32],
    ) -> Option<Split> {
        self.list(node, response);
        let Self { samples, terms, keys, sums } = self;
        keys.resize(samples.len() + 1, 0);
        let (mut most, mut best) = (-1.0, None);
        for feature in candidates.iter().map(|&feature| feature as usize) {
            let ranks = features.ranks(feature);
            // Only the samples above the lowest value are sorted. One key then stands for the rest.
            let (lowest, mut count) = (ranks[usize::from(features.end_mark())], 0);
            for (place, &sample) in (0..).zip(samples.iter()) {
                let rank = ranks[usize::from(sample)];
                keys[count] = u32::from(rank) << 16 | place;
                count += usize::from(rank != lowest);
            }
            keys[..count].sort_unstable();
            keys[count] = u32::from(lowest) << 16;
            let keys = &keys[..samples.len().min(count + 1)];
            // With a single target, as is usual, its sum can stay in a register.
            let (gain, place) = match &mut sums[..] {
                [_] => Side::empty(&mut [0.0]).descend(keys, terms, node, most),
                sums => Side::empty(sums).descend(keys, terms, node, most),
            };
            if gain > most {
                (most, best) = (gain, Some((feature, keys[place] >> 16, keys[place + 1] >> 16)));
            }
        }
        let (feature, above, below) = best?;
        Some(Split::between(features, feature, above as u16, below as u16, most))
    }

    /// The best of one uniform threshold for each candidate.
    pub fn random(
        &mut self,
        features: &Features,
        response: &Response,
        node: &Node,
        candidates: &[u32],
        seed: Seed,
    ) -> Option<Split> {
        self.list(node, response);
        let mut generator = seed.generator();
        let mut best: Option<Split> = None;
        for feature in candidates.iter().map(|&feature| feature as usize) {
            let (ranks, values) = (features.ranks(feature), features.values(feature));
            let own = self.samples.iter().map(|&sample| ranks[usize::from(sample)]);
            let (first, last) =
                own.fold((u16::MAX, 0), |(first, last), rank| (first.min(rank), last.max(rank)));
            if first == last {
                continue;
            }
            let (highest, lowest, fraction) =
                (values[usize::from(first)], values[usize::from(last)], generator.random::<f64>());
            let threshold = (lowest * (1.0 - fraction) + highest * fraction)
                .min(highest.next_down())
                .max(lowest);
            let rank = values.partition_point(|&value| value > threshold) as u16;

            let mut side = Side::empty(&mut self.sums);
            for (place, &sample) in self.samples.iter().enumerate() {
                if ranks[usize::from(sample)] < rank {
                    side.add(&self.terms, place);
                }
            }
            let gain = side.gain(node);
            if best.is_none_or(|best| gain > best.gain) {
                best = Some(Split { feature, threshold, rank, gain, above: None });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests;
