//! Splits, and the search for one in a single node.
//!
//! With a target centred in the node, let C be its sum and L the number of draws above a cut, out
//! of W in all. The cut lowers the sum of squares by W C² / (L (W − L)).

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
    /// A rank above a sample.
    keys: Vec<u32>,
    side: Side,
}

/// The draws above a cut.
#[derive(Debug, Default)]
struct Side {
    size: f64,
    sums: Vec<f64>,
}

impl Side {
    fn clear(&mut self, node: &Node) {
        self.size = 0.0;
        self.sums.clear();
        self.sums.resize(node.means.len(), 0.0);
    }

    #[inline]
    fn add(&mut self, sample: usize, node: &Node, response: &Response) {
        let draws = f64::from(node.draws[sample]);
        self.size += draws;
        for (target, (sum, mean)) in self.sums.iter_mut().zip(node.means).enumerate() {
            *sum += draws * (response.targets[(target, sample)] - mean);
        }
    }

    #[inline]
    fn gain(&self, node: &Node) -> f64 {
        let (whole, squares) = (f64::from(node.size), self.sums.iter().map(|sum| sum * sum));
        whole * squares.sum::<f64>() / (self.size * (whole - self.size))
    }
}

impl Splitter {
    /// Roughly the cycles that [`Splitter::best`] takes for each candidate.
    pub fn cost(node: &Node) -> usize {
        40 + 12 * node.size as usize
    }

    fn list(&mut self, node: &Node) {
        self.samples.clear();
        set::for_each(node.set, |sample| self.samples.push(sample as u16));
    }

    /// The best cut that parts no tie; the first of equals.
    pub fn best(
        &mut self,
        features: &Features,
        response: &Response,
        node: &Node,
        candidates: &[u32],
    ) -> Option<Split> {
        self.list(node);
        self.keys.resize(self.samples.len() + 1, 0);
        let mut best: Option<(f64, usize, u16, u16)> = None;
        for feature in candidates.iter().map(|&feature| feature as usize) {
            let ranks = features.ranks(feature);
            // Only the samples above the lowest value are sorted. One key then stands for the rest.
            let (lowest, mut count) = (ranks[usize::from(features.end_mark())], 0);
            for &sample in &self.samples {
                let rank = ranks[usize::from(sample)];
                self.keys[count] = u32::from(rank) << 16 | u32::from(sample);
                count += usize::from(rank != lowest);
            }
            self.keys[..count].sort_unstable();
            self.keys[count] = u32::from(lowest) << 16;
            self.side.clear(node);
            for &[key, next] in self.keys[..self.samples.len().min(count + 1)].array_windows() {
                self.side.add(usize::from(key as u16), node, response);
                let (above, below, gain) =
                    ((key >> 16) as u16, (next >> 16) as u16, self.side.gain(node));
                if best.is_none_or(|(most, ..)| gain > most) && above != below {
                    best = Some((gain, feature, above, below));
                }
            }
        }
        best.map(|(gain, feature, above, below)| {
            Split::between(features, feature, above, below, gain)
        })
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
        self.list(node);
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
            let (highest, lowest, share) =
                (values[usize::from(first)], values[usize::from(last)], generator.random::<f64>());
            let threshold =
                (lowest * (1.0 - share) + highest * share).min(highest.next_down()).max(lowest);
            let rank = values.partition_point(|&value| value > threshold) as u16;

            self.side.clear(node);
            for sample in self
                .samples
                .iter()
                .map(|&sample| usize::from(sample))
                .filter(|&sample| ranks[sample] < rank)
            {
                self.side.add(sample, node, response);
            }
            let gain = self.side.gain(node);
            if best.is_none_or(|best| gain > best.gain) {
                best = Some(Split { feature, threshold, rank, gain, above: None });
            }
        }
        best
    }
}

#[cfg(test)]
mod tests;
