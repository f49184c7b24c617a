//! Operations on symmetric matrices. H is the centring matrix I − 11ᵀ/D.

use faer::Side;
use faer::linalg::solvers::DenseSolveCore;
use ratiomics_core::{Matrix, pairs, summary};

use crate::ProportionError;

pub(crate) fn check(matrix: &Matrix) -> Result<(), ProportionError> {
    let size = matrix.row_count();
    let mirrors = |(j, k)| {
        (matrix[(j, k)] - matrix[(k, j)]).abs()
            <= 1e-8 * (matrix[(j, j)].abs() + matrix[(k, k)].abs())
    };
    let is_valid = size == matrix.column_count()
        && matrix.find(|x| !x.is_finite()).is_none()
        && pairs::all(size).all(mirrors);
    if is_valid { Ok(()) } else { Err(ProportionError::NotACovariance) }
}

pub(crate) fn diagonal(matrix: &Matrix) -> Vec<f64> {
    (0..matrix.row_count()).map(|j| matrix[(j, j)]).collect()
}

pub(crate) fn add_to_diagonal(mut matrix: Matrix, values: impl IntoIterator<Item = f64>) -> Matrix {
    values.into_iter().enumerate().for_each(|(j, value)| matrix[(j, j)] += value);
    matrix
}

/// Calls `entry(j, k)` for j ≤ k, and mirrors it.
pub(crate) fn from_fn(size: usize, mut entry: impl FnMut(usize, usize) -> f64) -> Matrix {
    let mut matrix = Matrix::zeros(size, size);
    for (j, k) in (0..size).flat_map(|j| (j..size).map(move |k| (j, k))) {
        matrix[(j, k)] = entry(j, k);
        matrix[(k, j)] = matrix[(j, k)];
    }
    matrix
}

/// H × `matrix` × H: from the covariance of log-abundances to that of their centred log-ratios.
pub(crate) fn centred(mut matrix: Matrix) -> Matrix {
    let means = Vec::from_iter(matrix.rows().map(summary::mean));
    let grand_mean = summary::mean(&means);
    for (j, own) in means.iter().enumerate() {
        matrix
            .row_mut(j)
            .iter_mut()
            .zip(&means)
            .for_each(|(value, other)| *value += grand_mean - (own + other));
    }
    matrix
}

/// Multiplies row and column j by `factors[j]`.
pub(crate) fn scaled(mut matrix: Matrix, factors: &[f64]) -> Matrix {
    for (j, own) in factors.iter().enumerate() {
        matrix.row_mut(j).iter_mut().zip(factors).for_each(|(value, other)| *value *= own * other);
    }
    matrix
}

/// The correlation matrix, and the standard deviations that turn it back.
pub(crate) fn correlation(covariance: Matrix) -> (Matrix, Vec<f64>) {
    let deviations = Vec::from_iter(diagonal(&covariance).into_iter().map(f64::sqrt));
    (
        scaled(covariance, &Vec::from_iter(deviations.iter().map(|deviation| deviation.recip()))),
        deviations,
    )
}

/// The inverse and the log-determinant of a positive definite matrix.
pub(crate) fn inverse(matrix: &Matrix) -> Result<(Matrix, f64), ProportionError> {
    let factor =
        matrix.view().transpose().llt(Side::Lower).map_err(|_| ProportionError::NotACovariance)?;
    let log_determinant =
        2.0 * factor.L().diagonal().column_vector().iter().map(|pivot| pivot.ln()).sum::<f64>();
    Ok((Matrix::from_view(factor.inverse().transpose()), log_determinant))
}

/// The covariance of the columns, with divisor n − 1.
pub(crate) fn sample_covariance(mut values: Matrix) -> Matrix {
    values.centre_columns();
    values.column_products((values.row_count() as f64 - 1.0).recip())
}
