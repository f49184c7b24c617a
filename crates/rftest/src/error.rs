use ratiomics_core::DataError;
use ratiomics_forest::ForestError;
use ratiomics_permute::PermuteError;
use ratiomics_phylo::TreeError;
use ratiomics_transform::TransformError;

/// Why RFtest cannot be run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum RfTestError {
    #[error(
        "the forest needs at least two usable features, but has one; lower the minimum prevalence"
    )]
    OneFeature,
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error(transparent)]
    Forest(#[from] ForestError),
    #[error(transparent)]
    Permute(#[from] PermuteError),
}
