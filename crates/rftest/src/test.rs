use ratiomics_core::{DataError, Seed, summary};
use ratiomics_permute::{NullDistribution, NullHypothesis, PValue, Plan};

use crate::{Clade, ForestStatistic, Predictors, Prepared, RfTestError, important_clades};

const MOST_CLADES: usize = 10;

/// The forest on one kind of predictor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ForestResult {
    /// Abundance or presence.
    pub predictors: Predictors,
    /// Its error on the observed outcome.
    pub error: f64,
    /// Its mean error on the null outcomes.
    pub null_error: f64,
    /// Its p-value, had it been the only forest.
    pub p_value: PValue,
}

/// What RFtest found.
#[derive(Clone, Debug)]
pub struct RfTestResult {
    /// The p-value for "the community is not associated with the outcome".
    pub p_value: PValue,
    /// The forest with the smallest p-value.
    pub reported: ForestResult,
    /// Every forest.
    pub forests: Vec<ForestResult>,
    /// The ten most important clades. See [`important_clades`].
    pub clades: Vec<Clade>,
    /// The negated error under each permutation, with one column for each of `forests`.
    pub null: NullDistribution,
    /// Those columns combined into the one that `p_value` comes from.
    pub combined: NullDistribution,
}

/// Tests whether a forest predicts the observed outcome better than null outcomes.
pub fn test(
    prepared: &Prepared,
    hypothesis: &NullHypothesis,
    plan: &Plan,
) -> Result<RfTestResult, RfTestError> {
    let statistic = ForestStatistic::new(prepared, plan.seed).averaged();
    let null = hypothesis.test_outcomes(statistic)?.run(plan)?;
    RfTestResult::new(null, prepared, hypothesis, plan.seed)
}

impl RfTestResult {
    /// The second half of [`test()`], given the null distribution of its [`ForestStatistic`].
    pub fn new(
        null: NullDistribution,
        prepared: &Prepared,
        hypothesis: &NullHypothesis,
        seed: Seed,
    ) -> Result<Self, RfTestError> {
        DataError::check_shape("forests", prepared.forests.len(), null.values().column_count())?;
        let forests = Vec::from_iter(prepared.forests.iter().enumerate().map(
            |(column, &(predictors, _))| ForestResult {
                predictors,
                error: null.observed(column).abs(),
                null_error: summary::mean(&null.null_values(column)).abs(),
                p_value: null.p_value(column),
            },
        ));
        let stronger = |best: ForestResult, next: &ForestResult| {
            if next.p_value.get() < best.p_value.get() { *next } else { best }
        };
        let combined = null.combine(&vec![1.0; forests.len()])?;
        Ok(Self {
            p_value: combined.p_value(0),
            combined,
            reported: forests.iter().fold(forests[0], stronger),
            forests,
            clades: important_clades(
                prepared,
                hypothesis,
                MOST_CLADES,
                seed.purpose("importance"),
            )?,
            null,
        })
    }
}
