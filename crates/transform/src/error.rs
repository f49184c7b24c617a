use ratiomics_core::DataError;

/// Why a table cannot be transformed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum TransformError {
    #[error("a prevalence is a proportion of the samples between 0 and 1, such as 0.1, but is {0}")]
    InvalidPrevalence(f64),
    #[error("no feature is present in at least {0} of the samples; lower the minimum prevalence")]
    NoFeatureLeft(usize),
    #[error("sample {0:?} holds only zeros, so it has no proportions; remove it")]
    EmptySample(String),
    #[error("{0} needs read counts, but the table has fractions; give the raw counts")]
    NeedsCounts(&'static str),
    #[error(
        "the values look like logarithms, such as log2(count + 1), which are neither counts nor \
         proportions; give the counts that they were made from"
    )]
    Logarithms,
    #[error(
        "a constant seems to have been added to the counts, or put in place of their zeros, which \
         hides any difference in sequencing depth; give the counts with their zeros"
    )]
    PseudoCountAdded,
    #[error("the pseudo-count must be finite and above 0, but is {0}")]
    InvalidPseudoCount(f64),
    #[error(
        "feature {0:?} is present in fewer than two samples, so the others give it no prior; \
         filter it out, or use multiplicative replacement"
    )]
    NoPrior(String),
    #[error(
        "sample {0:?} has so few reads that its replaced zeros would fill it; \
         remove it, or use multiplicative replacement"
    )]
    TooShallow(String),
    #[error("row {row}, column {column}: {value} has no finite logarithm; replace zeros first")]
    NotPositive { row: usize, column: usize, value: f64 },
    #[error("row {row}, column {column}: the log-ratio {value} is not finite")]
    NotFinite { row: usize, column: usize, value: f64 },
    #[error(
        "there is no feature {reference} among {feature_count} to be the reference; they count from 0"
    )]
    NoSuchReference { reference: usize, feature_count: usize },
    #[error(
        "the reference {0:?} is not among the features that pass the filter; check its spelling, or \
         lower the minimum prevalence"
    )]
    UnknownReference(String),
    #[error("no sample has {depth} reads; choose a depth of at most {deepest}")]
    TooDeep { depth: u64, deepest: u64 },
    #[error(transparent)]
    Data(#[from] DataError),
}
