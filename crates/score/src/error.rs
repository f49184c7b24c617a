use ratiomics_core::DataError;
use ratiomics_distance::DistanceError;
use ratiomics_permute::PermuteError;
use ratiomics_transform::TransformError;

/// Why a score test cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum ScoreError {
    #[error(
        "aMiSPU and OMiAT take two groups or a number, but the term has {0} levels; compare the groups in pairs, or use MiRKAT or PERMANOVA"
    )]
    TooManyGroups(usize),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Distance(#[from] DistanceError),
    #[error(transparent)]
    Permute(#[from] PermuteError),
}
