//! A fitted classifier that knows its features and classes by name.

use std::collections::HashMap;

use crate::{DataError, Factor, Learner, Matrix, Seed};

/// A [`Learner`] and its model, for predicting samples of another table.
///
/// A learner itself counts features by position and classes by first appearance, and those differ
/// from cohort to cohort. Here the order of neither table matters.
#[derive(Clone, Debug)]
pub struct Predictor<L: Learner> {
    learner: L,
    model: L::Model,
    features: Vec<String>,
    classes: Vec<String>,
    /// The learner's column for each of the classes.
    class_columns: Vec<usize>,
}

impl<L: Learner> Predictor<L> {
    /// Fits on `values`, which have a row for each sample and a column for each of the `features`.
    pub fn fit(
        learner: L,
        features: &[String],
        values: &Matrix,
        classes: &Factor,
        seed: Seed,
    ) -> Result<Self, L::Error> {
        let mut sorted = features.to_vec();
        sorted.sort();
        let model = learner.fit(&aligned(features, values, &sorted)?, classes.partition(), seed)?;
        let mut named = Vec::from_iter(classes.levels().iter().cloned().zip(0..));
        named.sort();
        let (classes, class_columns) = named.into_iter().unzip();
        Ok(Self { learner, model, features: sorted, classes, class_columns })
    }

    /// The learner's model, whose features are in the order of their IDs.
    pub fn model(&self) -> &L::Model {
        &self.model
    }

    /// The names of the classes, sorted.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// For each row of `values`, the probability of each of the [`Predictor::classes`]. The `features`
    /// must include all that it was fitted on.
    pub fn predict(&self, features: &[String], values: &Matrix) -> Result<Matrix, L::Error> {
        let values = aligned(features, values, &self.features)?;
        Ok(self.learner.predict(&self.model, &values)?.select_columns(&self.class_columns))
    }
}

/// The columns of `values` that hold the `wanted` features, in that order.
fn aligned(features: &[String], values: &Matrix, wanted: &[String]) -> Result<Matrix, DataError> {
    DataError::check_shape("feature IDs", values.column_count(), features.len())?;
    let mut columns = HashMap::new();
    for (column, id) in features.iter().enumerate() {
        if columns.insert(id, column).is_some() {
            return Err(DataError::DuplicateId { axis: "feature", id: id.clone() });
        }
    }
    let column =
        |id: &String| columns.get(id).copied().ok_or_else(|| DataError::AbsentFeature(id.clone()));
    let columns: Vec<_> = wanted.iter().map(column).collect::<Result<_, _>>()?;
    Ok(values.select_columns(&columns))
}
