use ratiomics_core::{DataError, Design, Relabelling, Seed, Statistic};
use ratiomics_forest::{ForestError, Workspace};
use ratiomics_permute::NullHypothesis;

use crate::{Prepared, RfTestError};

/// The forest's error as a [`Statistic`]: negated, since a small error is extreme, and with one
/// value for each kind of predictor.
#[derive(Clone, Copy, Debug)]
pub struct ForestStatistic<'a> {
    prepared: &'a Prepared,
    hypothesis: &'a NullHypothesis,
    seed: Seed,
    observed_forests: u64,
}

impl<'a> ForestStatistic<'a> {
    /// Grows one forest for every labelling, as combining it with other statistics requires.
    ///
    /// All labellings share one stream of candidate features, from `seed`, so that their forests can
    /// grow side by side. Every labelling is treated alike, so the test stays exact.
    pub fn new(
        prepared: &'a Prepared,
        hypothesis: &'a NullHypothesis,
        seed: Seed,
    ) -> Result<Self, RfTestError> {
        DataError::check_shape("outcomes", prepared.shares.row_count(), hypothesis.sample_count())?;
        Ok(Self { prepared, hypothesis, seed: seed.purpose("candidates"), observed_forests: 1 })
    }

    /// Takes the mean of three forests for the observed labelling, as the paper does. The p-value
    /// then depends less on the seed, and is slightly conservative.
    pub fn steadied(self) -> Self {
        Self { observed_forests: 3, ..self }
    }

    fn errors(
        &self,
        batch: &[Relabelling],
        workspace: &mut Workspace,
        values: &mut [f64],
    ) -> Result<(), ForestError> {
        let response = |one| self.prepared.response(&self.hypothesis.outcome(one));
        let responses: Vec<_> = batch.iter().map(response).collect::<Result<_, _>>()?;
        let count = |row: usize| if batch[row].is_observed() { self.observed_forests } else { 1 };
        let forests = Vec::from_iter(
            (0..batch.len()).flat_map(|row| (0..count(row)).map(move |forest| (row, forest))),
        );

        values.fill(0.0);
        for (column, (predictors, features)) in self.prepared.forests.iter().enumerate() {
            let task = |&(row, forest): &(usize, u64)| {
                (&responses[row], batch[row].seed.purpose(predictors.name()).child(forest))
            };
            let (tasks, shared) =
                (Vec::from_iter(forests.iter().map(task)), self.seed.purpose(predictors.name()));
            let errors =
                workspace.errors(features, &tasks, &self.prepared.options.forest, shared)?;
            for (&(row, _), errors) in forests.iter().zip(errors) {
                values[row * self.width() + column] -=
                    self.prepared.options.error.of(&errors) / count(row) as f64;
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
        Workspace::BATCH_SIZE
    }

    fn evaluate(&self, batch: &[Relabelling], workspace: &mut Workspace, values: &mut [f64]) {
        // Only an outcome that overflows can fail here, and the engine reports that.
        if self.errors(batch, workspace, values).is_err() {
            values.fill(f64::NAN);
        }
    }
}
