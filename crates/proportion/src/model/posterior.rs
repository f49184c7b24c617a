//! The E-step: each sample's true log-abundances, given its counts and a normal prior.
//!
//! A sample has a Gaussian posterior with mean m and independent variances s. With K the prior's
//! precision and r = N softmax(m + s/2) the expected counts, the best one has s = 1/(diag K + r) and
//! x − r = K(m − μ). With s held at 0 the same equation gives the posterior mode.
//!
//! Raising m lowers the best s, which undoes part of the rise in r. Where counts are 0 that is most
//! of it, so every step moves the two together, along the [`curvature`] that allows for it.

use ratiomics_core::summary::{self, centre};
use ratiomics_core::{Matrix, simd};
use rayon::prelude::*;

use crate::{ProportionError, symmetric};

/// Samples are solved in blocks of this many, so that each step is one matrix product.
const BLOCK: usize = 64;
/// The next Newton step mends what a rough solution leaves.
const RESIDUAL_FRACTION: f64 = 0.05;
const MOST_GRADIENT_STEPS: usize = 50;

/// The normal distribution of the centred log-ratios.
#[derive(Clone, Debug)]
pub(super) struct Prior {
    pub mean: Vec<f64>,
    pub covariance: Matrix,
    /// The pseudo-inverse of the covariance.
    pub precision: Matrix,
    /// Of the covariance, without its zero eigenvalue.
    pub log_determinant: f64,
}

impl Prior {
    pub fn new(mean: Vec<f64>, covariance: Matrix) -> Result<Self, ProportionError> {
        // Gives the direction 1 a variance like the others, and takes it out again afterwards.
        let variance = summary::mean(&symmetric::diagonal(&covariance));
        let (inverse, log_determinant) = symmetric::inverse(
            &covariance.clone().map(|value| value + variance / mean.len() as f64),
        )?;
        Ok(Self {
            mean,
            covariance,
            precision: symmetric::centred(inverse),
            log_determinant: log_determinant - variance.ln(),
        })
    }
}

#[derive(Clone, Debug)]
pub(super) struct Posterior {
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
struct Block {
    counts: Matrix,
    /// Each row sums to 0.
    means: Matrix,
    /// All 0 for the mode.
    variances: Matrix,
    is_variational: bool,
}

impl Posterior {
    /// Starts at the logarithms of the counts plus `pseudo_count`.
    pub fn new(counts: &Matrix, pseudo_count: f64, is_variational: bool) -> Self {
        let block = |values: &[f64]| {
            let counts = Matrix::from_fn(
                values.len() / counts.column_count(),
                counts.column_count(),
                |i, j| values[i * counts.column_count() + j],
            );
            let mut means = counts.clone().map(|count| (count + pseudo_count).ln());
            (0..means.row_count()).for_each(|sample| _ = centre(means.row_mut(sample)));
            let variances = counts
                .clone()
                .map(|count| if is_variational { (count + 1.0).recip() } else { 0.0 });
            Block { counts, means, variances, is_variational }
        };
        Self { blocks: counts.values().chunks(BLOCK * counts.column_count()).map(block).collect() }
    }

    /// Takes one Newton step in every sample, and returns the longest.
    pub fn improve(&mut self, prior: &Prior) -> f64 {
        self.blocks.par_iter_mut().map(|block| block.improve(prior)).reduce(|| 0.0, f64::max)
    }

    /// Moves all samples alike, so that each feature's expected total is its observed one, and
    /// returns the longest move.
    ///
    /// That holds at the solution anyway. But a rare feature's samples cling to the prior's mean, and
    /// the mean to them, so that EM alone would take thousands of steps to get there.
    pub fn match_totals(&mut self) -> f64 {
        let totals: Vec<_> = self.blocks.par_iter().map(Block::totals).collect();
        let total =
            |kind: usize, j: usize| totals.iter().map(|(sums, _)| sums[kind][j]).sum::<f64>();
        let shift =
            |j| ((total(0, j) / total(1, j)).ln() * total(1, j) / total(2, j)).clamp(-1.0, 1.0);
        let mut shifts = Vec::from_iter((0..self.blocks[0].counts.column_count()).map(shift));
        centre(&mut shifts);
        for (block, (_, curvatures)) in self.blocks.iter_mut().zip(&totals) {
            for (sample, curvatures) in curvatures.rows().enumerate() {
                block.advance(sample, &shifts, 1.0, curvatures);
            }
        }
        shifts.into_iter().map(f64::abs).fold(0.0, f64::max)
    }

