//! Posterior means of many normal measurements, under a prior that is learnt from them all.
//!
//! The prior is a mixture of a point mass at 0 and narrow normals on a grid, so it can be sparse,
//! dense, skewed or have several modes.

use std::collections::BTreeMap;

use ratiomics_core::summary;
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

/// The mean and the variance of one normal of the mixture.
type Component = (f64, f64);

pub(crate) fn posterior_means(measurements: &[Measurement]) -> Vec<f64> {
    let typical = summary::median(measurements.iter().map(|one| one.error));
    // A rough measurement far out says little about where the prior ends.
    let reach = measurements.iter().map(|one| one.value.abs() - one.error).fold(typical, f64::max);
    let spacing = (typical / 2.0).max(2.0 * reach / MOST_GRID_STEPS);
    let steps = (reach / spacing).ceil() as i32;
    let grid = (-steps..=steps).map(|step| (f64::from(step) * spacing, 0.5 * spacing * spacing));
    let components = Vec::from_iter([(0.0, 0.0)].into_iter().chain(grid));

    let weights = fit_weights(measurements, &components);
    let posterior_mean = |one: &Measurement| {
        let (mut sum, mut total) = (0.0, 0.0);
        for ((&(mean, variance), weight), likelihood) in
            components.iter().zip(&weights).zip(likelihoods(*one, &components))
        {
            sum += weight
                * likelihood
                * (mean + (one.value - mean) * variance / (variance + one.error.powi(2)));
            total += weight * likelihood;
        }
        if total > 0.0 { sum / total } else { one.value }
    };
    measurements.par_iter().map(posterior_mean).collect()
}

fn likelihoods(one: Measurement, components: &[Component]) -> impl Iterator<Item = f64> {
    components.iter().map(move |(mean, variance)| {
        let precision = (variance + one.error.powi(2)).recip();
        (-0.5 * (one.value - mean).powi(2) * precision).exp() * precision.sqrt()
    })
}

/// EM for the mixture's weights, on measurements rounded to a fraction of their errors, so that
/// millions cost no more than thousands.
fn fit_weights(measurements: &[Measurement], components: &[Component]) -> Vec<f64> {
    let mut bins = BTreeMap::new();
    for one in measurements {
        let level = (10.0 * one.error.ln()).round();
        *bins
            .entry((level as i64, (4.0 * one.value / (level / 10.0).exp()).round() as i64))
            .or_insert(0.0) += 1.0;
    }
    let rows = Vec::from_iter(bins.into_iter().map(|((level, place), count)| {
        let error = (level as f64 / 10.0).exp();
        (
            Vec::from_iter(likelihoods(
                Measurement { value: place as f64 * error / 4.0, error },
                components,
            )),
            count,
        )
    }));

    let mut weights = vec![0.5 / (components.len() - 1) as f64; components.len()];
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
