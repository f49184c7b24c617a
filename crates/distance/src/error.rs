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
    #[error(transparent)]
    Data(#[from] DataError),
}
