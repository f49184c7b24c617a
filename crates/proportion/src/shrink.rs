//! From the unshrunk estimate to a positive definite covariance.

use faer::Side;
use ratiomics_core::{Matrix, pairs, summary};

use crate::basis::sparse_basis;
use crate::empirical_bayes::{Measurement, posterior_means};
use crate::unshrunk::fisher;
use crate::{Covariance, ProportionError, Scale, UnshrunkEstimate, symmetric};

/// The smallest eigenvalue that a fitted correlation matrix may have.
const LEAST_EIGENVALUE: f64 = 1e-6;

impl UnshrunkEstimate {
    /// The covariance with the noise taken out.
    pub(crate) fn unshrunk(&self) -> Result<Covariance, ProportionError> {
        let entry = |j, k| {
            if j == k {
                self.variance(Scale::Clr, j)
            } else {
                self.observed[(j, k)] - self.noise(j, k)
            }
        };
        positive_definite(Matrix::from_fn(self.feature_count(), self.feature_count(), entry))
    }

    /// The same, with each correlation of the [`sparse_basis`] replaced by its posterior mean.
    pub(crate) fn shrunk(&self) -> Result<Covariance, ProportionError> {
        let (size, degrees_of_freedom) =
            (self.feature_count(), self.effective_samples as f64 - 3.0);
        let mut basis = sparse_basis(&self.observed, self.effective_samples);
        // The basis is itself uncertain by about this much, which matters for a constant feature.
        let blur = summary::mean(&symmetric::diagonal(&self.observed)) / size as f64;
        let signals = Vec::from_iter((0..size).map(|j| (basis[(j, j)] - self.noise[j]).max(0.0)));
        let deviations =
            Vec::from_iter((0..size).map(|j| (signals[j] + self.noise[j] + blur).sqrt()));
        // Noise weakens the correlations of rare features, so pairs are alike only once that is undone.
        let boosts = Vec::from_iter((0..size).map(|j| deviations[j] / (signals[j] + blur).sqrt()));

        let tails = self.tails(Scale::Clr, &Scale::Clr.features(size)?, &self.observed);
        let measurements = pairs::all(size).zip(tails).map(|((j, k), tails)| {
            let correlation =
                (basis[(j, k)] / (deviations[j] * deviations[k])).clamp(-0.9999, 0.9999);
            Measurement {
                value: boosts[j] * boosts[k] * fisher(correlation),
                error: boosts[j] * boosts[k] * (tails / degrees_of_freedom).sqrt(),
            }
        });
        let mut lost = vec![0.0; size];
        for ((j, k), mean) in pairs::all(size).zip(posterior_means(&Vec::from_iter(measurements))) {
            let shrunk = (mean / (boosts[j] * boosts[k])).tanh() * deviations[j] * deviations[k];
            lost[j] += basis[(j, k)] - shrunk;
            lost[k] += basis[(j, k)] - shrunk;
            basis[(j, k)] = shrunk;
        }

        // A row's sum is known far better than its entries, and centring makes it part of every
        // ratio. So what the rows lost is given back, spread evenly over their correlations.
        let (total, all_lost) = (deviations.iter().sum::<f64>(), lost.iter().sum::<f64>());
        let restored = |j: usize, k: usize| {
            (lost[j] * deviations[k] + lost[k] * deviations[j]
                - all_lost * deviations[j] * deviations[k] / total)
                / total
        };
        let basis = symmetric::from_fn(size, |j, k| {
            if j == k { signals[j] } else { basis[(j, k)] + restored(j, k) }
        });

        let mut clr = symmetric::centred(basis);
        (0..size).for_each(|j| clr[(j, j)] = clr[(j, j)].max(0.5 * self.variance(Scale::Clr, j)));
        positive_definite(clr)
    }
}

/// Raises any negative eigenvalues, keeping the variances.
fn positive_definite(covariance: Matrix) -> Result<Covariance, ProportionError> {
    let size = covariance.row_count();
    let (correlation, deviations) = symmetric::correlation(covariance);
    let eigen = correlation
        .view()
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| ProportionError::NotACovariance)?;
    let lengths = Vec::from_iter(
        eigen.S().column_vector().iter().map(|value| value.max(LEAST_EIGENVALUE).sqrt()),
    );
    let root = Matrix::from_fn(size, size, |axis, j| eigen.U()[(j, axis)] * lengths[axis]);
    let raised = symmetric::correlation(root.column_products(1.0)).0;
    Ok(Covariance { clr: symmetric::centred(symmetric::scaled(raised, &deviations)) })
}
