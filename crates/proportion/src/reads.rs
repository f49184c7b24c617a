//! The reads behind a table, whatever its unit.

use ratiomics_core::summary::smallest_positive;
use ratiomics_core::{CountTable, Matrix};
use ratiomics_transform::{closure, recover_counts};

use crate::ProportionError;

/// Counts that have zeros also have values this small. Otherwise the unit is only a last digit.
pub(crate) const FEW_READS: u32 = 50;
/// With more reads than this in every cell, the noise of counting is of no account.
const MANY_READS: u32 = 10_000;
/// No value is taken for more reads than this, which keeps their sums exact.
const MOST_READS: f64 = 1e10;
/// The relative error that a change of unit may leave.
const ROUNDING: f64 = 1e-9;

/// The counts of which the table is a multiple, as a whole or sample by sample.
pub(crate) fn counts_behind(table: &CountTable) -> Option<CountTable> {
    let values = table.values().values();
    let smallest = smallest_positive(values.iter().copied());
    let most_in_smallest = if values.contains(&0.0) { FEW_READS } else { MANY_READS };
    let is_whole = |count: f64| (count - count.round()).abs() <= ROUNDING * count;
    let mut units = (1..=most_in_smallest).map(|reads| smallest / f64::from(reads));
    let counts = match units.find(|unit| values.iter().all(|value| is_whole(value / unit))) {
        Some(unit) => table.with_values(table.values().clone().map(|x| (x / unit).round())).ok(),
        None => recover_counts(table),
    };
    counts.filter(|counts| counts.values().find(|count| count > MOST_READS).is_none())
}

/// The table in units of one read.
///
/// A profile does not show its reads, but a sample with zeros shows its detection limit in its
/// smallest value, and that stands for one read. A profile without zeros is taken to be exact.
pub(crate) fn in_reads(table: &CountTable) -> Result<Matrix, ProportionError> {
    if let Some(counts) = counts_behind(table) {
        return Ok(counts.values().clone());
    }
    let mut proportions = closure(table)?;
    if !proportions.values().contains(&0.0) {
        (0..proportions.row_count()).for_each(|sample| restore_zeros(proportions.row_mut(sample)));
    }
    let limit =
        |values: &[f64]| values.contains(&0.0).then(|| smallest_positive(values.iter().copied()));
    let finest = limit(proportions.values()).unwrap_or(0.0);
    Ok(proportions.map_rows(table.features().len(), |proportions, reads| {
        let read = limit(proportions).unwrap_or(finest).max(MOST_READS.recip());
        reads.iter_mut().zip(proportions).for_each(|(reads, value)| *reads = value / read);
    }))
}

/// Values that tie for the smallest in a sample of a profile were put in place of zeros.
fn restore_zeros(values: &mut [f64]) {
    let filler = smallest_positive(values.iter().copied()) * (1.0 + ROUNDING);
    if (2..values.len()).contains(&values.iter().filter(|&&value| value <= filler).count()) {
        values.iter_mut().filter(|value| **value <= filler).for_each(|value| *value = 0.0);
    }
}
