use ratiomics_core::DataError;

/// Why something cannot be fitted or scored.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum EvaluateError {
    #[error("every sample has the same values, so there is no component to find; check the table")]
    NoVariation,
    #[error("the decomposition did not converge; rescale the values")]
    NoConvergence,
    #[error(transparent)]
    Data(#[from] DataError),
}
