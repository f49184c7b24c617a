//! From reads to the log-ratios that the tests permute.

use ratiomics_core::{Matrix, summary};
use ratiomics_permute::model::ModelMatrix;

/// A zero stands for this many reads.
const UNSEEN: f64 = 0.5;

pub(super) fn log_reads(reads: f64) -> f64 {
    reads.max(UNSEEN).ln()
}

/// Centred log-ratios, with the columns centred too.
///
/// Zeros do not rise with depth, so a feature's logarithm follows that of the depth with a slope of
/// about its prevalence. Dividing by that lets the centring take depth out of all features alike.
/// Otherwise all rare features would seem to move together, and against the common ones.
fn log_ratios(reads: &Matrix) -> Matrix {
    let samples = reads.row_count() as f64;
    let slopes = Vec::from_iter(
        reads.column_occurrences().into_iter().map(|present| present.max(1) as f64 / samples),
    );
    let mut logs = reads.map_rows(slopes.len(), |reads, logs| {
        for ((log, &reads), slope) in logs.iter_mut().zip(reads).zip(&slopes) {
            *log = log_reads(reads) / slope;
        }
        summary::centre(logs);
    });
    logs.centre_columns();
    logs
}

/// [`log_ratios`] without what the `model` explains.
pub(super) fn adjusted(reads: &Matrix, model: &ModelMatrix) -> Matrix {
    let logs = log_ratios(reads);
    if model.rank() > 1 { model.adjusted(&logs) } else { logs }
}
