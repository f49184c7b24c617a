//! From log-ratios back to log-abundances, on the assumption that many pairs are uncorrelated.

use ratiomics_core::Matrix;
use rayon::prelude::*;

use crate::{Evidence, symmetric};

/// The search for a sparse basis halves its reach this often, down to one standard error.
const HALVINGS: i32 = 3;
const SWEEPS: usize = 12;

impl Evidence {
    /// Of all covariances of log-abundances that have the observed log-ratios, one in which many
    /// pairs are uncorrelated.
    ///
    /// They differ by aⱼ + aₖ for any a. Centring is one choice, but it smears the correlations of a
    /// few features over all pairs, and leaves no zeros to shrink to. So a is fitted to the
    /// off-diagonal entries with Cauchy weights, which let the correlated pairs go.
    pub(crate) fn sparse_basis(&self) -> Matrix {
        let (observed, size) = (&self.observed, self.feature_count());
        let variances = symmetric::diagonal(observed);
        let mut offsets = vec![0.0; size];
        for halvings in (0..=HALVINGS).rev() {
            let reach = 4_f64.powi(halvings) / self.sample_count() as f64;
            for _ in 0..SWEEPS {
                let step = |j: usize| {
                    let (mut sum, mut total) = (0.0, 0.0);
                    for (k, ((entry, variance), offset)) in
                        observed.row(j).iter().zip(&variances).zip(&offsets).enumerate()
                    {
                        let residual: f64 = entry - offsets[j] - offset;
                        let weight = f64::from(j != k)
                            / (reach * variances[j] * variance + residual * residual);
                        (sum, total) = (sum + weight * residual, total + weight);
                    }
                    sum / total
                };
                // All at once, so that the order of the features is of no account, and so by halves.
                offsets = (0..size).into_par_iter().map(|j| offsets[j] + 0.5 * step(j)).collect();
            }
        }
        Matrix::from_fn(size, size, |j, k| observed[(j, k)] - (offsets[j] + offsets[k]))
    }
}
