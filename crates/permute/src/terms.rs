use ratiomics_model::{ModelError, ModelMatrix};

use crate::PermuteError;

/// Curves are fitted only with at least this many independent units for each column.
const UNITS_PER_COLUMN: usize = 10;

/// How numeric covariates enter the model of a null hypothesis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Terms {
    /// As straight lines.
    Linear,
    /// As cubics, or with the highest degree that the sample size allows. A flexible statistic
    /// would mistake a curve that the model misses for an association.
    Cubic,
}

impl Terms {
    /// The `model` of the highest degree that the data can bear and that leaves a `fit` of the outcome,
    /// with that fit and degree.
    pub(crate) fn richest<'a, T>(
        self,
        model: impl Fn(usize) -> Result<ModelMatrix<'a>, ModelError>,
        fit: impl Fn(&ModelMatrix) -> Option<T>,
    ) -> Result<(ModelMatrix<'a>, T, usize), PermuteError> {
        let highest = if self == Self::Cubic { 3 } else { 1 };
        for degree in (1..=highest).rev() {
            let matrix = model(degree)?;
            let (strata, columns) = (matrix.strata(), matrix.columns().len() + 1);
            let units = strata.sample_count() + 1 - strata.level_count();
            if degree > 1 && units < UNITS_PER_COLUMN * columns {
                continue;
            }
            if units < columns + 2 {
                return Err(PermuteError::TooManyCovariates {
                    columns: columns - 1,
                    units: strata.sample_count(),
                });
            }
            if let Some(fit) = fit(&matrix) {
                return Ok((matrix, fit, degree));
            }
        }
        Err(PermuteError::Separation)
    }
}
