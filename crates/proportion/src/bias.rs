use ratiomics_core::{DataError, Matrix};
use ratiomics_transform::Composition;

use crate::{Covariance, ProportionError, symmetric};

/// What counting reads adds to the covariance of log-ratios, to second order.
///
/// Takes true compositions and their depths N, as draws from their joint distribution. With
/// u = 1/(N p), the addition is diag E(u) + ¼ Cov(u) − ½ (Cov(ln p, u) + Cov(u, ln p)). Add it to
/// the true covariance with [`Covariance::plus`] to see what the empirical v, φ and ρ converge to.
///
/// The expansion needs about 50 reads of each feature, and overshoots badly below 10.
pub fn counting_bias(truth: &Composition, depths: &[f64]) -> Result<Covariance, ProportionError> {
    DataError::check_shape("depths", truth.sample_count(), depths.len())?;
    let (proportions, logs) = (truth.proportions(), truth.clr());
    let (samples, feature_count) = (truth.sample_count(), truth.feature_count());
    let noise =
        Matrix::from_fn(samples, feature_count, |i, j| (depths[i] * proportions[(i, j)]).recip());
    // The logarithm of a count has mean ln(N p) − u/2 and variance u.
    let expected = symmetric::sample_covariance(Matrix::from_fn(samples, feature_count, |i, j| {
        logs[(i, j)] - noise[(i, j)] / 2.0
    }));
    let observed = symmetric::add_to_diagonal(expected, noise.column_means());
    let true_covariance = symmetric::sample_covariance(logs);
    Covariance::new(
        &Matrix::from_fn(feature_count, feature_count, |j, k| {
            observed[(j, k)] - true_covariance[(j, k)]
        }),
        crate::Scale::Clr,
    )
}
