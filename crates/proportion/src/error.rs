use ratiomics_core::DataError;
use ratiomics_permute::PermuteError;
use ratiomics_transform::TransformError;

/// Why proportionality cannot be estimated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum ProportionError {
    #[error(
        "proportionality needs at least three usable features, since two have only one ratio, \
         but there are {0}; lower the minimum prevalence"
    )]
    TooFewFeatures(usize),
    #[error(transparent)]
    TooLarge(#[from] ratiomics_core::TooLarge),
    #[error(
        "proportionality needs at least five samples, but there are {0}; merge or remove small groups"
    )]
    TooFewSamples(usize),
    #[error(
        "the model needs whole read counts, but the table has fractions; give the raw counts, or use the empirical estimator"
    )]
    NeedsCounts,
    #[error("feature {0:?} holds only zeros; filter it out")]
    AbsentFeature(String),
    #[error(
        "the log-ratio of feature {0} (counting from 1) does not vary, so its proportionality is undefined; remove it"
    )]
    NoVariance(usize),
    #[error("a covariance matrix must be square, finite, symmetric and positive semi-definite")]
    NotACovariance,
    #[error("the penalty must be finite and above 0, but is {0}")]
    InvalidPenalty(f64),
    #[error("{what} did not converge in {iterations} iterations; filter out the rarest features")]
    NotConverged { what: &'static str, iterations: usize },
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Permute(#[from] PermuteError),
}
