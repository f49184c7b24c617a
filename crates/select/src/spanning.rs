use ratiomics_core::{DataError, pairs};

use crate::SelectError;

/// A log-ratio of two features, with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScoredRatio {
    /// The feature above the line.
    pub numerator: usize,
    /// The feature below the line.
    pub denominator: usize,
    /// The score.
    pub score: f32,
}

/// The ratios that connect all features without a cycle and with the largest total score, best
/// first.
///
/// `scores` has one value for each pair, in [condensed order](pairs). A ratio that scores −∞ is
/// never taken. Equal scores are settled by the order of the features.
pub fn maximum_spanning_tree(
    features: usize,
    scores: &[f32],
) -> Result<Vec<ScoredRatio>, SelectError> {
    DataError::check_shape("scores", pairs::count(features), scores.len())?;

    // Prim's algorithm, which on a complete graph needs no heap and no sorting. For each feature
    // outside the tree, in rising order, these hold its best link into the tree.
    let mut outside = Vec::from_iter(1..features as u32);
    let mut best_scores = vec![f32::NEG_INFINITY; outside.len()];
    let mut partners = vec![0; outside.len()];
    let row_starts =
        Vec::from_iter((1..features).map(|next| pairs::index(features, next - 1, next)));
    let mut fresh = Vec::with_capacity(outside.len());

    let mut tree = Vec::with_capacity(outside.len());
    let (mut newest, mut before_newest) = (0, 0);
    while !outside.is_empty() {
        let score =
            |low: u32, high: u32| scores[row_starts[low as usize] + (high - low - 1) as usize];
        fresh.clear();
        fresh.extend(outside[..before_newest].iter().map(|&feature| score(feature, newest)));
        fresh.extend(outside[before_newest..].iter().map(|&feature| score(newest, feature)));
        for ((best, partner), &score) in best_scores.iter_mut().zip(&mut partners).zip(&fresh) {
            (*best, *partner) = if score > *best { (score, newest) } else { (*best, *partner) };
        }

        let top = best_scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        before_newest = best_scores.iter().position(|&score| score == top).unwrap_or(0);
        newest = outside.remove(before_newest);
        let (score, partner) = (best_scores.remove(before_newest), partners.remove(before_newest));
        if score > f32::NEG_INFINITY {
            let (numerator, denominator) =
                (newest.min(partner) as usize, newest.max(partner) as usize);
            tree.push(ScoredRatio { numerator, denominator, score });
        }
    }
    tree.sort_unstable_by(|one, other| {
        let features = |ratio: &ScoredRatio| (ratio.numerator, ratio.denominator);
        other.score.total_cmp(&one.score).then_with(|| features(one).cmp(&features(other)))
    });
    Ok(tree)
}
