/// Why some data cannot be held in one of this crate's types.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum DataError {
    #[error("expected {expected} {what}, but got {found}")]
    Shape { what: &'static str, expected: usize, found: usize },
    #[error("the table has no {0}s; it needs at least one")]
    EmptyTable(&'static str),
    #[error("{axis} {id:?} appears more than once; rename or merge the copies")]
    DuplicateId { axis: &'static str, id: String },
    #[error(
        "sample {sample:?}, feature {feature:?}: {value} is not an abundance; \
         give counts or proportions, which are finite and at least 0"
    )]
    NotAnAbundance { sample: String, feature: String, value: f64 },
    #[error("the values of sample {0:?} are too large to add up; divide them by a constant")]
    Overflow(String),
    #[error(
        "the model needs feature {0:?}, which the table lacks; use the same IDs in both tables"
    )]
    AbsentFeature(String),
    #[error("no sample has an outcome; at least two groups of two samples are needed")]
    NoGroups,
    #[error("every sample is in group {0:?}; choose an outcome with at least two groups")]
    OneGroup(String),
    #[error(
        "group {0:?} has only one sample, and each group needs at least two; \
         remove that sample or merge its group with another"
    )]
    GroupOfOne(String),
    #[error("value {position} is {value}; remove that sample or give it a finite value")]
    NotFinite { position: usize, value: f64 },
    #[error("row {row}, column {column} (counting from 1) is {value}; impute it or remove the row")]
    NotFiniteCell { row: usize, column: usize, value: f64 },
    #[error("the outcome is the same for every sample; choose one that varies")]
    ConstantOutcome,
    #[error("cannot make {folds} folds of {units} samples or groups of samples; use 2 to {units}")]
    FoldCount { folds: usize, units: usize },
}

impl DataError {
    /// Checks that there are as many of `what` as expected.
    pub fn check_shape(what: &'static str, expected: usize, found: usize) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Shape { what, expected, found }) }
    }
}
