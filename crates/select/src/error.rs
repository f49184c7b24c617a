use ratiomics_core::DataError;

/// Why features cannot be scored or selected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum SelectError {
    #[error("log-ratios can be scored on 2 to {most} samples, but there are {samples}")]
    SampleCount { samples: usize, most: usize },
    #[error(transparent)]
    TooLarge(#[from] ratiomics_core::TooLarge),
    #[error("the penalty must be finite and above 0, but is {0}")]
    InvalidPenalty(f64),
    #[error("the lasso did not converge at a penalty of {0}; use a larger one")]
    NotConverged(f64),
    #[error(transparent)]
    Data(#[from] DataError),
}
