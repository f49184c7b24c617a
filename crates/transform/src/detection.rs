//! The detection limit: how a profile shows its sequencing depth.

use ratiomics_core::{CountTable, summary};

use crate::values::has_zeros;
use crate::{TransformError, closure};

/// A limit is the mean of this many proportions, or of the smallest tenth where that is fewer.
const MOST_AVERAGED: usize = 5;

/// For each sample, the mean of its smallest proportions above zero. A table in which every
/// feature was always detected has no limits.
///
/// Where a table has no zeros, values that tie for a sample's smallest are taken as replaced zeros.
pub fn detection_limits(table: &CountTable) -> Result<Option<Vec<f64>>, TransformError> {
    let (proportions, has_zeros) = (closure(table)?, has_zeros(table.values()));
    let detected = |row: &[f64]| {
        let mut sorted = summary::sorted(row.iter().copied().filter(|&value| value > 0.0));
        let ties = sorted.partition_point(|&value| value == sorted[0]);
        let is_replaced = !has_zeros && (2..sorted.len()).contains(&ties);
        sorted.split_off(if is_replaced { ties } else { 0 })
    };
    let detected = Vec::from_iter(proportions.rows().map(detected));
    if detected.iter().all(|values| values.len() == table.features().len()) {
        return Ok(None);
    }
    let typical = summary::median(detected.iter().map(|values| values.len() as f64)) as usize;
    let averaged = (typical / 10).clamp(1, MOST_AVERAGED);
    let limit = |values: &Vec<f64>| summary::mean(&values[..averaged.min(values.len())]);
    Ok(Some(detected.iter().map(limit).collect()))
}

/// Sets each value to zero that is less than the proportion `limit` of its sample.
pub fn censor(table: &CountTable, limit: f64) -> Result<CountTable, TransformError> {
    let censored = table.values().map_rows(table.features().len(), |values, kept| {
        let least = limit * summary::sum_by(values, |value| value);
        for (kept, &value) in kept.iter_mut().zip(values).filter(|&(_, &value)| value >= least) {
            *kept = value;
        }
    });
    Ok(table.with_values(censored)?)
}