    /// Adds `steps` to the means, row by row.
    pub fn shift(&mut self, steps: &[f64]) {
        let means = self.blocks.iter_mut().flat_map(|block| block.means.values_mut());
        means.zip(steps).for_each(|(mean, step)| *mean += step);
    }

    /// One row for each sample.
    pub fn means(&self) -> Matrix {
        let mut means = Matrix::zeros(0, self.blocks[0].means.column_count());
        self.blocks.iter().flat_map(|block| block.means.rows()).for_each(|row| means.push_row(row));
        means
    }

    /// Each feature's posterior variance, averaged over the samples.
    pub fn mean_variances(&self) -> Vec<f64> {
        let samples: usize = self.blocks.iter().map(|block| block.variances.row_count()).sum();
        let sums = Vec::from_iter(self.blocks.iter().map(|block| block.variances.column_sums()));
        (0..sums[0].len())
            .map(|j| sums.iter().map(|sums| sums[j]).sum::<f64>() / samples as f64)
            .collect()
    }

    /// The terms of the likelihood's lower bound that do not involve the prior.
    pub fn data_terms(&self) -> f64 {
        let mut sum = 0.0;
        for block in &self.blocks {
            for sample in 0..block.counts.row_count() {
                let (counts, means, variances) = (
                    block.counts.row(sample),
                    block.means.row(sample),
                    block.variances.row(sample),
                );
                let log_total =
                    expect_counts(counts, means, variances, &mut vec![0.0; counts.len()]);
                sum += summary::dot(counts, means) - log_total * counts.iter().sum::<f64>();
                sum += if block.is_variational {
                    summary::sum_by(variances, f64::ln) / 2.0
                } else {
                    0.0
                };
            }
        }
        sum
    }
}

impl Block {
    /// Each feature's observed total, expected total and summed curvature, and the curvatures.
    fn totals(&self) -> ([Vec<f64>; 3], Matrix) {
        let mut cells = Matrix::zeros(self.counts.row_count(), self.counts.column_count());
        for (sample, counts) in self.counts.rows().enumerate() {
            expect_counts(
                counts,
                self.means.row(sample),
                self.variances.row(sample),
                cells.row_mut(sample),
            );
        }
        let expected = cells.column_sums();
        for (cell, &variance) in cells.values_mut().iter_mut().zip(self.variances.values()) {
            *cell = curvature(*cell, variance);
        }
        ([self.counts.column_sums(), expected, cells.column_sums()], cells)
    }

    /// Moves one sample's means by a `fraction` of `steps`, and its variances along with them.
    fn advance(&mut self, sample: usize, steps: &[f64], fraction: f64, curvatures: &[f64]) {
        let (means, variances) = (self.means.row_mut(sample), self.variances.row_mut(sample));
        means.iter_mut().zip(steps).for_each(|(mean, step)| *mean += fraction * step);
        centre(means);
        for ((variance, step), curvature) in variances.iter_mut().zip(steps).zip(curvatures) {
            *variance *= 1.0 - (fraction * step * *variance * curvature).min(0.5);
        }
    }

