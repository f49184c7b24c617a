use ratiomics_core::{CountTable, Matrix, pairs, summary};

use crate::TransformError;

/// Divides each sample by its total. Zeros stay zeros.
pub fn closure(table: &CountTable) -> Result<Matrix, TransformError> {
    let mut proportions = table.values().clone();
    for (sample, depth) in table.depths().into_iter().enumerate() {
        if depth == 0.0 {
            return Err(TransformError::EmptySample(table.samples()[sample].clone()));
        }
        for value in proportions.row_mut(sample) {
            *value /= depth;
        }
    }
    Ok(proportions)
}

/// Samples (rows) of features (columns) with strictly positive abundances, of which only the ratios matter.
///
/// The abundances are held as logarithms, so one that is too small for a float loses nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Composition {
    /// Known up to a constant in each row.
    logs: Matrix,
}

impl Composition {
    /// Takes positive abundances on any scale. For counts, see [`crate::ZeroReplacement`].
    pub fn new(values: Matrix) -> Result<Self, TransformError> {
        match values.find(|value| !(value > 0.0 && value.is_finite())) {
            Some((row, column)) => {
                Err(TransformError::NotPositive { row, column, value: values[(row, column)] })
            }
            None => Ok(Self { logs: values.map(f64::ln) }),
        }
    }

    /// Inverts [`Composition::clr`]. The rows need not be centred, so any log-abundances will do.
    pub fn from_clr(clr: &Matrix) -> Result<Self, TransformError> {
        match clr.find(|value| !value.is_finite()) {
            Some((row, column)) => {
                Err(TransformError::NotFinite { row, column, value: clr[(row, column)] })
            }
            None => Ok(Self { logs: clr.clone() }),
        }
    }

    /// Inverts [`Composition::alr`], putting the reference back as feature `reference`.
    pub fn from_alr(alr: &Matrix, reference: usize) -> Result<Self, TransformError> {
        let feature_count = alr.column_count() + 1;
        check_reference(reference, feature_count)?;
        Self::from_clr(&alr.map_rows(feature_count, |ratios, logs| {
            logs[..reference].copy_from_slice(&ratios[..reference]);
            logs[reference + 1..].copy_from_slice(&ratios[reference..]);
        }))
    }

    /// Inverts [`Composition::ilr`].
    pub fn from_ilr(ilr: &Matrix) -> Result<Self, TransformError> {
        Self::from_clr(&ilr.map_rows(ilr.column_count() + 1, |balances, logs| {
            let mut mean_before = 0.0;
            for (index, balance) in balances.iter().enumerate() {
                let before = (index + 1) as f64;
                let excess = balance / balance_weight(before);
                logs[index + 1] = mean_before + excess;
                mean_before += excess / (before + 1.0);
            }
        }))
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.logs.row_count()
    }

    /// The number of features.
    pub fn feature_count(&self) -> usize {
        self.logs.column_count()
    }

    /// The abundances, scaled so that each sample sums to 1.
    pub fn proportions(&self) -> Matrix {
        self.logs.map_rows(self.feature_count(), |logs, proportions| {
            let largest = logs.iter().copied().fold(f64::MIN, f64::max);
            for (proportion, log) in proportions.iter_mut().zip(logs) {
                *proportion = (log - largest).exp();
            }
            let total: f64 = proportions.iter().sum();
            proportions.iter_mut().for_each(|proportion| *proportion /= total);
        })
    }

    /// Centred log-ratios: the log of each feature over the geometric mean of its sample.
    pub fn clr(&self) -> Matrix {
        self.logs.map_rows(self.feature_count(), |logs, clr| {
            let mean = summary::mean(logs);
            clr.iter_mut().zip(logs).for_each(|(ratio, log)| *ratio = log - mean);
        })
    }

    /// Additive log-ratios: the log of every other feature over feature `reference`.
    pub fn alr(&self, reference: usize) -> Result<Matrix, TransformError> {
        check_reference(reference, self.feature_count())?;
        let others = (0..self.feature_count()).filter(|&feature| feature != reference);
        Ok(self.log_ratios(&Vec::from_iter(others.map(|feature| (feature, reference)))))
    }

    /// Isometric log-ratios in the Helmert basis, the default of R's compositions package.
    ///
    /// Coordinate k, from 1, is √(k/(k + 1)) times the log of feature k + 1 over the geometric mean
    /// of the k features before it.
    pub fn ilr(&self) -> Matrix {
        self.logs.map_rows(self.feature_count().saturating_sub(1), |logs, balances| {
            let mut sum_before = 0.0;
            for (index, balance) in balances.iter_mut().enumerate() {
                let before = (index + 1) as f64;
                sum_before += logs[index];
                *balance = balance_weight(before) * (logs[index + 1] - sum_before / before);
            }
        })
    }

    /// One column for each `(numerator, denominator)`. Panics if there is no such feature.
    pub fn log_ratios(&self, ratios: &[(usize, usize)]) -> Matrix {
        Matrix::from_fn(self.sample_count(), ratios.len(), |sample, ratio| {
            let (numerator, denominator) = ratios[ratio];
            self.logs[(sample, numerator)] - self.logs[(sample, denominator)]
        })
    }

    /// The log-ratio of every pair of features, in [condensed order](pairs).
    pub fn pairwise_log_ratios(&self) -> Matrix {
        self.log_ratios(&Vec::from_iter(pairs::all(self.feature_count())))
    }
}

fn balance_weight(features_before: f64) -> f64 {
    (features_before / (features_before + 1.0)).sqrt()
}

fn check_reference(reference: usize, feature_count: usize) -> Result<(), TransformError> {
    if reference < feature_count {
        Ok(())
    } else {
        Err(TransformError::NoSuchReference { reference, feature_count })
    }
}
