//! The component for a signal in few features, where SelEnergyPerm does not apply.

use ratiomics_core::{CountTable, Matrix, Partition, Statistic, StatisticError};
use ratiomics_model::ModelMatrix;
use ratiomics_permute::{Draw, NullHypothesis};
use ratiomics_transform::ZeroReplacement;

use crate::AnalysisError;

/// The largest squared score of any one centred log-ratio, over its own empirical variance. Without that,
/// the largest would always be that of a rare feature's outlier.
pub struct LargestScore {
    /// A column for each feature, without what the covariates and blocks explain.
    residuals: Matrix,
    squares: Matrix,
    blocks: Partition,
}

impl LargestScore {
    pub fn new(table: &CountTable, hypothesis: &NullHypothesis) -> Result<Self, AnalysisError> {
        let mut residuals =
            hypothesis.adjust(ZeroReplacement::Multiplicative.apply(table)?.clr())?;
        residuals.centre_columns();
        Ok(Self {
            squares: residuals.clone().map(|x| x * x),
            residuals,
            blocks: hypothesis.blocks(),
        })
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
        let (mut columns, mut weights) = (
            Matrix::zeros(0, self.sample_count()),
            Matrix::zeros(batch.len(), self.sample_count()),
        );
        for (draw, model) in models.iter().enumerate() {
            for column in model.columns() {
                columns.push_row(column);
                add_squares(weights.row_mut(draw), column);
            }
        }
        let (scores, variances) =
            (columns.times(self.residuals.view()), weights.times(self.squares.view()));
        let mut scores = scores.rows();
        for ((value, model), variances) in values.iter_mut().zip(&models).zip(variances.rows()) {
            let mut squares = vec![0.0; variances.len()];
            scores
                .by_ref()
                .take(model.columns().len())
                .for_each(|row| add_squares(&mut squares, row));
            // What is left of a log-ratio that never varies is rounding, which must not be scaled up.
            *value = squares
                .iter()
                .zip(variances)
                .map(|(square, variance)| square / (variance + 1e-12))
                .fold(0.0, f64::max);
        }
        Ok(())
    }
}

fn add_squares(sums: &mut [f64], values: &[f64]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += value * value);
}
