use std::error::Error;
use std::sync::Arc;

use ratiomics_core::{DataError, StatisticError};
use ratiomics_model::ModelError;

/// Why a permutation test has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum PermuteError {
    #[error(
        "the design allows no permutation, because no stratum holds two outcomes that could be \
         exchanged; use coarser strata, or declare units that share one outcome as subjects"
    )]
    NothingToExchange,
    #[error(
        "this test compares two levels at a time within subjects, but no two levels are shared by \
         two subjects; merge some levels, or use PERMANOVA"
    )]
    NoPairOfLevels,
    #[error("this test compares groups, but the outcome is continuous")]
    NeedsGroups,
    #[error("the design was made for other groups than those that are tested; make it from these")]
    OtherGroups,
    #[error("the number of permutations must be between 1 and {most}, but is {given}")]
    InvalidPermutations { given: usize, most: usize },
    #[error(transparent)]
    Statistic(StatisticFailure),
    #[error(
        "the statistic is {value} for permutation {row} (0 is the observed one); it must be finite"
    )]
    NotFinite { row: usize, value: f64 },
    #[error("weights must be finite, at least 0 and not all 0, but are {0:?}")]
    InvalidWeights(Vec<f64>),
    #[error("a p-value or level must be between 0 and 1, but is {0}")]
    NotAProbability(f64),
    #[error("the outcome varies within a subject, so it cannot be drawn for whole subjects")]
    VariesWithinSubject,
    #[error(
        "this test is not linear in the data, so it could mistake the other terms for this one; use the \
         omnibus test, PERMANOVA or MiRKAT"
    )]
    NeedsLinear,
    #[error(
        "the covariates need {columns} columns, too many for {units} independent samples; \
         leave some out, or merge their levels"
    )]
    TooManyCovariates { columns: usize, units: usize },
    #[error(
        "the covariates separate or predict the outcome perfectly, so their effect cannot be told \
         from its; leave out the covariate that stands for the outcome"
    )]
    Separation,
    #[error("only statistics that were run with one design and one plan can be joined")]
    DifferentRuns,
    #[error("the test was cancelled")]
    Cancelled,
    #[error(transparent)]
    Model(#[from] ModelError),
    #[error(transparent)]
    Data(#[from] DataError),
}

/// The error of a statistic, in a form that can be cloned and compared.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the statistic failed: {0}")]
pub struct StatisticFailure(pub Arc<dyn Error + Send + Sync>);

impl PartialEq for StatisticFailure {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl PermuteError {
    pub(crate) fn of_statistic(error: StatisticError) -> Self {
        Self::Statistic(StatisticFailure(error.into()))
    }
}
