use ratiomics_core::{DataError, Matrix, Partition, pairs};
use rayon::prelude::*;

use crate::DistanceError;
use crate::triangle::Triangle;

/// The distances between all pairs of samples: finite and at least 0, but not always metric.
#[derive(Clone, Debug, PartialEq)]
pub struct DistanceMatrix {
    samples: usize,
    condensed: Vec<f64>,
}

impl DistanceMatrix {
    /// Takes the distances in [condensed order](pairs).
    pub fn new(samples: usize, condensed: Vec<f64>) -> Result<Self, DistanceError> {
        DataError::check_shape("distances", pairs::count(samples), condensed.len())?;
        let mut cells = pairs::all(samples).zip(&condensed);
        match cells.find(|(_, value)| !(0.0..=f64::MAX).contains(value)) {
            Some(((one, other), &value)) => {
                Err(DistanceError::NotADistance { one: one + 1, other: other + 1, value })
            }
            None => Ok(Self { samples, condensed }),
        }
    }

    /// Each distance replaced by its rank. Those equal to ten digits share the mean of their ranks.
    pub fn ranked(mut self) -> Self {
        // A distance and its place in one integer: half the memory of a pair, and faster to sort.
        let place_bits = usize::BITS - self.condensed.len().leading_zeros();
        let largest = self.condensed.iter().copied().fold(1e-300, f64::max);
        let scale = 2_f64.powi((63 - place_bits).min(35) as i32) / largest;
        let key = |(place, distance): (usize, &f64)| {
            ((distance * scale + 0.5) as u64) << place_bits | place as u64
        };
        let mut keys = Vec::from_iter(self.condensed.iter().enumerate().map(key));
        keys.par_sort_unstable();
        let mut below = 0;
        for tied in keys.chunk_by(|one, other| one >> place_bits == other >> place_bits) {
            let rank = below as f64 + (tied.len() + 1) as f64 / 2.0;
            tied.iter()
                .for_each(|key| self.condensed[(key & ((1 << place_bits) - 1)) as usize] = rank);
            below += tied.len();
        }
        self
    }

    /// The distances between the given samples, in the given order.
    pub fn select(&self, samples: &[usize]) -> Self {
        let distance = |(one, other): (usize, usize)| self.get(samples[one], samples[other]);
        Self {
            samples: samples.len(),
            condensed: pairs::all(samples.len()).map(distance).collect(),
        }
    }

    /// The distances once the centroids of all `strata` are moved to one point.
    pub fn aligned(mut self, strata: &Partition) -> Self {
        if strata.level_count() == 1 {
            return self;
        }
        let stratum = |sample: usize| strata.codes()[sample] as usize;
        // The mean squared distance from each sample, and then from each stratum, to each stratum.
        let mut to = Matrix::zeros(self.samples, strata.level_count());
        for ((i, k), distance) in pairs::all(self.samples).zip(&self.condensed) {
            to[(i, stratum(k))] += distance.powi(2) / strata.sizes()[stratum(k)] as f64;
            to[(k, stratum(i))] += distance.powi(2) / strata.sizes()[stratum(i)] as f64;
        }
        let between = strata.mean_rows(&to);
        let squared_length =
            |i: usize| to[(i, stratum(i))] - between[(stratum(i), stratum(i))] / 2.0;
        for ((i, k), distance) in pairs::all(self.samples).zip(&mut self.condensed) {
            let (own, other) = (stratum(i), stratum(k));
            let product = to[(i, other)] + to[(k, own)] - between[(own, other)] - distance.powi(2);
            *distance = (squared_length(i) + squared_length(k) - product).max(0.0).sqrt();
        }
        self
    }

    pub(crate) fn into_triangle(mut self, function: impl Fn(f64) -> f64) -> Triangle {
        self.condensed.iter_mut().for_each(|value| *value = function(*value));
        Triangle { samples: self.samples, values: self.condensed }
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.samples
    }

    /// The distances in [condensed order](pairs).
    pub fn condensed(&self) -> &[f64] {
        &self.condensed
    }

    /// The distance between two samples.
    pub fn get(&self, one: usize, other: usize) -> f64 {
        if one == other { 0.0 } else { self.condensed[pairs::index(self.samples, one, other)] }
    }
}
