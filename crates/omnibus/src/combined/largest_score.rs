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
        let (columns, owners) = Draw::stacked(batch, &ModelMatrix::new(&self.blocks));
        let squares_by_draw = |rows: &Matrix| {
            let mut sums = Matrix::zeros(batch.len(), rows.column_count());
            for (row, &draw) in rows.rows().zip(&owners) {
                sums.row_mut(draw).iter_mut().zip(row).for_each(|(sum, x)| *sum += x * x);
            }
            sums
        };
        let squares = squares_by_draw(&columns.times(self.residuals.view()));
        let variances = squares_by_draw(&columns).times(self.squares.view());
        for ((value, squares), variances) in
            values.iter_mut().zip(squares.rows()).zip(variances.rows())
        {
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
