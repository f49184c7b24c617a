use ratiomics_core::{Seed, Statistic, StatisticError};
use ratiomics_forest::Workspace;
use ratiomics_permute::Draw;

use crate::Prepared;

/// The forest's error as a [`Statistic`]: negated, since a small error is extreme, and with one
/// value for each kind of predictor.
#[derive(Clone, Copy, Debug)]
pub struct ForestStatistic<'a> {
    prepared: &'a Prepared,
    seed: Seed,
    observed_forests: u64,
}

impl<'a> ForestStatistic<'a> {
    /// Grows one forest for every permutation, as combining it with other statistics requires.
    ///
    /// All permutations try the same features at each split, drawn from `seed`, so that their forests
    /// can grow side by side. Every permutation is treated alike, so the test stays exact.
    pub fn new(prepared: &'a Prepared, seed: Seed) -> Self {
        Self { prepared, seed: seed.purpose("candidates"), observed_forests: 1 }
    }

    /// Takes the mean of three forests for the observed outcome, as the paper does. The p-value
    /// then depends less on the seed, and is slightly conservative.
    pub fn averaged(self) -> Self {
        Self { observed_forests: 3, ..self }
    }
}

impl Statistic for ForestStatistic<'_> {
    type Input = Draw;
    type Scratch = Workspace;

    fn sample_count(&self) -> usize {
        self.prepared.abundances.row_count()
    }

    fn width(&self) -> usize {
        self.prepared.forests.len()
    }

    fn batch_size(&self) -> usize {
        Workspace::BATCH_SIZE
    }

    fn evaluate(
        &self,
        batch: &[Draw],
        workspace: &mut Workspace,
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let response = |draw: &Draw| self.prepared.response(&draw.outcome);
        let responses: Vec<_> = batch.iter().map(response).collect::<Result<_, _>>()?;
        let count = |row: usize| if batch[row].is_observed { self.observed_forests } else { 1 };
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
