use ratiomics_core::{Partition, Statistic, StatisticError, summary};
use ratiomics_permute::model::ModelMatrix;
use ratiomics_permute::{Draw, NullDistribution, NullHypothesis, PValue, Plan};

use crate::{ScoreError, Scores};

/// What a score test found.
#[derive(Clone, Debug)]
pub struct ScoreResult {
    /// The p-value of the smallest of the components' p-values.
    pub p_value: PValue,
    /// That smallest one.
    pub smallest_p: f64,
    /// The name of each component.
    pub names: Vec<String>,
    /// One column for each component: |T|^(1/γ) for the power γ, on standardised residuals. The root
    /// changes no rank, and keeps high powers of short branches from vanishing.
    pub null: NullDistribution,
}

impl Scores {
    /// Runs the test. All components share their permutations, and ties count against the observed one.
    pub fn test(
        &self,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<ScoreResult, ScoreError> {
        let columns = hypothesis.observed().columns();
        // A kernel's sum over the columns is the same for any coding of the groups. That of other powers is not.
        if columns.len() > 1 && self.powers().iter().any(|&power| power != 2) {
            return Err(ScoreError::TooManyGroups(columns.len() + 1));
        }
        let null = hypothesis.test_outcomes(ScoreStatistic { scores: self })?.run(plan)?;
        let components = (0..self.names().len()).map(|column| null.p_value(column).get());
        Ok(ScoreResult {
            p_value: null.minimum_p().p_value(0),
            smallest_p: components.fold(1.0, f64::min),
            names: self.names().to_vec(),
            null,
        })
    }
}

struct ScoreStatistic<'a> {
    scores: &'a Scores,
}

impl Statistic for ScoreStatistic<'_> {
    type Input = Draw;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.scores.sample_count().unwrap_or(0)
    }

    fn width(&self) -> usize {
        self.scores.names().len()
    }

    fn batch_size(&self) -> usize {
        64
    }

    fn evaluate(
        &self,
        batch: &[Draw],
        (): &mut (),
        values: &mut [f64],
    ) -> Result<(), StatisticError> {
        let whole = Partition::whole(self.sample_count());
        let (mut residuals, owners) = Draw::stacked(batch, &ModelMatrix::new(&whole));
        (0..owners.len()).for_each(|row| summary::standardise(residuals.row_mut(row)));
        values.fill(0.0);
        for (row, sums) in owners.into_iter().zip(self.scores.values(&residuals).rows()) {
            values[row * self.width()..]
                .iter_mut()
                .zip(sums)
                .for_each(|(value, sum)| *value += sum);
        }
        for (value, &power) in values.iter_mut().zip(self.scores.powers().iter().cycle()) {
            *value = value.abs().powf(f64::from(power).recip());
        }
        Ok(())
    }
}
