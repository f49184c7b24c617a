//! Least squares, by Gram–Schmidt orthogonalisation.

use std::borrow::Cow;

use ratiomics_core::{Matrix, Partition, summary};

use crate::Term;

/// A column is redundant if less than this proportion of its variation is its own.
const COLLINEAR: f64 = 1e-12;

/// The columns of a linear model that has an intercept for each stratum, made orthonormal.
///
/// The intercepts are not stored: each column is centred within strata instead, so that thousands
/// of strata cost nothing. Methods panic unless a column has one value for each sample.
#[derive(Clone, Debug)]
pub struct ModelMatrix<'a> {
    strata: Cow<'a, Partition>,
    columns: Vec<Vec<f64>>,
    /// The weight of each sample, and their sum in each stratum.
    weights: Option<(Vec<f64>, Vec<f64>)>,
}

impl<'a> ModelMatrix<'a> {
    /// Starts with the intercepts alone.
    pub fn new(strata: &'a Partition) -> Self {
        Self { strata: Cow::Borrowed(strata), columns: Vec::new(), weights: None }
    }

    /// The intercepts, and what is new in each of `columns`.
    pub fn spanning(strata: &'a Partition, columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        Self::new(strata).with_columns(columns)
    }

    fn with_columns(mut self, columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        columns.into_iter().for_each(|column| _ = self.push(column));
        self
    }

    /// The same model, for weighted least squares.
    pub(crate) fn weighted(&self, weights: Vec<f64>) -> ModelMatrix<'_> {
        let totals = self.strata.sums(weights.iter().copied());
        ModelMatrix { weights: Some((weights, totals)), ..ModelMatrix::new(&self.strata) }
            .with_columns(self.columns.iter().cloned())
    }

    /// The same model on the given samples, which may repeat.
    pub fn select(&self, samples: &[usize]) -> ModelMatrix<'static> {
        let select = |column: &Vec<f64>| samples.iter().map(|&sample| column[sample]).collect();
        ModelMatrix::spanning(&self.strata.select(samples), self.columns.iter().map(select))
            .into_owned()
    }

    /// A model that no longer borrows its strata.
    pub fn into_owned(self) -> ModelMatrix<'static> {
        let Self { strata, columns, weights } = self;
        ModelMatrix { strata: Cow::Owned(strata.into_owned()), columns, weights }
    }

    /// Adds what is new in `term`, and returns its degrees of freedom. They are 0 if it is aliased.
    pub fn add(&mut self, term: &Term) -> usize {
        term.columns().iter().map(|column| usize::from(self.push(column.clone()))).sum()
    }

    /// [`ModelMatrix::add`], which returns the columns of the `term` that added something, with their names.
    pub fn add_named(&mut self, term: &Term) -> Vec<(String, Vec<f64>)> {
        let named = term.column_names().iter().cloned().zip(term.columns().iter().cloned());
        named.filter(|(_, column)| self.push(column.clone())).collect()
    }

    /// Adds what is new in `column`, and tells whether anything was.
    pub fn push(&mut self, mut column: Vec<f64>) -> bool {
        let size = self.product(&column, &column);
        let variation =
            if self.weights.is_some() { size } else { summary::sum_of_squares(&column) };
        self.residualise(&mut column);
        // One pass of Gram–Schmidt leaves rounding error along the earlier columns.
        if !self.columns.is_empty() {
            self.residualise(&mut column);
        }
        let own = self.product(&column, &column);
        let is_new = own > COLLINEAR * variation && own > 1e-26 * size;
        if is_new {
            let scale = own.sqrt().recip();
            column.iter_mut().for_each(|value| *value *= scale);
            self.columns.push(column);
        }
        is_new
    }

    /// Replaces `values` by their residuals on the model.
    pub fn residualise(&self, values: &mut [f64]) {
        assert_eq!(values.len(), self.strata.sample_count(), "one value for each sample");
        self.centre(values);
        for column in &self.columns {
            let overlap = self.product(values, column);
            values.iter_mut().zip(column).for_each(|(value, column)| *value -= overlap * column);
        }
    }

    /// Takes what the model explains out of each column of `values`. Their means stay.
    pub fn adjusted(&self, values: &Matrix) -> Matrix {
        let adjusted = values.transposed().map_rows(values.row_count(), |column, adjusted| {
            adjusted.copy_from_slice(column);
            self.residualise(adjusted);
            let mean = summary::mean(column);
            adjusted.iter_mut().for_each(|residual| *residual += mean);
        });
        adjusted.transposed()
    }

    /// The orthonormal columns, without the intercepts.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }

    /// The strata.
    pub fn strata(&self) -> &Partition {
        &self.strata
    }

    /// The number of columns, with the intercepts.
    pub fn rank(&self) -> usize {
        self.columns.len() + self.strata.level_count()
    }

    fn product(&self, one: &[f64], other: &[f64]) -> f64 {
        match &self.weights {
            None => summary::dot(one, other),
            Some((weights, _)) => {
                one.iter().zip(other).zip(weights).map(|((x, y), w)| x * y * w).sum()
            }
        }
    }

    fn centre(&self, values: &mut [f64]) {
        let means = match &self.weights {
            None if self.strata.level_count() == 1 => {
                summary::centre(values);
                return;
            }
            None => self.strata.means(values.iter().copied()),
            Some((weights, totals)) => {
                let sums =
                    self.strata.sums(values.iter().zip(weights).map(|(x, weight)| x * weight));
                sums.into_iter().zip(totals).map(|(sum, total)| sum / total).collect()
            }
        };
        let cells = values.iter_mut().zip(self.strata.codes());
        cells.for_each(|(value, &stratum)| *value -= means[stratum as usize]);
    }
}
