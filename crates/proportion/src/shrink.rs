//! From the evidence to a positive definite covariance.

use faer::Side;
use ratiomics_core::{Matrix, pairs};

use crate::empirical_bayes::{Measurement, posterior_means};
use crate::{Covariance, Evidence, ProportionError, Scale, symmetric};

/// The smallest eigenvalue that a fitted correlation matrix may have.
const LEAST_EIGENVALUE: f64 = 1e-6;

impl Evidence {
    /// The covariance with the noise taken out.
    pub(crate) fn unshrunk(&self) -> Result<Covariance, ProportionError> {
        self.denoised(&self.observed)
    }

    /// The same, with each pair's departure from independence replaced by its posterior mean.
    pub(crate) fn shrunk(&self) -> Result<Covariance, ProportionError> {
        let (size, departures) = (self.feature_count(), self.departures()?);
        if size == 3 {
            return self.unshrunk();
        }
        let deviations = Vec::from_iter(symmetric::diagonal(&self.observed).into_iter().map(f64::sqrt));
        // Noise weakens the correlations of rare features, so pairs are alike only once that is undone.
        let boosts = Vec::from_iter((0..size).map(|j| deviations[j] / self.variance(Scale::Clr, j).sqrt()));
        let measurements = pairs::all(size).zip(&departures).map(|((j, k), departure)| {
            let error = (departure.inflation / (self.sample_count() as f64 - 3.0)).sqrt();
            Measurement { value: boosts[j] * boosts[k] * departure.excess, error: boosts[j] * boosts[k] * error }
        });

        let mut shrunk = self.observed.clone();
        for (((j, k), departure), mean) in pairs::all(size).zip(&departures).zip(posterior_means(&Vec::from_iter(measurements))) {
            shrunk[(j, k)] = (departure.independent + mean / (boosts[j] * boosts[k])).tanh() * deviations[j] * deviations[k];
            shrunk[(k, j)] = shrunk[(j, k)];
        }
        self.denoised(&shrunk)
    }

    /// Takes the noise out of `observed`, and raises any negative eigenvalues, keeping the variances.
    fn denoised(&self, observed: &Matrix) -> Result<Covariance, ProportionError> {
        let size = self.feature_count();
        let entry = |j, k| if j == k { self.variance(Scale::Clr, j) } else { observed[(j, k)] - self.noise(j, k) };
        let (correlation, deviations) = symmetric::correlation(Matrix::from_fn(size, size, entry));
        let eigen = correlation.view().self_adjoint_eigen(Side::Lower).map_err(|_| ProportionError::NotACovariance)?;
        let lengths = Vec::from_iter(eigen.S().column_vector().iter().map(|value| value.max(LEAST_EIGENVALUE).sqrt()));
        let root = Matrix::from_fn(size, size, |axis, j| eigen.U()[(j, axis)] * lengths[axis]);
        let raised = symmetric::correlation(root.column_products(1.0)).0;
        Ok(Covariance { clr: symmetric::centred(symmetric::scaled(raised, &deviations)) })
    }
}
