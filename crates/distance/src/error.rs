use ratiomics_core::DataError;

/// Why distances, or a statistic of them, cannot be computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum DistanceError {
    #[error(
        "the distance between samples {one} and {other} (counting from 1) is {value}; \
         it must be finite and at least 0"
    )]
    NotADistance { one: usize, other: usize, value: f64 },
    #[error("the exponent must be above 0 and at most 2, but is {0}")]
    InvalidExponent(f64),
    #[error("the eigendecomposition of the distances did not converge; check them for outliers")]
    NoConvergence,
    #[error("principal coordinates of {0} samples would take too long; use at most 10,000")]
    TooManySamples(usize),
    #[error("UniFrac's α must be between 0 and 1, but is {0}")]
    InvalidAlpha(f64),
    #[error("{0} needs a tree; give one, or choose something else")]
    NeedsTree(&'static str),
    #[error(
        "the tree lacks some branch lengths, which UniFrac and aMiSPU need; use a tree that has them"
    )]
    NoBranchLengths,
    #[error(
        "the tree's branch lengths are all zero, so it puts no distance between any samples; use \
         a tree with real lengths, or leave it out"
    )]
    ZeroBranchLengths,
    #[error("the covariates leave nothing of the outcome, or no residual, to test; leave some out")]
    NothingLeft,
    #[error(transparent)]
    Tree(#[from] ratiomics_phylo::TreeError),
    #[error(transparent)]
    Transform(#[from] ratiomics_transform::TransformError),
    #[error(transparent)]
    Permute(#[from] ratiomics_permute::PermuteError),
    #[error(transparent)]
    Data(#[from] DataError),
}
