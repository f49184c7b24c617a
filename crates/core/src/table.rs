use std::collections::HashSet;

use crate::{DataError, Matrix, Partition, summary};

/// Abundances of features (columns) in samples (rows): read counts, or proportions on any scale.
///
/// There is at least one sample and one feature, IDs are unique on each axis, and every value is
/// finite and at least 0.
#[derive(Clone, Debug, PartialEq)]
pub struct CountTable {
    samples: Vec<String>,
    features: Vec<String>,
    values: Matrix,
}

impl CountTable {
    /// Checks the IDs and the values.
    pub fn new(
        samples: impl IntoIterator<Item: Into<String>>,
        features: impl IntoIterator<Item: Into<String>>,
        values: Matrix,
    ) -> Result<Self, DataError> {
        let samples = unique_ids("sample", samples)?;
        let features = unique_ids("feature", features)?;
        DataError::check_shape("sample IDs", values.row_count(), samples.len())?;
        DataError::check_shape("feature IDs", values.column_count(), features.len())?;
        // One vectorised pass clears nearly every table, and only a flawed one is searched.
        let nan_if_negative = |value: f64| if value >= 0.0 { value } else { f64::NAN };
        if values.rows().all(|row| summary::sum_by(row, nan_if_negative) < f64::MAX / 2.0) {
            return Ok(Self { samples, features, values });
        }
        if let Some((row, column)) = values.find(|value| !(0.0..=f64::MAX).contains(&value)) {
            return Err(DataError::NotAnAbundance {
                sample: samples[row].clone(),
                feature: features[column].clone(),
                value: values[(row, column)],
            });
        }
        let table = Self { samples, features, values };
        match table.depths().iter().position(|depth| depth.is_infinite()) {
            Some(sample) => Err(DataError::Overflow(table.samples[sample].clone())),
            None => Ok(table),
        }
    }

    /// Names the samples `s1`, `s2`, … and the features `f1`, `f2`, …, padded with zeros so that
    /// the IDs sort in their present order.
    pub fn with_numbered_ids(values: Matrix) -> Result<Self, DataError> {
        let numbered = |prefix: char, count: usize| {
            let width = count.to_string().len();
            (1..=count).map(move |number| format!("{prefix}{number:0width$}"))
        };
        Self::new(numbered('s', values.row_count()), numbered('f', values.column_count()), values)
    }

    /// The sample IDs, one for each row.
    pub fn samples(&self) -> &[String] {
        &self.samples
    }

    /// The feature IDs, one for each column.
    pub fn features(&self) -> &[String] {
        &self.features
    }

    /// The numbers of samples and of features.
    pub fn shape(&self) -> (usize, usize) {
        (self.samples.len(), self.features.len())
    }

    /// The abundances.
    pub fn values(&self) -> &Matrix {
        &self.values
    }

    /// The sample IDs, the feature IDs and the values, without a copy.
    pub fn into_inner(self) -> (Vec<String>, Vec<String>, Matrix) {
        (self.samples, self.features, self.values)
    }

    /// Each sample's total.
    pub fn depths(&self) -> Vec<f64> {
        self.values.row_sums()
    }

    /// For each feature, the number of samples in which it is above zero.
    pub fn occurrences(&self) -> Vec<usize> {
        self.values.column_occurrences()
    }

    /// Whether every value is a whole number, as read counts are.
    pub fn holds_counts(&self) -> bool {
        self.values.holds_counts()
    }

    /// The positions of the samples and of the features, in the order of their IDs. Random draws that
    /// follow it give the same result however the input was ordered.
    pub fn order_by_id(&self) -> (Vec<usize>, Vec<usize>) {
        let by_id = |ids: &[String]| {
            let mut order = Vec::from_iter(0..ids.len());
            order.sort_by_key(|&position| &ids[position]);
            order
        };
        (by_id(&self.samples), by_id(&self.features))
    }

