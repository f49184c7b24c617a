//! What a statistic of null outcomes is given.

use ratiomics_core::{Partition, Seed};

/// What a statistic of null outcomes is given for one permutation.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The outcome of every sample.
    pub outcome: NullOutcome,
    /// The stream of this permutation, for statistics that are random.
    pub seed: Seed,
    /// Whether every sample has its own outcome.
    pub is_observed: bool,
}

/// The outcome of every sample under one permutation.
#[derive(Clone, Debug, PartialEq)]
pub enum NullOutcome {
    /// Groups.
    Groups(Partition),
    /// An indicator of each observed group, centred within [`NullHypothesis::blocks`](crate::NullHypothesis::blocks).
    Indicators(Vec<Vec<f64>>),
    /// Numbers.
    Numbers(Vec<f64>),
    /// The residuals of a term's columns. Only a statistic that is linear in the data may use them.
    Columns(Vec<Vec<f64>>),
}

impl NullOutcome {
    /// One column of numbers, or one for each of several groups.
    pub(crate) fn of_columns(columns: Vec<Vec<f64>>) -> Self {
        <[_; 1]>::try_from(columns)
            .map_or_else(Self::Indicators, |[numbers]| Self::Numbers(numbers))
    }

    /// Its columns in a linear model that has an intercept.
    pub fn columns(self) -> Vec<Vec<f64>> {
        match self {
            Self::Groups(groups) => groups.indicators(),
            Self::Indicators(mut columns) => columns.split_off(1),
            Self::Numbers(values) => vec![values],
            Self::Columns(columns) => columns,
        }
    }
}
