use ratiomics_core::DataError;

/// Why a model cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum ModelError {
    #[error("covariate {0:?} is the same for every sample; leave it out")]
    ConstantCovariate(String),
    #[error("covariate {0:?} is collinear with those before it, and adds nothing; leave it out")]
    Collinear(String),
    #[error("{term:?} has no level {level:?} to be the reference; choose one of {levels:?}")]
    UnknownLevel { term: String, level: String, levels: Vec<String> },
    #[error("the formula {text:?} cannot be read at character {place}: {problem}")]
    Formula { text: String, place: usize, problem: &'static str },
    #[error(
        "the term {0:?} is aliased: it is constant, or the other terms or the strata already account for it; leave it out, or one of those"
    )]
    Aliased(String),
    #[error(transparent)]
    Data(#[from] DataError),
}
