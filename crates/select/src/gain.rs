use ratiomics_core::{Matrix, Partition, Seed, Selector};

use crate::{SelectError, discretise};

/// Keeps every feature in which [`discretise`] finds a cut, and so any information gain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct InformationGain;

impl Selector for InformationGain {
    type Error = SelectError;

    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        _: Seed,
    ) -> Result<Vec<usize>, SelectError> {
        values.check_finite()?;
        let mut chosen = Vec::new();
        for (feature, column) in values.transposed().rows().enumerate() {
            chosen.extend((discretise(column, classes)?.gain > 0.0).then_some(feature));
        }
        Ok(chosen)
    }
}
