//! Posterior means of many normal measurements, under a prior that is learnt from them all.
//!
//! The prior is a mixture of a point mass at 0 and narrow normals on a grid, so it can be sparse,
//! dense, skewed or have several modes.

use std::collections::BTreeMap;

use ratiomics_core::{simd, summary};
use rayon::prelude::*;

const MOST_GRID_STEPS: f64 = 60.0;
/// Stopping here leaves the prior smoother than the likelihood's maximum, and predicts better.
const ITERATIONS: usize = 200;

/// A value and its standard error.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measurement {
    pub value: f64,
    pub error: f64,
}

/// The components of the prior: a point mass at 0, and then normals of one variance.
struct Grid {
    means: Vec<f64>,
    variance: f64,
}

impl Grid {
    /// Overwrites `likelihoods` with that of each component, up to a common factor.
    fn weigh(&self, one: Measurement, likelihoods: &mut [f64]) {
        let precision = (self.variance + one.error.powi(2)).recip();
        for (likelihood, mean) in likelihoods.iter_mut().zip(&self.means) {
            *likelihood = -0.5 * precision * (one.value - mean).powi(2);
        }
        likelihoods[0] = -0.5 * (one.value / one.error).powi(2);
        simd::exponentiate(likelihoods);
        likelihoods[0] /= one.error * precision.sqrt();
    }
}

pub(crate) fn posterior_means(measurements: &[Measurement]) -> Vec<f64> {
    let typical = summary::median(measurements.iter().map(|one| one.error));
    // A rough measurement far out says little about where the prior ends.
    let reach = measurements.iter().map(|one| one.value.abs() - one.error).fold(typical, f64::max);
    let spacing = (typical / 2.0).max(2.0 * reach / MOST_GRID_STEPS);
    let steps = (reach / spacing).ceil() as i32;
    let means =
        [0].into_iter().chain(-steps..=steps).map(|step| f64::from(step) * spacing).collect();
    let grid = Grid { means, variance: 0.5 * spacing * spacing };

    let weights = fit_weights(measurements, &grid);
    let weighted_means =
        Vec::from_iter(weights.iter().zip(&grid.means).map(|(weight, mean)| weight * mean));
    let posterior_mean = |likelihoods: &mut Vec<f64>, one: &Measurement| {
        grid.weigh(*one, likelihoods);
        // Within each normal, the posterior mean lies this fraction of the way to the measurement.
        let trust = grid.variance / (grid.variance + one.error.powi(2));
        let normals = summary::dot(&likelihoods[1..], &weights[1..]);
        let sum = (1.0 - trust) * summary::dot(likelihoods, &weighted_means)
            + trust * one.value * normals;
        let total = normals + likelihoods[0] * weights[0];
        if total > 1e-250 { sum / total } else { one.value }
    };
    measurements.par_iter().map_init(|| vec![0.0; weights.len()], posterior_mean).collect()
}

/// EM for the mixture's weights, on measurements rounded to a fraction of their errors, so that
/// millions cost no more than thousands.
fn fit_weights(measurements: &[Measurement], grid: &Grid) -> Vec<f64> {
    let mut bins = BTreeMap::new();
    for one in measurements {
        let level = (10.0 * one.error.ln()).round();
        *bins
            .entry((level as i64, (4.0 * one.value / (level / 10.0).exp()).round() as i64))
            .or_insert(0.0) += 1.0;
    }
    let rows = Vec::from_iter(bins.into_iter().map(|((level, place), count)| {
        let error = (level as f64 / 10.0).exp();
        let mut likelihoods = vec![0.0; grid.means.len()];
        grid.weigh(Measurement { value: place as f64 * error / 4.0, error }, &mut likelihoods);
        (likelihoods, count)
    }));

    let mut weights = vec![0.5 / (grid.means.len() - 1) as f64; grid.means.len()];
    weights[0] = 0.5;
    for _ in 0..ITERATIONS {
        let mut support = vec![0.0; weights.len()];
        for (likelihoods, count) in &rows {
            let factor =
                count / (summary::dot(likelihoods, &weights) + 1e-200) / measurements.len() as f64;
            support
                .iter_mut()
                .zip(likelihoods)
                .for_each(|(support, likelihood)| *support += factor * likelihood);
        }
        weights
            .iter_mut()
            .zip(support)
            .for_each(|(weight, support)| *weight = (*weight * support).max(1e-30));
    }
    weights
}
