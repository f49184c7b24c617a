use ratiomics_core::{CountTable, summary};
use serde::{Deserialize, Serialize};

use crate::TransformError;

/// The least proportion of the samples in which a feature must be present.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Prevalence(f64);

impl TryFrom<f64> for Prevalence {
    type Error = TransformError;

    fn try_from(proportion: f64) -> Result<Self, TransformError> {
        Self::new(proportion)
    }
}

impl Prevalence {
    /// Keeps every feature that is not all zero.
    pub const ANY: Self = Self(0.0);

    /// Keeps only the features that every sample has.
    pub const ALL: Self = Self(1.0);

    /// A tenth of the samples, the usual filter before taking log-ratios of microbiome counts.
    pub const TENTH: Self = Self(0.1);

    /// Takes a proportion between 0 and 1.
    pub fn new(proportion: f64) -> Result<Self, TransformError> {
        if (0.0..=1.0).contains(&proportion) {
            Ok(Self(proportion))
        } else {
            Err(TransformError::InvalidPrevalence(proportion))
        }
    }

    /// The proportion that `count` are of `samples`, or all of them if there are fewer.
    pub fn at_least(count: usize, samples: usize) -> Self {
        Self((count as f64 / samples.max(1) as f64).min(1.0))
    }

    /// The proportion.
    pub fn get(self) -> f64 {
        self.0
    }

    /// The number of samples that this proportion amounts to; at least one.
    pub fn of(self, samples: usize) -> usize {
        // 0.07 × 100 rounds to just above 7, which must not become 8.
        ((self.0 * samples as f64 - 1e-9).ceil() as usize).max(1)
    }
}

/// What a filter left of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Filtered {
    /// The remaining table, which has no empty sample.
    pub table: CountTable,
    /// Where its samples stood in the original, for selecting their metadata.
    pub samples: Vec<usize>,
    /// Where its features stood in the original.
    pub features: Vec<usize>,
}

/// Drops the rarer features, and then the samples that this leaves empty.
pub fn filter_by_prevalence(
    table: &CountTable,
    prevalence: Prevalence,
) -> Result<Filtered, TransformError> {
    let needed = prevalence.of(table.samples().len());
    let occurrences = table.occurrences();
    let features = Vec::from_iter((0..occurrences.len()).filter(|&j| occurrences[j] >= needed));
    if features.is_empty() {
        return Err(TransformError::NoFeatureLeft(needed));
    }
    keep_features(table, features)
}

/// Keeps the given features, in the given order, and the samples in which any of them is present.
pub fn keep_features(table: &CountTable, features: Vec<usize>) -> Result<Filtered, TransformError> {
    let occupied = |&sample: &usize| features.iter().any(|&j| table.values()[(sample, j)] > 0.0);
    let samples = Vec::from_iter((0..table.samples().len()).filter(occupied));
    Ok(Filtered { table: table.select(&samples, &features)?, samples, features })
}

/// Keeps at most `count` features with the largest totals, largest first, and drops the samples that
/// this leaves empty.
pub fn most_abundant(table: &CountTable, count: usize) -> Result<Filtered, TransformError> {
    let mut features = summary::argsort_descending(&table.values().column_sums());
    features.truncate(count);
    keep_features(table, features)
}
