use ratiomics_core::DataError;
use ratiomics_permute::PermuteError;
use ratiomics_rftest::RfTestError;
use ratiomics_selenergy::SelEnergyError;
use ratiomics_transform::TransformError;

/// Why a study cannot be analysed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum AnalysisError {
    #[error("{0} compares groups, but the outcome is continuous")]
    NeedsGroups(&'static str),
    #[error("after dropping {dropped} samples {because}: {cause}")]
    AfterDropping { dropped: usize, because: &'static str, cause: DataError },
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Transform(#[from] TransformError),
    #[error(transparent)]
    Permute(#[from] PermuteError),
    #[error(transparent)]
    SelEnergy(#[from] SelEnergyError),
    #[error(transparent)]
    Forest(#[from] RfTestError),
}
