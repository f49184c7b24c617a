use ratiomics_core::summary::smallest_positive;
use ratiomics_core::{CountTable, Matrix};

use crate::{Composition, TransformError, closure};

/// The fraction of a detection limit that an undetected feature is taken to have.
pub const BELOW_LIMIT: f64 = 0.65;

/// A way to make every value positive, so that logarithms exist.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ZeroReplacement {
    /// Zeros become [`multiplicative_delta`], and the other features shrink to keep the sum at 1.
    /// Works on proportions too, and ignores each sample's scale.
    Multiplicative,
    /// Each zero becomes its posterior mean under a Dirichlet prior taken from the other samples,
    /// and the other features shrink to keep the sum at 1. A value above the feature's smallest
    /// observed proportion is lowered to 0.65 of that. Needs counts.
    Bayesian(Prior),
    /// Adds this number to every value. Unlike the others, it changes the ratios of seen features.
    PseudoCount(f64),
}

/// The prior of [`ZeroReplacement::Bayesian`]. The abbreviations are those of R's zCompositions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    /// GBM: its strength is the reciprocal of the geometric mean of the prior proportions.
    Geometric,
    /// SQ: its strength is the square root of the sample's depth.
    SquareRoot,
    /// BL: its strength is the number of features.
    BayesLaplace,
    /// CZM: takes nothing from other samples; a zero is 0.65 of half a read.
    CountZero,
}

impl ZeroReplacement {
    /// Replaces the zeros of a table that has no empty sample.
    pub fn apply(self, table: &CountTable) -> Result<Composition, TransformError> {
        match self {
            Self::Multiplicative => {
                let proportions = closure(table)?;
                let delta = multiplicative_delta(&proportions);
                fill_zeros(table, proportions, |_, _| delta)
            }
            Self::Bayesian(prior) => bayesian(table, prior),
            Self::PseudoCount(count) if count > 0.0 && count.is_finite() => {
                Composition::new(table.values().clone().map(|value| value + count))
            }
            Self::PseudoCount(count) => Err(TransformError::InvalidPseudoCount(count)),
        }
    }
}

/// The smallest positive proportion, lowered if need be so that the zeros of no sample take more
/// than half of it.
pub fn multiplicative_delta(proportions: &Matrix) -> f64 {
    let zeros = |row: &[f64]| row.iter().filter(|&&value| value == 0.0).count();
    let most_zeros = proportions.rows().map(zeros).max().unwrap_or(0);
    smallest_positive(proportions.values().iter().copied()).min(0.5 / most_zeros as f64)
}

fn bayesian(table: &CountTable, prior: Prior) -> Result<Composition, TransformError> {
    if !table.holds_counts() {
        return Err(TransformError::NeedsCounts("Bayesian-multiplicative replacement"));
    }
    let proportions = closure(table)?;
    let means = posterior_means(table, prior)?;
    let limits = Vec::from_iter(
        proportions.transposed().rows().map(|column| smallest_positive(column.iter().copied())),
    );
    fill_zeros(table, proportions, |sample, feature| {
        let (mean, limit) = (means[(sample, feature)], limits[feature]);
        if mean > limit { BELOW_LIMIT * limit } else { mean }
    })
}

/// The proportion to expect in each cell, were its count zero.
fn posterior_means(table: &CountTable, prior: Prior) -> Result<Matrix, TransformError> {
    let (counts, features) = (table.values(), table.features());
    let needed = match prior {
        Prior::Geometric => 2,
        Prior::SquareRoot | Prior::BayesLaplace => 1,
        Prior::CountZero => 0,
    };
    if let Some(feature) = table.occurrences().iter().position(|&samples| samples < needed) {
        return Err(TransformError::NoPrior(features[feature].clone()));
    }
    let totals = counts.column_sums();
    let grand_total: f64 = totals.iter().sum();
    Ok(counts.map_rows(features.len(), |counts, means| {
        let depth: f64 = counts.iter().sum();
        for ((mean, total), count) in means.iter_mut().zip(&totals).zip(counts) {
            *mean = (total - count) / (grand_total - depth);
        }
        let feature_count = features.len() as f64;
        let strength = match prior {
            Prior::Geometric => {
                (-means.iter().map(|mean| mean.ln()).sum::<f64>() / feature_count).exp()
            }
            Prior::SquareRoot => depth.sqrt(),
            Prior::BayesLaplace => feature_count,
            Prior::CountZero => return means.fill(BELOW_LIMIT * 0.5 / depth),
        };
        means.iter_mut().for_each(|mean| *mean *= strength / (depth + strength));
    }))
}

/// Puts `replacement(sample, feature)` in place of each zero, and shrinks the rest to make room.
fn fill_zeros(
    table: &CountTable,
    mut proportions: Matrix,
    replacement: impl Fn(usize, usize) -> f64,
) -> Result<Composition, TransformError> {
    for (sample, id) in table.samples().iter().enumerate() {
        let row = proportions.row_mut(sample);
        let zeros = (0..row.len()).filter(|&feature| row[feature] == 0.0);
        let room = 1.0 - zeros.map(|feature| replacement(sample, feature)).sum::<f64>();
        if room <= 0.0 {
            return Err(TransformError::TooShallow(id.clone()));
        }
        for (feature, value) in row.iter_mut().enumerate() {
            *value = if *value == 0.0 { replacement(sample, feature) } else { *value * room };
        }
    }
    Composition::new(proportions)
}

#[cfg(test)]
mod tests {
    use ratiomics_testkit::{assert_all_close, numbers, oracle, small};

    use super::*;

    #[test]
    fn matches_zcompositions_before_and_after_the_limit() {
        let (table, oracle) = (small().0, oracle("small_zero_replacement"));
        for (name, prior) in [
            ("GBM", Prior::Geometric),
            ("SQ", Prior::SquareRoot),
            ("BL", Prior::BayesLaplace),
            ("CZM", Prior::CountZero),
        ] {
            let means = posterior_means(&table, prior).unwrap();
            let unlimited = fill_zeros(&table, closure(&table).unwrap(), |i, j| means[(i, j)]);
            let limited = ZeroReplacement::Bayesian(prior).apply(&table);
            for (key, found) in [("prop_no_adjust", unlimited), ("prop", limited)] {
                let expected = numbers(&oracle[name][key]);
                assert_all_close(found.unwrap().proportions().values(), &expected, 1e-13);
            }
        }
    }
}
