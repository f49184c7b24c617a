//! From log-ratios back to log-abundances, on the assumption that many pairs are uncorrelated.

use ratiomics_core::{Matrix, summary};
use rayon::prelude::*;

use crate::symmetric;

/// The search for a sparse basis halves its reach this often, down to one standard error.
const HALVINGS: i32 = 3;
const SWEEPS: usize = 12;

/// Of all covariances of log-abundances that have the observed log-ratios, one in which many
/// pairs are uncorrelated.
///
/// They differ by aⱼ + aₖ for any a. Centring is one choice, but it smears the correlations of a
/// few features over all pairs, and leaves no zeros to shrink to. So a is fitted to the
/// off-diagonal entries with Cauchy weights, which let the correlated pairs go.
pub(crate) fn sparse_basis(observed: &Matrix, samples: usize) -> Matrix {
    let size = observed.row_count();
    let variances = symmetric::diagonal(observed);
    let mut offsets = vec![0.0_f64; size];
    for halvings in (0..=HALVINGS).rev() {
        let reach = 4_f64.powi(halvings) / samples as f64;
        for _ in 0..SWEEPS {
            let step = |j: usize| {
                let (own, scale) = (offsets[j], reach * variances[j]);
                let residuals = Vec::from_iter(
                    observed
                        .row(j)
                        .iter()
                        .zip(&offsets)
                        .map(|(entry, offset): (_, &f64)| entry - own - offset),
                );
                let weight = |(residual, variance): (&f64, &f64)| {
                    (scale * variance + residual * residual).recip()
                };
                let mut weights = Vec::from_iter(residuals.iter().zip(&variances).map(weight));
                weights[j] = 0.0;
                summary::dot(&weights, &residuals) / summary::sum_by(&weights, |weight| weight)
            };
            // All at once, so that the order of the features is of no account, and so by halves.
            offsets = (0..size).into_par_iter().map(|j| offsets[j] + 0.5 * step(j)).collect();
        }
    }
    Matrix::from_fn(size, size, |j, k| observed[(j, k)] - (offsets[j] + offsets[k]))
}
