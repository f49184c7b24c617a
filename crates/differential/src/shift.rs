//! The change that all unchanged features seem to have, because the others take more or fewer of the reads.

use ratiomics_core::summary;

/// Added to each coefficient's variance, so that no one precise feature decides alone.
const LEAST_VARIANCE: f64 = 0.01;
/// A feature counts for half at about this many standard errors from the mode.
const BANDWIDTH: f64 = 1.2;
const STEPS: usize = 30;

/// The mode of some coefficients, each with its variance, by mean shift from their median.
pub(crate) fn mode(coefficients: &[(f64, f64)]) -> f64 {
    let values = Vec::from_iter(coefficients.iter().map(|&(coefficient, _)| coefficient));
    let step = |mode, _| {
        mode + summary::dot(
            &weights(coefficients, mode),
            &Vec::from_iter(values.iter().map(|value| value - mode)),
        )
    };
    (0..STEPS).fold(summary::median(values.iter().copied()), step)
}

/// The weight of each coefficient in a `mode`. They add up to 1, unless none is near it.
pub(crate) fn weights(coefficients: &[(f64, f64)], mode: f64) -> Vec<f64> {
    let weight = |&(coefficient, variance): &(f64, f64)| {
        let variance = variance + LEAST_VARIANCE;
        (-(coefficient - mode).powi(2) / (2.0 * BANDWIDTH * BANDWIDTH * variance)).exp() / variance
    };
    let weights = Vec::from_iter(coefficients.iter().map(weight));
    let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    weights.iter().map(|weight| weight / total).collect()
}
