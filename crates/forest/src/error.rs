use ratiomics_core::DataError;

/// Why a forest cannot be grown or used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum ForestError {
    #[error("{what} must be between 1 and {most}, but is {found}")]
    OutOfRange { what: &'static str, most: usize, found: usize },
    #[error("row {row}, column {column} (counting from 1) is {value}; impute it or remove the row")]
    NotFinite { row: usize, column: usize, value: f64 },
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

    pub(crate) fn check_finite(values: &ratiomics_core::Matrix) -> Result<(), Self> {
        let Some((row, column)) = values.find(|value| !value.is_finite()) else { return Ok(()) };
        Err(Self::NotFinite { row: row + 1, column: column + 1, value: values[(row, column)] })
    }
}
