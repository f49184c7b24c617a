//! The samples that a join leaves out.

use std::fmt;

/// A sample that is not part of the [`crate::Dataset`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DroppedSample {
    /// Its ID.
    pub sample: String,
    /// Why.
    pub reason: DropReason,
}

/// Why a sample was dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DropReason {
    /// It is only in the table.
    NotInMetadata,
    /// It is only in the metadata.
    NotInTable,
    /// It has no value in this column.
    Missing(String),
    /// It does not meet this [`Condition`](crate::Condition).
    Unmet(String),
    /// Its total is zero.
    Empty,
}

impl fmt::Display for DropReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotInMetadata => write!(formatter, "is not in the metadata"),
            Self::NotInTable => write!(formatter, "is not in the table"),
            Self::Missing(column) => write!(formatter, "has no value for {column:?}"),
            Self::Unmet(condition) => write!(formatter, "does not meet {condition}"),
            Self::Empty => write!(formatter, "holds only zeros"),
        }
    }
}
