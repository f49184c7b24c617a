use ratiomics_core::{DataError, Progress};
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
    #[error(
        "the covariates and strata need {columns} columns, too many for {samples} samples; leave some out, or merge their levels"
    )]
    TooManyCovariates { columns: usize, samples: usize },
    #[error(
        "a graphical lasso cannot adjust for covariates or strata; use the default estimator and shrinkage"
    )]
    LassoWithCovariates,
    #[error(transparent)]
    TooLarge(#[from] ratiomics_core::TooLarge),
    #[error(
        "proportionality needs at least five samples, but there are {0}; merge or remove small groups"
    )]
    TooFewSamples(usize),
    #[error(
        "proportionality needs at least five subjects, but there are {0}; merge or remove small groups"
    )]
    TooFewSubjects(usize),
    #[error("{count} permutations cannot show a false discovery rate of 5%; run at least {least}")]
    TooFewPermutations { count: usize, least: usize },
    #[error(
        "comparing {groups} groups on {features} features would need about {gigabytes:.1} GB of \
         memory, which is more than is free; compare fewer groups"
    )]
    TooManyGroups { groups: usize, features: usize, gigabytes: f64 },
    #[error(
        "every sample has the same composition, so no ratio varies and proportionality is \
         undefined; check that the samples are not copies or multiples of one"
    )]
    NothingVaries,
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
    #[error(
        "the log-ratio of feature {0:?} does not vary, so its proportionality is undefined; remove it"
    )]
    ConstantFeature(String),
    #[error("group {group:?}: {cause}")]
    InGroup { group: String, cause: Box<Self> },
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

impl ProportionError {
    /// Names the group in which this went wrong. A cancellation is no group's fault.
    pub(crate) fn in_group(self, group: &str) -> Self {
        match self {
            Self::Permute(PermuteError::Cancelled) => self,
            cause => Self::InGroup { group: group.into(), cause: Box::new(cause) },
        }
    }
}

/// Reports so many `steps` as done, and fails if the analysis has been cancelled.
pub(crate) fn check_cancelled(
    progress: &dyn Progress,
    steps: usize,
) -> Result<(), ProportionError> {
    if progress.advance(steps).is_break() { Err(PermuteError::Cancelled.into()) } else { Ok(()) }
}
