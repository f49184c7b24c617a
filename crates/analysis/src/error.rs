use ratiomics_core::{DataError, TooLarge};
use ratiomics_dataset::DatasetError;
use ratiomics_distance::DistanceError;
use ratiomics_omnibus::AnalysisError;
use ratiomics_permute::PermuteError;
use ratiomics_proportion::ProportionError;
use ratiomics_simulate::SimulateError;
use ratiomics_transform::TransformError;

use crate::OptionError;

/// Why an analysis has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum Error {
    #[error("the analysis was cancelled")]
    Cancelled,
    #[error(
        "ratios need at least two features, but only one is left; lower the minimum prevalence"
    )]
    OneFeature,
    #[error("a pseudo-count of 0.5 would swamp proportions; use multiplicative replacement")]
    PseudoCountOfProportions,
    #[error("replaced zeros are not counts; ask for proportions")]
    ReplacedCounts,
    #[error("RFtest's scenarios need the template's tree; give it too")]
    TemplateWithoutTree,
    #[error("the template has {0} major lineages; choose one of those")]
    UnknownLineage(usize),
    #[error(
        "without {0:?}, some group has fewer than two samples to fit on; hold out another column, or leave that group out"
    )]
    GroupHeldOut(String),
    #[error(
        "the new cohort lacks {missing} of the {used} features that the classifier uses, such as {examples}; \
         give the features the same IDs in both, or add both up to one rank"
    )]
    MissingFeatures { missing: usize, used: usize, examples: String },
    #[error(
        "the new cohort has a group {label:?}, but the classifier knows only {known}; rename it, or leave its samples out"
    )]
    UnknownGroup { label: String, known: String },
    #[error("the classifier cannot be fitted: {0}")]
    Classifier(String),
    #[error(transparent)]
    SimulationTooLarge(TooLarge),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Dataset(#[from] DatasetError),
    #[error(transparent)]
    Test(AnalysisError),
    #[error(transparent)]
    Proportionality(ProportionError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Distance(#[from] DistanceError),
    #[error(transparent)]
    Simulate(#[from] SimulateError),
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    #[error(transparent)]
    Data(#[from] DataError),
}

impl From<AnalysisError> for Error {
    fn from(error: AnalysisError) -> Self {
        match error {
            _ if error.is_cancellation() => Self::Cancelled,
            AnalysisError::Dataset(error) => Self::Dataset(error),
            _ => Self::Test(error),
        }
    }
}

impl From<ProportionError> for Error {
    fn from(error: ProportionError) -> Self {
        match error {
            ProportionError::Permute(PermuteError::Cancelled) => Self::Cancelled,
            _ => Self::Proportionality(error),
        }
    }
}
