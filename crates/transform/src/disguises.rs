//! Tables whose zeros and depths were hidden by a transformation, which no analysis can undo.

use std::collections::BTreeSet;
use std::f64::consts::E;

use ratiomics_core::{CountTable, Matrix, summary};

use crate::values::{MOST_PERCENT, are_equal, has_zeros, is_often_whole, positive};
use crate::{TransformError, recover_counts};

/// No logarithm of an abundance is larger: 2⁴⁰ is 10¹².
const LARGEST_LOGARITHM: f64 = 40.0;
/// Up to this count, a logarithm with two decimals still shows that the count was whole.
const LARGEST_CHECKED: f64 = 8.5;

/// Refuses log(count + 1), log(TPM + 1) and the like, in any usual base.
pub fn check_not_logarithms(table: &CountTable) -> Result<(), TransformError> {
    let values = table.values();
    if values.values().iter().any(|&value| value > LARGEST_LOGARITHM) || table.holds_counts() {
        return Ok(());
    }
    let depths = table.depths();
    let inverts = |base: f64| {
        let inverse = values.clone().map(|value| base.powf(value) - 1.0);
        let totals = inverse.row_sums();
        has_small_counts(&inverse) || totals.len() > 2 && totals[0] > 999.0 && are_equal(&totals)
    };
    // Abundances span orders of magnitude, and their logarithms do not.
    let are_compressed = || {
        summary::median(depths.iter().copied()) > MOST_PERCENT
            && positive(values).fold(0.0, f64::max) < 30.0 * summary::median(positive(values))
            && !is_often_whole(values)
            && recover_counts(table).is_none()
    };
    if !are_equal(&depths) && ([2.0, E, 10.0].into_iter().any(inverts) || are_compressed()) {
        return Err(TransformError::Logarithms);
    }
    Ok(())
}

/// Whether the small values are all whole, and too many to be so by chance.
fn has_small_counts(values: &Matrix) -> bool {
    let small = || positive(values).filter(|&value| value < LARGEST_CHECKED);
    small().all(|value| value > 0.5 && (value - value.round()).abs() < 0.012 * (1.0 + value))
        && BTreeSet::from_iter(small().map(|value| value.round() as u8)).len() >= 4
}

/// Refuses counts to which a constant was added. They have no zeros, and their smallest value is
/// clearly commoner than the next.
pub fn check_no_pseudo_count(table: &CountTable) -> Result<(), TransformError> {
    let values = table.values();
    if has_zeros(values) {
        return Ok(());
    }
    let smallest = summary::smallest_positive(positive(values));
    let reads = || positive(values).map(|value| value - smallest);
    let cells = |count: f64| reads().filter(|reads| reads.round() == count).count() as f64;
    let (zeros, ones) = (cells(0.0), cells(1.0));
    let is_shifted = reads().all(|reads| (reads - reads.round()).abs() < 1e-6)
        && zeros > (1.3 * ones).max(ones + 3.0 * (zeros + ones).sqrt())
        && (0.01..0.999).contains(&(zeros / values.values().len() as f64));
    if is_shifted { Err(TransformError::PseudoCountAdded) } else { Ok(()) }
}
