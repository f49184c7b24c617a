//! What the values of a table measure, and so how its sequencing depth shows.

use std::collections::HashMap;

use ratiomics_core::{CountTable, Matrix, summary};

use crate::values::{MOST_PERCENT, are_equal, has_zeros, is_often_whole, positive};
use crate::{TransformError, check_not_logarithms, recover_counts};

/// In a sparse table of reads, the commonest count and each sample's smallest are no more than this.
const FEW_READS: f64 = 5.0;
/// A sample's smallest value is its unit if at least this many of its features have it.
const TIES_AT_UNIT: usize = 5;

/// What the values of a table measure.
#[derive(Clone, Debug, PartialEq)]
pub enum Scale {
    /// Reads.
    Counts,
    /// Reads times a factor for each sample, as proportions are. It holds those reads.
    RescaledCounts(CountTable),
    /// Reads that were divided among features, as by Salmon, RSEM or kallisto.
    EstimatedCounts,
    /// Abundances that do not show their reads, such as MetaPhlAn's, TPM or rounded percentages.
    Profile,
}

impl Scale {
    /// Judges a table by its values. Logarithms are refused.
    pub fn of(table: &CountTable) -> Result<Self, TransformError> {
        let values = table.values();
        if table.holds_counts() {
            return Ok(match common_divisor(values) {
                _ if has_several_units(values) => Self::Profile,
                ..=1 => Self::Counts,
                divisor => Self::RescaledCounts(
                    table.with_values(values.clone().map(|count| count / divisor as f64))?,
                ),
            });
        }
        check_not_logarithms(table)?;
        let depths = table.depths();
        let may_be_reads = summary::median(depths.iter().copied()) > MOST_PERCENT;
        if may_be_reads && is_often_whole(values) {
            return Ok(Self::EstimatedCounts);
        }
        if let Some(counts) = recover_counts(table).filter(|counts| are_reads(counts.values())) {
            return Ok(Self::RescaledCounts(counts));
        }
        let smallest = values.rows().map(|row| summary::smallest_positive(row.iter().copied()));
        let starts_at_one = !has_zeros(values) || summary::median(smallest) <= FEW_READS;
        let is_estimated = may_be_reads && starts_at_one && !are_equal(&depths);
        Ok(if is_estimated { Self::EstimatedCounts } else { Self::Profile })
    }
}

fn common_divisor(counts: &Matrix) -> u64 {
    let mut divisor = 0;
    for count in positive(counts) {
        let mut other = count as u64;
        while other > 0 {
            (divisor, other) = (other, divisor % other);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor
}

/// Rounded values are multiples of their last digit too, which is no read.
fn are_reads(counts: &Matrix) -> bool {
    let mut cells = HashMap::new();
    positive(counts).for_each(|count| *cells.entry(count as u64).or_insert(0) += 1);
    let commonest = cells.into_iter().max_by_key(|&(count, cells)| (cells, u64::MAX - count));
    !has_zeros(counts)
        || commonest.is_some_and(|(count, _)| count as f64 <= FEW_READS)
            && !has_several_units(counts)
}

/// Whether one read is worth twice as much in some samples as in others, as in a table that was
/// normalised and then rounded.
fn has_several_units(counts: &Matrix) -> bool {
    let unit = |row: &[f64]| {
        let smallest = summary::smallest_positive(row.iter().copied());
        let ties = row.iter().filter(|&&count| count == smallest).count();
        (ties >= TIES_AT_UNIT && row.contains(&0.0)).then_some(smallest)
    };
    let units = summary::sorted(counts.rows().filter_map(unit));
    2 * units.len() > counts.row_count()
        && summary::quantile(&units, 0.9) >= 2.0 * summary::quantile(&units, 0.1)
}
