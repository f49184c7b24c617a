//! p-values from the permutations of many features together, since no one could be permuted often enough.

use ratiomics_core::Matrix;

/// Features of like precision share a null distribution, in up to this many sets of at least this size.
const SETS: usize = 4;
const LEAST_FEATURES: usize = 25;

/// Takes a row of scores for each permutation, the observed one first, and the features from the most precise.
pub(crate) fn p_values(scores: &Matrix, order: &[usize]) -> Vec<f64> {
    // A feature whose samples are correlated within subjects has larger scores under every permutation.
    let scales = Vec::from_iter(
        scores.column_sums().into_iter().map(|sum| if sum > 0.0 { sum.recip() } else { 0.0 }),
    );
    let mut p_values = vec![1.0; order.len()];
    for set in order.chunks(order.len().div_ceil((order.len() / LEAST_FEATURES).clamp(1, SETS))) {
        // Values that differ only by rounding are ties, and count against the observed one.
        let mut observed = Vec::from_iter(
            set.iter()
                .map(|&feature| (scores[(0, feature)] * scales[feature] * (1.0 - 1e-8), feature)),
        );
        observed.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut reaching = vec![0_usize; set.len() + 1];
        for row in scores.rows() {
            for &feature in set {
                let score = row[feature] * scales[feature];
                reaching[observed.partition_point(|&(own, _)| own <= score)] += 1;
            }
        }
        let mut count = 0;
        for (&(_, feature), reaching) in observed.iter().zip(&reaching[1..]).rev() {
            count += reaching;
            p_values[feature] = count as f64 / (set.len() * scores.row_count()) as f64;
        }
    }
    p_values
}
