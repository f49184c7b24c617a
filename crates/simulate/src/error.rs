/// Why a scenario cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum SimulateError {
    #[error("this scenario needs at least {least} {what}, but was given {found}")]
    TooFew { what: &'static str, least: usize, found: usize },
    #[error(
        "a signal needs an effect of at most a million, and a node of the template's tree or a proportion of at most 0.5"
    )]
    InvalidSignal,
    #[error("the parameters must be finite, with a positive definite covariance of all features")]
    NotACovariance,
    #[error(
        "a shift needs a proportion of 0 to 1, and a factor and a noise of at most a million; the noise cannot be negative"
    )]
    InvalidShift,
    #[error(
        "the model is fitted to counts, with some in every sample and feature; give raw counts, without empty rows or columns"
    )]
    NotCounts,
    #[error(transparent)]
    Data(#[from] ratiomics_core::DataError),
    #[error(transparent)]
    Transform(#[from] ratiomics_transform::TransformError),
    #[error(transparent)]
    Tree(#[from] ratiomics_phylo::TreeError),
}

impl SimulateError {
    pub(crate) fn check_count(what: &'static str, least: usize, found: usize) -> Result<(), Self> {
        if found >= least { Ok(()) } else { Err(Self::TooFew { what, least, found }) }
    }
}

/// Whether an effect is within the bound that the error names. NaN is not.
pub(crate) fn is_valid_effect(effect: f64) -> bool {
    effect.abs() <= 1e6
}
