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
    #[error(
        "{0} compares groups, and cannot take a survival time; use the omnibus test, the forest or MiRKAT"
    )]
    NoSurvival(&'static str),
    #[error(
        "events need an outcome of times, but it is categorical; give the column of the times as the outcome"
    )]
    NeedsTimes,
    #[error(
        "this method tests an interaction on each subject's change. That needs subjects, a variable that is \
         constant within them, a time that is a number or has two levels, and no other term or stratum that varies \
         within subjects; use the omnibus test or PERMANOVA"
    )]
    NoChanges,
    #[error(
        "{0} works on relative abundances, in which two main effects can look like an interaction; use the omnibus test or PERMANOVA"
    )]
    NoInteraction(&'static str),
    #[error("{0} cannot adjust for covariates; use PERMANOVA or the omnibus test")]
    NoCovariates(&'static str),
    #[error("Aitchison distance needs at least two usable features; lower the minimum prevalence")]
    NoRatio,
    #[error(
        "all samples{} have the same relative abundances, so there is nothing to test; check the table",
        if *is_blocked { " of each stratum or subject" } else { "" }
    )]
    NoVariation { is_blocked: bool },
    #[error(
        "the {0} distances between the samples that are compared are all zero, so there is nothing \
         to test; choose another distance"
    )]
    NoDistances(&'static str),
    #[error(
        "sample {0:?} heads a column of the distances but no row; the matrix must be square, with the same IDs on both sides"
    )]
    NotSquare(String),
    #[error(
        "the distances between {0:?} and {1:?} are not those of a symmetric matrix with a zero diagonal; give the whole matrix, and distances rather than similarities"
    )]
    NotDistances(String, String),
    #[error(transparent)]
    Distance(#[from] ratiomics_distance::DistanceError),
    #[error(transparent)]
    Score(#[from] ratiomics_score::ScoreError),
    #[error("after dropping {dropped} samples {because}: {cause}")]
    AfterDropping { dropped: usize, because: &'static str, cause: DataError },
    #[error(transparent)]
    TooLarge(#[from] ratiomics_core::TooLarge),
    #[error(transparent)]
    Dataset(#[from] ratiomics_dataset::DatasetError),
    #[error(transparent)]
    Tree(#[from] ratiomics_phylo::TreeError),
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

impl AnalysisError {
    /// The error of the permutation test, whichever method it came through.
    pub fn in_permutation(&self) -> Option<&PermuteError> {
        match self {
            Self::Permute(error)
            | Self::SelEnergy(SelEnergyError::Permute(error))
            | Self::Forest(RfTestError::Permute(error))
            | Self::Distance(ratiomics_distance::DistanceError::Permute(error))
            | Self::Score(ratiomics_score::ScoreError::Permute(error)) => Some(error),
            _ => None,
        }
    }

    /// Whether the analysis was cancelled, which says nothing about the study.
    pub fn is_cancellation(&self) -> bool {
        self.in_permutation() == Some(&PermuteError::Cancelled)
    }
}