    /// Whether any two samples of one of the `blocks` differ in their proportions by more than
    /// rounding to five digits would.
    pub fn varies_within(&self, blocks: &Partition) -> bool {
        let depths = self.depths();
        let differ = |one: usize, other: usize| {
            self.values.row(one).iter().zip(self.values.row(other)).any(|(x, y)| {
                let (x, y) = (x / depths[one], y / depths[other]);
                (x - y).abs() > 1e-4 * (x + y)
            })
        };
        blocks.members().iter().any(|block| block.iter().any(|&sample| differ(block[0], sample)))
    }

    /// The IDs of the samples that `other` lacks.
    pub fn samples_not_in(&self, other: &Self) -> Vec<String> {
        difference(&self.samples, &other.samples)
    }

    /// The IDs of the features that `other` lacks.
    pub fn features_not_in(&self, other: &Self) -> Vec<String> {
        difference(&self.features, &other.features)
    }

    /// The same IDs with other values.
    pub fn with_values(&self, values: Matrix) -> Result<Self, DataError> {
        Self::new(&self.samples, &self.features, values)
    }

    /// The given samples and features, in the given order.
    pub fn select(&self, samples: &[usize], features: &[usize]) -> Result<Self, DataError> {
        Self::new(
            samples.iter().map(|&sample| &self.samples[sample]),
            features.iter().map(|&feature| &self.features[feature]),
            self.values.select(samples, features),
        )
    }

    /// The given samples, in the given order, with every feature.
    pub fn select_samples(&self, samples: &[usize]) -> Result<Self, DataError> {
        self.select(samples, &Vec::from_iter(0..self.features.len()))
    }

    /// The given features, in the given order, with every sample.
    pub fn select_features(&self, features: &[usize]) -> Result<Self, DataError> {
        self.select(&Vec::from_iter(0..self.samples.len()), features)
    }
}

fn difference(ids: &[String], others: &[String]) -> Vec<String> {
    let others: HashSet<_> = others.iter().collect();
    ids.iter().filter(|id| !others.contains(id)).cloned().collect()
}

fn unique_ids(
    axis: &'static str,
    ids: impl IntoIterator<Item: Into<String>>,
) -> Result<Vec<String>, DataError> {
    let ids: Vec<String> = ids.into_iter().map(Into::into).collect();
    if ids.is_empty() {
        return Err(DataError::EmptyTable(axis));
    }
    let mut seen = HashSet::with_capacity(ids.len());
    match ids.iter().find(|&id| !seen.insert(id)) {
        Some(id) => Err(DataError::DuplicateId { axis, id: id.clone() }),
        None => Ok(ids),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(values: [[f64; 2]; 2]) -> Result<CountTable, DataError> {
        CountTable::new(["a", "b"], ["x", "y"], Matrix::from_rows(values)?)
    }

    #[test]
    fn names_the_cell_that_is_no_abundance() {
        for value in [-1.0, f64::NAN, f64::INFINITY] {
            let message = table([[1.0, 2.0], [value, 0.0]]).unwrap_err().to_string();
            assert!(message.starts_with(r#"sample "b", feature "x""#), "{message}");
        }
    }

    #[test]
    fn refuses_totals_that_overflow() {
        assert_eq!(table([[1.0; 2], [f64::MAX; 2]]), Err(DataError::Overflow("b".into())));
    }

    #[test]
    fn refuses_repeated_ids() {
        let error = CountTable::new(["a", "a"], ["x"], Matrix::zeros(2, 1)).unwrap_err();
        assert_eq!(error, DataError::DuplicateId { axis: "sample", id: "a".into() });
    }

    #[test]
    fn tells_counts_from_proportions() {
        assert!(table([[1.0, 0.0], [3.0, 1e9]]).unwrap().holds_counts());
        assert!(!table([[1.0, 0.0], [0.5, 0.5]]).unwrap().holds_counts());
    }
}
