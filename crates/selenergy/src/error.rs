use ratiomics_core::DataError;
use ratiomics_permute::PermuteError;
use ratiomics_select::SelectError;
use ratiomics_transform::TransformError;

/// Why SelEnergyPerm cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum SelEnergyError {
    #[error(
        "SelEnergyPerm needs at least four usable features, but has {0}; \
         lower the minimum prevalence or use a finer taxonomic rank"
    )]
    TooFewFeatures(usize),
    #[error("every sample has the same proportions, so no log-ratio varies; check the table")]
    NoVariation,
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Select(#[from] SelectError),
    #[error(transparent)]
    Permute(#[from] PermuteError),
}
