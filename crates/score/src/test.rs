use ratiomics_core::{DataError, Design, Matrix, Relabelling, Statistic, summary};
use ratiomics_permute::{NullDistribution, NullHypothesis, PValue, Plan, null_distribution};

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
    /// Runs the test. All components share their relabellings, and ties count against the observed one.
    pub fn test(
        &self,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<ScoreResult, ScoreError> {
        let samples = hypothesis.sample_count();
        DataError::check_shape("outcomes", self.sample_count().unwrap_or(0), samples)?;
        let columns = hypothesis.outcome(&Relabelling::observed(samples, plan.seed)).columns();
        if columns.len() > 1 {
            return Err(ScoreError::TooManyGroups(columns.len() + 1));
        }
        let null =
            null_distribution(&ScoreStatistic { scores: self, hypothesis }, hypothesis, plan)?;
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
    hypothesis: &'a NullHypothesis,
}

impl Statistic for ScoreStatistic<'_> {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.hypothesis.sample_count()
    }

    fn width(&self) -> usize {
        self.scores.names().len()
    }

    fn batch_size(&self) -> usize {
        64
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        let mut residuals = Matrix::zeros(batch.len(), self.sample_count());
        for (row, relabelling) in batch.iter().enumerate() {
            if let Some(column) = self.hypothesis.outcome(relabelling).columns().first() {
                residuals.row_mut(row).copy_from_slice(column);
                summary::standardise(residuals.row_mut(row));
            }
        }
        let (sums, powers) = (self.scores.values(&residuals), self.scores.powers());
        for ((value, sum), &power) in
            values.iter_mut().zip(sums.values()).zip(powers.iter().cycle())
        {
            *value = sum.abs().powf(f64::from(power).recip());
        }
    }
}
