//! From proportions back to the reads that they were worked out from.

use ratiomics_core::{CountTable, summary};

/// The most reads that the rarest feature of a sample may have. Denoising leaves none with one.
const MOST_IN_RAREST: u32 = 50;
/// How far a count may be from whole, as a fraction of it: what rounding to six digits leaves.
const ROUNDING: f64 = 1e-5;
/// Larger counts cannot be told from their neighbours, and are taken on trust.
const LARGEST_CHECKED: f64 = 0.1 / ROUNDING;

/// The counts behind a table of proportions or percentages, if every sample's values are whole
/// multiples of one read. Profiles that were not made by dividing counts have none.
pub fn recover_counts(table: &CountTable) -> Option<CountTable> {
    let mut counts = table.values().clone();
    for sample in 0..counts.row_count() {
        let values = counts.row_mut(sample);
        let read = one_read(values)?;
        values.iter_mut().for_each(|value| *value = (*value / read).round());
    }
    table.with_values(counts).ok().filter(CountTable::holds_counts)
}

/// The largest value of which all are multiples.
fn one_read(values: &[f64]) -> Option<f64> {
    let smallest = summary::smallest_positive(values.iter().copied());
    let is_whole =
        |count: f64| count > LARGEST_CHECKED || (count - count.round()).abs() <= ROUNDING * count;
    (1..=MOST_IN_RAREST)
        .map(|reads| smallest / f64::from(reads))
        .find(|read| values.iter().all(|value| is_whole(value / read)))
}
