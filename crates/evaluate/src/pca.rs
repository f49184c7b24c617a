use ratiomics_core::{DataError, Matrix, summary};

use crate::EvaluateError;

/// Principal components of centred, unscaled values, largest first.
///
/// Each is turned so that its largest loading is positive.
#[derive(Clone, Debug, PartialEq)]
pub struct Pca {
    /// One row for each sample, and one column for each component.
    pub scores: Matrix,
    /// One row for each feature, and one column of unit length for each component.
    pub loadings: Matrix,
    /// Each component's share of the total variance.
    pub explained: Vec<f64>,
}

impl Pca {
    /// Finds at most this many `components`, given one row for each sample.
    pub fn new(values: &Matrix, components: usize) -> Result<Self, EvaluateError> {
        let centred = centred(values, &column_means(values)?);
        let total = summary::dot(centred.values(), centred.values());
        if total == 0.0 {
            return Err(EvaluateError::NoVariation);
        }
        let svd = centred.view().thin_svd().map_err(|_| EvaluateError::NoConvergence)?;
        let singular = svd.S().column_vector().iter().take(components);
        let explained = Vec::from_iter(singular.map(|value| value * value / total));
        let signs = Vec::from_iter((0..explained.len()).map(|k| sign(svd.V().col(k).iter())));
        let loadings = Matrix::from_fn(values.column_count(), explained.len(), |j, k| {
            signs[k] * svd.V()[(j, k)]
        });
        Ok(Self { scores: centred.times(loadings.view()), loadings, explained })
    }
}

/// The sign of the value that is furthest from 0.
pub(crate) fn sign<'a>(values: impl Iterator<Item = &'a f64>) -> f64 {
    values.max_by(|one, other| one.abs().total_cmp(&other.abs())).map_or(1.0, |x| x.signum())
}

pub(crate) fn column_means(values: &Matrix) -> Result<Vec<f64>, DataError> {
    values.check_finite()?;
    let mut means = vec![0.0; values.column_count()];
    for row in values.rows() {
        means.iter_mut().zip(row).for_each(|(sum, value)| *sum += value);
    }
    Ok(means.into_iter().map(|sum| sum / values.row_count() as f64).collect())
}

pub(crate) fn centred(values: &Matrix, means: &[f64]) -> Matrix {
    Matrix::from_fn(values.row_count(), means.len(), |i, j| values[(i, j)] - means[j])
}
