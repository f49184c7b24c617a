use ratiomics_core::DataError;

/// Why features cannot be scored or selected.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum SelectError {
    #[error("log-ratios can be scored on 2 to {most} samples, but there are {samples}")]
    SampleCount { samples: usize, most: usize },
    #[error(
        "the log-ratios of {features} features in {samples} samples would need {gigabytes:.0} GB; \
         filter the table down to at most {most} features"
    )]
    TooManyFeatures { features: usize, samples: usize, gigabytes: f64, most: usize },
    #[error("the penalty must be finite and above 0, but is {0}")]
    InvalidPenalty(f64),
    #[error("the lasso did not converge at a penalty of {0}; use a larger one")]
    NotConverged(f64),
    #[error(transparent)]
    Data(#[from] DataError),
}