    fn improve(&mut self, prior: &Prior) -> f64 {
        let (samples, feature_count) = (self.counts.row_count(), self.counts.column_count());
        let own_precisions = symmetric::diagonal(&prior.precision);
        let offsets =
            Matrix::from_fn(samples, feature_count, |i, j| self.means[(i, j)] - prior.mean[j]);
        let (mut gradients, mut curvatures) =
            (offsets.times(prior.precision.view()), Matrix::zeros(samples, feature_count));
        let mut longest = 0.0_f64;
        for sample in 0..samples {
            let (counts, means) = (self.counts.row(sample), self.means.row(sample));
            let (variances, expected) =
                (self.variances.row_mut(sample), curvatures.row_mut(sample));
            expect_counts(counts, means, variances, expected);
            if self.is_variational {
                for ((variance, expected), precision) in
                    variances.iter_mut().zip(expected.iter()).zip(&own_precisions)
                {
                    // Newton's step towards s = 1/(K + r). Plain iteration can oscillate, since r grows with s.
                    let target = (precision + expected).recip();
                    let step = (target - *variance) / (1.0 + 0.5 * expected * target * target);
                    longest = longest.max(step.abs());
                    *variance += step.min(1.0);
                }
                expect_counts(counts, means, variances, expected);
            }
            for ((gradient, count), expected) in
                gradients.row_mut(sample).iter_mut().zip(counts).zip(expected.iter())
            {
                *gradient = count - expected - *gradient;
            }
            expected.iter_mut().zip(variances).for_each(|(r, s)| *r = curvature(*r, *s));
        }

        let steps = solve(&prior.precision, &own_precisions, &curvatures, gradients);
        for (sample, step) in steps.rows().enumerate() {
            // The curvature changes by at most e^range along the step, so this fraction always gains.
            let range =
                step.iter().copied().fold(0.0, f64::max) - step.iter().copied().fold(0.0, f64::min);
            let fraction = if range > 0.0 { range.ln_1p() / range } else { 0.0 };
            self.advance(sample, step, fraction, curvatures.row(sample));
            longest = longest.max(range);
        }
        longest
    }
}

/// How fast an expected count r grows with its mean, while its variance s stays at its best.
fn curvature(expected: f64, variance: f64) -> f64 {
    expected / (1.0 + 0.5 * expected * variance * variance)
}

/// Overwrites `expected` with r, and returns the logarithm of the softmax's denominator.
fn expect_counts(counts: &[f64], means: &[f64], variances: &[f64], expected: &mut [f64]) -> f64 {
    for ((expected, mean), variance) in expected.iter_mut().zip(means).zip(variances) {
        *expected = mean + 0.5 * variance;
    }
    simd::exponentiate(expected);
    let total = summary::sum_by(expected, |x| x);
    let scale = summary::sum_by(counts, |x| x) / total;
    expected.iter_mut().for_each(|expected| *expected *= scale);
    total.ln()
}

/// Solves (K + diag r) δ = g for every sample at once, by preconditioned conjugate gradients.
///
/// The true Hessian also has −rrᵀ/N and is singular, but g sums to 0, so this δ solves it too.
fn solve(
    precision: &Matrix,
    own_precisions: &[f64],
    curvatures: &Matrix,
    mut residuals: Matrix,
) -> Matrix {
    let (samples, feature_count) = (residuals.row_count(), residuals.column_count());
    let scales = Matrix::from_fn(samples, feature_count, |i, j| {
        (own_precisions[j] + curvatures[(i, j)]).recip()
    });
    let mut directions =
        Matrix::from_fn(samples, feature_count, |i, j| scales[(i, j)] * residuals[(i, j)]);
    let mut norms =
        Vec::from_iter(residuals.rows().zip(directions.rows()).map(|(r, d)| summary::dot(r, d)));
    let goals = Vec::from_iter(norms.iter().map(|norm| RESIDUAL_FRACTION.powi(2) * norm));
    let (mut steps, mut images, mut scaled) = (
        Matrix::zeros(samples, feature_count),
        Matrix::zeros(samples, feature_count),
        vec![0.0; feature_count],
    );

    for _ in 0..MOST_GRADIENT_STEPS {
        if norms.iter().zip(&goals).all(|(norm, goal)| norm <= goal) {
            break;
        }
        directions.multiply_into(precision.view(), &mut images);
        for (sample, norm) in
            norms.iter_mut().enumerate().filter(|(sample, norm)| **norm > goals[*sample])
        {
            let (direction, image, residual) =
                (directions.row_mut(sample), images.row_mut(sample), residuals.row_mut(sample));
            image
                .iter_mut()
                .zip(curvatures.row(sample))
                .zip(direction.iter())
                .for_each(|((image, r), d)| *image += r * d);
            let length = *norm / summary::dot(direction, image);
            steps
                .row_mut(sample)
                .iter_mut()
                .zip(direction.iter())
                .for_each(|(step, d)| *step += length * d);
            residual
                .iter_mut()
                .zip(image.iter())
                .for_each(|(residual, image)| *residual -= length * image);
            scaled
                .iter_mut()
                .zip(residual.iter())
                .zip(scales.row(sample))
                .for_each(|((scaled, r), scale)| *scaled = r * scale);
            let before = std::mem::replace(norm, summary::dot(residual, &scaled));
            direction
                .iter_mut()
                .zip(&scaled)
                .for_each(|(d, scaled)| *d = scaled + *norm / before * *d);
        }
    }
    steps
}
