use ratiomics_core::{DataError, Matrix, Seed, summary};

use crate::p_value::Ties;
use crate::{PValue, PermuteError};

/// The values of a statistic on the observed data and on every permutation of a test.
///
/// A *column* is one of the statistic's values. Methods panic on a column that it does not have.
#[derive(Clone, Debug, PartialEq)]
pub struct NullDistribution {
    values: Matrix,
    pub(crate) enumerated: bool,
    pub(crate) seed: Seed,
}

impl NullDistribution {
    pub(crate) fn new(values: Matrix, enumerated: bool, seed: Seed) -> Self {
        Self { values, enumerated, seed }
    }

    /// One row for each permutation, the observed one first.
    pub fn values(&self) -> &Matrix {
        &self.values
    }

    /// The value of a column on the observed data.
    pub fn observed(&self, column: usize) -> f64 {
        self.values[(0, column)]
    }

    /// The values of a column on the permutations.
    pub fn null_values(&self, column: usize) -> Vec<f64> {
        self.values.column(column).skip(1).collect()
    }

    /// The p-value of a column by itself.
    pub fn p_value(&self, column: usize) -> PValue {
        PValue::new(self.values.column(column), self.enumerated, self.seed)
    }

    /// The p-value that each row would get in a column, were it the observed one.
    pub fn row_p_values(&self, column: usize) -> Vec<f64> {
        let sorted = summary::sorted(self.values.column(column));
        let ties = Ties::of(self.values.column(column));
        let at_least = |value| sorted.len() - sorted.partition_point(|&x| x < ties.floor(value));
        self.values
            .column(column)
            .map(|value| at_least(value) as f64 / sorted.len() as f64)
            .collect()
    }

    /// The given columns.
    pub fn select(&self, columns: impl IntoIterator<Item = usize>) -> Self {
        let values = self
            .values
            .select(&Vec::from_iter(0..self.values.row_count()), &Vec::from_iter(columns));
        Self::new(values, self.enumerated, self.seed)
    }

    /// The columns of several statistics side by side. They must have been run with one design and
    /// one plan, which gives them the same permutations.
    pub fn join(components: &[&Self]) -> Result<Self, PermuteError> {
        let key =
            |component: &Self| (component.values.row_count(), component.enumerated, component.seed);
        let first = components
            .first()
            .filter(|first| components.iter().all(|component| key(component) == key(first)))
            .ok_or(PermuteError::DifferentRuns)?;
        let row = |row| {
            Vec::from_iter(
                components.iter().flat_map(|component| component.values.row(row)).copied(),
            )
        };
        Ok(Self::new(
            Matrix::from_rows((0..first.values.row_count()).map(row))?,
            first.enumerated,
            first.seed,
        ))
    }

    /// Combines the columns into one: each row's rank by its smallest p-value.
    ///
    /// With K columns, up to K rows share each smallest p-value, which would keep the result above
    /// K / (B + 1). So the next smallest breaks a tie, and so on. Every row is treated alike.
    pub fn minimum_p(&self) -> Self {
        let columns =
            Vec::from_iter((0..self.values.column_count()).map(|column| self.row_p_values(column)));
        let keys = Vec::from_iter(
            (0..self.values.row_count())
                .map(|row| summary::sorted(columns.iter().map(|column| column[row]))),
        );
        let mut sorted = Vec::from_iter(&keys);
        sorted.sort_unstable_by(|a, b| a.partial_cmp(b).expect("p-values are numbers"));
        let less_extreme =
            |row: usize| keys.len() - sorted.partition_point(|&key| *key <= keys[row]);
        let ranks = Matrix::from_fn(keys.len(), 1, |row, _| less_extreme(row) as f64);
        Self::new(ranks, self.enumerated, self.seed)
    }

    /// Combines the columns into one: the sum, in each row, of weight / p-value.
    ///
    /// Every row is treated alike, so the p-value of the result is exact however the columns are
    /// correlated. A column can decide alone only if (B + 1) × its weight is about 20 or more.
    pub fn combine(&self, weights: &[f64]) -> Result<Self, PermuteError> {
        let weights = normalised(weights, self.values.column_count())?;
        let mut combined = Matrix::zeros(self.values.row_count(), 1);
        for (column, weight) in weights.iter().enumerate() {
            for (sum, p) in combined.values_mut().iter_mut().zip(self.row_p_values(column)) {
                *sum += weight / p;
            }
        }
        Ok(Self::new(combined, self.enumerated, self.seed))
    }
}

/// Scales one weight for each column to a sum of 1.
pub(crate) fn normalised(weights: &[f64], columns: usize) -> Result<Vec<f64>, PermuteError> {
    DataError::check_shape("weights", columns, weights.len())?;
    let total: f64 = weights.iter().sum();
    if !(total > 0.0 && total.is_finite() && weights.iter().all(|&weight| weight >= 0.0)) {
        return Err(PermuteError::InvalidWeights(weights.to_vec()));
    }
    Ok(weights.iter().map(|weight| weight / total).collect())
}
