use ratiomics_core::DataError;

/// Why a permutation test has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum PermuteError {
    #[error(
        "the design allows no relabelling, because the outcome is the same throughout each \
         stratum; use coarser strata, or declare units that share one outcome as subjects"
    )]
    NothingToExchange,
    #[error("the number of permutations must be between 1 and {most}, but is {0}", most = crate::engine::MOST_PERMUTATIONS)]
    InvalidPermutations(usize),
    #[error(
        "the statistic is {value} for relabelling {row} (0 is the observed one); it must be finite"
    )]
    NotFinite { row: usize, value: f64 },
    #[error("weights must be finite, at least 0 and not all 0, but are {0:?}")]
    InvalidWeights(Vec<f64>),
    #[error("a p-value or level must be between 0 and 1, but is {0}")]
    NotAProbability(f64),
    #[error("the test was cancelled")]
    Cancelled,
    #[error(transparent)]
    Data(#[from] DataError),
}
