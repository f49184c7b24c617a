use ratiomics_core::{DataError, Design, Relabelling, Statistic};
use ratiomics_forest::{ForestError, Workspace};
use ratiomics_permute::NullHypothesis;

use crate::{Prepared, RfTestError};

/// The forest's error as a [`Statistic`]: negated, since a small error is extreme, and with one
/// value for each kind of predictor.
#[derive(Clone, Copy, Debug)]
pub struct ForestStatistic<'a> {
    prepared: &'a Prepared,
    hypothesis: &'a NullHypothesis,
    observed_forests: u64,
}

impl<'a> ForestStatistic<'a> {
    /// Grows one forest for every labelling, as combining it with other statistics requires.
    pub fn new(
        prepared: &'a Prepared,
        hypothesis: &'a NullHypothesis,
    ) -> Result<Self, RfTestError> {
        DataError::check_shape("outcomes", prepared.shares.row_count(), hypothesis.sample_count())?;
        Ok(Self { prepared, hypothesis, observed_forests: 1 })
    }

    /// Takes the mean of three forests for the observed labelling, as the paper does. The p-value
    /// then depends less on the seed, and is slightly conservative.
    pub fn steadied(self) -> Self {
        Self { observed_forests: 3, ..self }
    }

    fn errors(
        &self,
        relabelling: &Relabelling,
        workspace: &mut Workspace,
        values: &mut [f64],
    ) -> Result<(), ForestError> {
        let (response, options) = self.prepared.task(&self.hypothesis.outcome(relabelling))?;
        let forests = if relabelling.is_observed() { self.observed_forests } else { 1 };
        for (value, (predictors, features)) in values.iter_mut().zip(&self.prepared.forests) {
            *value = 0.0;
            for forest in 0..forests {
                let seed = relabelling.seed.purpose(predictors.name()).child(forest);
                let errors = workspace.errors(features, &response, &options, seed)?;
                *value -= self.prepared.options.error.of(&errors) / forests as f64;
            }
        }
        Ok(())
    }
}

impl Statistic for ForestStatistic<'_> {
    type Scratch = Workspace;

    fn sample_count(&self) -> usize {
        self.hypothesis.sample_count()
    }

    fn width(&self) -> usize {
        self.prepared.forests.len()
    }

    fn batch_size(&self) -> usize {
        1
    }

    fn evaluate(&self, batch: &[Relabelling], workspace: &mut Workspace, values: &mut [f64]) {
        for (relabelling, values) in batch.iter().zip(values.chunks_mut(self.width())) {
            // Only an outcome that overflows can fail here, and the engine reports that.
            if self.errors(relabelling, workspace, values).is_err() {
                values.fill(f64::NAN);
            }
        }
    }
}
