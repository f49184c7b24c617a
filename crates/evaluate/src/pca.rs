use ratiomics_core::{Matrix, summary};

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
    /// Each component's proportion of the total variance.
    pub explained: Vec<f64>,
}

impl Pca {
    /// Finds at most this many `components`, given one row for each sample.
    pub fn new(values: &Matrix, components: usize) -> Result<Self, EvaluateError> {
        values.check_finite()?;
        let mut centred = values.clone();
        centred.centre_columns();
        let total = summary::dot(centred.values(), centred.values());
        if total == 0.0 {
            return Err(EvaluateError::NoVariation);
        }
        let svd = centred.view().thin_svd().map_err(|_| EvaluateError::NoConvergence)?;
        let singular = svd.S().column_vector().iter().take(components);
        let explained = Vec::from_iter(singular.map(|value| value * value / total));
        let signs = Vec::from_iter(
            (0..explained.len()).map(|k| summary::dominant_sign(svd.V().col(k).iter().copied())),
        );
        let loadings = Matrix::from_fn(values.column_count(), explained.len(), |j, k| {
            signs[k] * svd.V()[(j, k)]
        });
        Ok(Self { scores: centred.times(loadings.view()), loadings, explained })
    }
}
