//! A transform of the counts whose mean does not depend on sequencing depth.
//!
//! A feature with c reads would still be seen with the chance h = 1 − (1 − u)ᶜ if each read were kept with
//! the chance u. Where u brings every sample to one depth, the mean of h depends on abundance alone,
//! and no read is thrown away. A fold change is undone just as exactly, by a further factor in u.

use faer::linalg::solvers::Solve;
use faer::{Col, Side};
use ratiomics_core::{Matrix, summary};
use ratiomics_model::ModelMatrix;

/// The depths fall by this factor, from this quantile of the samples' own, to this many reads.
const STEP: f64 = 3.0;
const DEEPEST: f64 = 0.25;
const SHALLOWEST: f64 = 3.0;
/// Of the trace. With less, the weights fit the gaps between the groups of a large change.
const RIDGE: f64 = 0.3;

/// For each sample, the chance that a read is kept at each of several depths.
pub(crate) struct Depths(Matrix);

impl Depths {
    pub fn new(depths: &[f64]) -> Self {
        let deepest =
            summary::quantile(&summary::sorted(depths.iter().copied()), DEEPEST).max(SHALLOWEST);
        let count = 1 + (deepest / SHALLOWEST).log(STEP) as usize;
        Self(Matrix::from_fn(depths.len(), count, |sample, k| {
            (deepest / STEP.powi(k as i32) / depths[sample]).min(0.999)
        }))
    }
}

/// The chance of seeing one feature, as a weighted sum over the depths that rises by 1 with its log abundance.
pub(crate) struct Detection<'a> {
    depths: &'a Depths,
    /// The samples that have reads, with their counts.
    pub reads: Vec<(usize, f64)>,
    weights: Vec<f64>,
}

impl<'a> Detection<'a> {
    /// Weighs the depths so as to measure a change most precisely. That does not look at the tested term.
    pub fn new(
        counts: impl Iterator<Item = f64>,
        depths: &'a Depths,
        nuisance: &ModelMatrix,
    ) -> Self {
        let reads = Vec::from_iter(counts.enumerate().filter(|&(_, count)| count > 0.0));
        let (samples, size) = (depths.0.row_count(), depths.0.column_count());
        let (mut chances, mut slopes) = (Matrix::zeros(size, samples), vec![0.0; size]);
        for &(sample, count) in &reads {
            for (k, &kept) in depths.0.row(sample).iter().enumerate() {
                let (chance, slope) = seen(count, kept);
                chances[(k, sample)] = chance;
                slopes[k] += slope / samples as f64;
            }
        }
        (0..size).for_each(|k| nuisance.residualise(chances.row_mut(k)));
        let ridge = RIDGE * summary::dot(chances.values(), chances.values()) + 1e-12;
        let covariance = Matrix::from_fn(size, size, |j, k| {
            summary::dot(chances.row(j), chances.row(k)) + f64::from(j == k) * ridge
        });
        let factor =
            covariance.view().llt(Side::Lower).expect("the ridge makes it positive definite");
        let weights = factor.solve(Col::from_fn(size, |k| slopes[k]));
        // Without negative weights the sum rises with every read, and so has one root to find.
        let weights = Vec::from_iter(weights.iter().map(|weight| weight.max(0.0)));
        let slope = summary::dot(&weights, &slopes).max(f64::MIN_POSITIVE);
        Self { depths, reads, weights: weights.iter().map(|weight| weight / slope).collect() }
    }

    /// Each sample's value when this `proportion` of its reads is kept, and their mean slope in log abundance.
    pub fn values(&self, proportions: &[f64]) -> (Vec<f64>, f64) {
        let (mut values, mut slopes) = (vec![0.0; proportions.len()], 0.0);
        for &(sample, count) in &self.reads {
            for (kept, weight) in self
                .depths
                .0
                .row(sample)
                .iter()
                .zip(&self.weights)
                .filter(|(_, weight)| **weight > 0.0)
            {
                let (chance, slope) = seen(count, kept * proportions[sample]);
                values[sample] += weight * chance;
                slopes += weight * slope;
            }
        }
        (values, slopes / proportions.len() as f64)
    }

    /// The value of a single read in a sample.
    pub fn of_one_read(&self, sample: usize) -> f64 {
        summary::dot(self.depths.0.row(sample), &self.weights)
    }
}

/// The chance that any of `count` reads is `kept`, and its slope in the logarithm of that.
#[inline]
fn seen(count: f64, kept: f64) -> (f64, f64) {
    if count * kept > 30.0 {
        return (1.0, 0.0);
    }
    let missed = if count == 1.0 { 1.0 - kept } else { (count * (1.0 - kept).ln()).exp() };
    (1.0 - missed, count * kept * missed / (1.0 - kept))
}

/// The proportion of each sample's reads that is left when these log fold changes with the `columns` are undone.
pub(crate) fn undoing(columns: &[Vec<f64>], changes: &[f64]) -> Vec<f64> {
    let log = |sample: usize| {
        columns.iter().zip(changes).map(|(column, change)| column[sample] * change).sum::<f64>()
    };
    let logs = Vec::from_iter((0..columns[0].len()).map(log));
    let least = logs.iter().copied().fold(f64::MAX, f64::min);
    logs.iter().map(|log| (least - log).exp()).collect()
}
