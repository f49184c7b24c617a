//! Plain facts about the values of a table, from which its scale is judged.

use ratiomics_core::{Matrix, summary};

/// Samples that total no more than this may be percentages.
pub const MOST_PERCENT: f64 = 101.0;

pub(crate) fn has_zeros(values: &Matrix) -> bool {
    values.values().contains(&0.0)
}

pub(crate) fn positive(values: &Matrix) -> impl Iterator<Item = f64> {
    values.values().iter().copied().filter(|&value| value > 0.0)
}

/// Whether totals agree to 1%, as those of a normalised table do.
pub(crate) fn are_equal(totals: &[f64]) -> bool {
    let middle = summary::median(totals.iter().copied());
    totals.iter().all(|total| (total - middle).abs() <= 0.01 * middle)
}

/// Features whose reads all map to them alone keep whole counts.
pub(crate) fn is_often_whole(values: &Matrix) -> bool {
    4 * positive(values).filter(|value| value.fract() == 0.0).count() >= positive(values).count()
}
