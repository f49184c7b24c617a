//! The component for a signal in few features, where SelEnergyPerm does not apply.

use ratiomics_core::{CountTable, Matrix, Partition, Statistic, StatisticError, summary};
use ratiomics_model::ModelMatrix;
use ratiomics_permute::{Draw, NullHypothesis};
use ratiomics_transform::ZeroReplacement;

use crate::AnalysisError;

/// The largest partial R² of any one centred log-ratio. It is linear in the data, and so valid for any term.
pub struct LargestScore {
    /// A row of length 1 for each feature, without what the covariates and blocks explain.
    features: Matrix,
    blocks: Partition,
}

impl LargestScore {
    pub fn new(table: &CountTable, hypothesis: &NullHypothesis) -> Result<Self, AnalysisError> {
        let mut clr = hypothesis.adjust(ZeroReplacement::Multiplicative.apply(table)?.clr())?;
        clr.centre_columns();
        let features = clr.transposed().map_rows(table.samples().len(), |values, scaled| {
            // What is left of a log-ratio that never varies is rounding, which must not be scaled up.
            let length = summary::dot(values, values).sqrt().max(1e-6);
            scaled.iter_mut().zip(values).for_each(|(scaled, value)| *scaled = value / length);
        });
        Ok(Self { features, blocks: hypothesis.blocks() })
    }
}

impl Statistic for LargestScore {
    type Input = Draw;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.blocks.sample_count()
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
        let models = Vec::from_iter(
            batch
                .iter()
                .map(|draw| ModelMatrix::spanning(&self.blocks, draw.outcome.clone().columns())),
        );
        let mut columns = Matrix::zeros(0, self.sample_count());
        models.iter().flat_map(ModelMatrix::columns).for_each(|column| columns.push_row(column));
        let scores = columns.times(self.features.view().transpose());
        let mut rows = scores.rows();
        for (value, model) in values.iter_mut().zip(&models) {
            let mut explained = vec![0.0; self.features.row_count()];
            for row in rows.by_ref().take(model.columns().len()) {
                explained.iter_mut().zip(row).for_each(|(sum, score)| *sum += score * score);
            }
            *value = explained.into_iter().fold(0.0, f64::max);
        }
        Ok(())
    }
}
