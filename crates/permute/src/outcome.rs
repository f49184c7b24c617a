//! What a statistic of null outcomes is given.

use ratiomics_core::{Matrix, Partition, Seed};
use ratiomics_model::ModelMatrix;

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

impl Draw {
    /// The orthonormal columns that each outcome of a `batch` adds to a `model`, as the rows of one matrix.
    /// With them comes the place in the batch that each row is from.
    pub fn stacked(batch: &[Self], model: &ModelMatrix) -> (Matrix, Vec<usize>) {
        let (mut rows, mut owners) = (Matrix::zeros(0, model.strata().sample_count()), Vec::new());
        for (place, draw) in batch.iter().enumerate() {
            let mut whole = model.clone();
            draw.outcome.columns().into_iter().for_each(|column| _ = whole.push(column));
            whole.columns()[model.columns().len()..]
                .iter()
                .for_each(|column| rows.push_row(column));
            owners.resize(rows.row_count(), place);
        }
        (rows, owners)
    }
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
    pub fn columns(&self) -> Vec<Vec<f64>> {
        match self {
            Self::Groups(groups) => groups.indicators(),
            Self::Indicators(columns) => columns[1..].to_vec(),
            Self::Numbers(values) => vec![values.clone()],
            Self::Columns(columns) => columns.clone(),
        }
    }
}
