//! The directions in which many features vary together, such as enterotypes and unrecorded batches.

use faer::Side;
use ratiomics_core::{Matrix, summary};

/// Fewer features say too little of what they share. More would cost time and add little.
const FEATURES: (usize, usize) = (20, 500);

/// Shrinks the leading principal components of the samples to the size of the others.
#[derive(Default)]
pub(crate) struct Factors {
    /// Each direction, with the proportion of it that is taken out.
    directions: Vec<(Vec<f64>, f64)>,
}

impl Factors {
    /// Takes the residuals of features that seem unchanged, the most precise first.
    pub fn new<'a>(residuals: impl Iterator<Item = &'a [f64]>) -> Self {
        let standardised = |row: &[f64]| {
            let mut row = row.to_vec();
            summary::standardise(&mut row);
            row
        };
        let rows = Vec::from_iter(residuals.take(FEATURES.1).map(standardised));
        let Some(rows) = Matrix::from_rows(rows).ok().filter(|rows| rows.row_count() >= FEATURES.0)
        else {
            return Self::default();
        };
        let (features, samples) = (rows.row_count(), rows.column_count());
        let is_wide = samples > features;
        let products = if is_wide { rows.transposed() } else { rows.clone() }
            .column_products(1.0 / features as f64);
        let Ok(eigen) = products.view().self_adjoint_eigen(Side::Lower) else {
            return Self::default();
        };
        // The variance that a direction has by chance, on average over those that the features span.
        let floor = 1.0 + samples as f64 / features as f64;
        let direction = |(k, &variance): (usize, &f64)| {
            let mut vector = Vec::from_iter(eigen.U().col(k).iter().copied());
            if is_wide {
                let length = (variance * features as f64).sqrt();
                vector = (0..samples)
                    .map(|sample| {
                        rows.column(sample).zip(&vector).map(|(x, y)| x * y).sum::<f64>() / length
                    })
                    .collect();
            }
            (vector, 1.0 - (floor / variance).sqrt())
        };
        let variances = eigen.S().column_vector();
        Self {
            directions: variances
                .iter()
                .enumerate()
                .filter(|&(_, &variance)| variance > floor)
                .map(direction)
                .collect(),
        }
    }

    /// Leaves the other directions as they are.
    pub fn only(mut self, is_shrunk: impl Fn(&[f64]) -> bool) -> Self {
        self.directions.retain(|(direction, _)| is_shrunk(direction));
        self
    }

    pub fn whiten(&self, values: &mut [f64]) {
        for (direction, proportion) in &self.directions {
            let overlap = proportion * summary::dot(values, direction);
            values.iter_mut().zip(direction).for_each(|(value, along)| *value -= overlap * along);
        }
    }
}
