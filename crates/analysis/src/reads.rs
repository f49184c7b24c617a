//! A table as reads, whatever it was given as.

use ratiomics_core::{CountTable, Seed, summary};
use ratiomics_transform::{Scale, TransformError, closure, whole_reads};

/// The table's whole reads, unless it is a profile that does not show them.
pub(crate) fn counts(table: &CountTable, seed: Seed) -> Result<Option<CountTable>, TransformError> {
    Ok(match Scale::of(table)? {
        Scale::Counts | Scale::EstimatedCounts => Some(whole_reads(table, seed)?.into_owned()),
        Scale::RescaledCounts(counts) => Some(counts),
        Scale::Profile => None,
    })
}

/// The smallest relative abundance above zero, in the median sample.
pub(crate) fn detection_limit(table: &CountTable) -> Result<f64, TransformError> {
    let smallest = |row: &[f64]| summary::smallest_positive(row.iter().copied());
    Ok(summary::median(closure(table)?.rows().map(smallest)))
}
