//! Sums and counts along the rows and the columns of a [`Matrix`].

use crate::{Matrix, summary};

/// From here on, every `f64` is a whole number.
const WHOLE_ABOVE: f64 = (1_u64 << 52) as f64;

impl Matrix {
    /// The sum of each row.
    pub fn row_sums(&self) -> Vec<f64> {
        self.rows().map(|row| summary::sum_by(row, |value| value)).collect()
    }

    /// The sum of each column.
    pub fn column_sums(&self) -> Vec<f64> {
        self.fold_columns(|sum, value| sum + value)
    }

    /// The mean of each column.
    pub fn column_means(&self) -> Vec<f64> {
        self.column_sums().into_iter().map(|sum| sum / self.row_count() as f64).collect()
    }

    /// For each column, the number of its values above zero.
    pub fn column_occurrences(&self) -> Vec<usize> {
        self.fold_columns(|count, value| count + usize::from(value > 0.0))
    }

    /// Subtracts one value from each column.
    pub fn subtract_from_columns(&mut self, amounts: &[f64]) {
        for row in 0..self.row_count() {
            self.row_mut(row).iter_mut().zip(amounts).for_each(|(value, amount)| *value -= amount);
        }
    }

    /// Centres each column, and returns their means.
    pub fn centre_columns(&mut self) -> Vec<f64> {
        let means = self.column_means();
        self.subtract_from_columns(&means);
        means
    }

    /// Whether every value is a count.
    pub fn holds_counts(&self) -> bool {
        self.rows().all(|row| row.iter().fold(true, |all, &value| all & is_count(value)))
    }

    /// Row by row, as the values lie in memory.
    fn fold_columns<T: Copy + Default>(&self, add: impl Fn(T, f64) -> T) -> Vec<T> {
        let mut totals = vec![T::default(); self.column_count()];
        for row in self.rows() {
            totals.iter_mut().zip(row).for_each(|(total, &value)| *total = add(*total, value));
        }
        totals
    }
}

/// Whether a value is a whole number from 0 up to 2⁵², beyond which floats cannot count.
#[inline]
pub fn is_count(value: f64) -> bool {
    // Adding 2⁵² rounds to a whole number, in a way that the compiler can vectorise.
    (value + WHOLE_ABOVE - WHOLE_ABOVE == value) & (0.0..WHOLE_ABOVE).contains(&value)
}
