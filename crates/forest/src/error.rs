use ratiomics_core::DataError;

/// Why a forest cannot be grown or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum ForestError {
    #[error("{what} must be between 1 and {most}, but is {found}")]
    OutOfRange { what: &'static str, most: usize, found: usize },

    #[error(transparent)]
    Data(#[from] DataError),
}

impl ForestError {
    pub(crate) fn check_range(what: &'static str, most: usize, found: usize) -> Result<(), Self> {
        if (1..=most).contains(&found) {
            Ok(())
        } else {
            Err(Self::OutOfRange { what, most, found })
        }
    }
}
