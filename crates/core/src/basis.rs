use crate::{Partition, summary};

/// A column is redundant if less than this share of its variation is its own.
const COLLINEAR: f64 = 1e-12;

/// Orthonormal columns of a linear model that has an intercept for each stratum.
///
/// The intercepts are not stored: each column is centred within strata instead, so that thousands
/// of strata cost nothing. Methods panic unless a column has one value for each sample.
#[derive(Clone, Debug)]
pub struct Basis<'a> {
    strata: &'a Partition,
    columns: Vec<Vec<f64>>,
}

impl<'a> Basis<'a> {
    /// Starts with the intercepts alone.
    pub fn new(strata: &'a Partition) -> Self {
        Self { strata, columns: Vec::new() }
    }

    /// The intercepts, and what is new in each of `columns`.
    pub fn spanning(strata: &'a Partition, columns: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let mut basis = Self::new(strata);
        columns.into_iter().for_each(|column| _ = basis.push(column));
        basis
    }

    /// Adds what is new in `column`, and tells whether anything was.
    pub fn push(&mut self, mut column: Vec<f64>) -> bool {
        let (whole, size) = (summary::sum_of_squares(&column), summary::dot(&column, &column));
        self.remove_from(&mut column);
        // One pass of Gram–Schmidt leaves rounding error along the earlier columns.
        if !self.columns.is_empty() {
            self.remove_from(&mut column);
        }
        let own = summary::dot(&column, &column);
        let is_new = own > COLLINEAR * whole && own > 1e-26 * size;
        if is_new {
            let scale = own.sqrt().recip();
            column.iter_mut().for_each(|value| *value *= scale);
            self.columns.push(column);
        }
        is_new
    }

    /// Leaves the residuals of `values` on the model.
    pub fn remove_from(&self, values: &mut [f64]) {
        assert_eq!(values.len(), self.strata.sample_count(), "one value for each sample");
        if self.strata.part_count() == 1 {
            summary::centre(values);
        } else {
            let means = self.strata.means(values.iter().copied());
            values
                .iter_mut()
                .zip(self.strata.parts())
                .for_each(|(value, &part)| *value -= means[part as usize]);
        }
        for column in &self.columns {
            let overlap = summary::dot(values, column);
            values.iter_mut().zip(column).for_each(|(value, column)| *value -= overlap * column);
        }
    }

    /// The columns, without the intercepts.
    pub fn columns(&self) -> &[Vec<f64>] {
        &self.columns
    }
}
