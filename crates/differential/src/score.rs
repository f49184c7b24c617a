//! Each feature's score under each permutation.

use ratiomics_core::{Matrix, Statistic, StatisticError, summary};
use ratiomics_model::ModelMatrix;
use ratiomics_permute::Draw;

use crate::factors::Factors;

/// The features that share one estimate of the factors.
pub(crate) struct Fold<'a> {
    factors: &'a Factors,
    /// Their places among all features.
    features: Vec<usize>,
    /// A row of whitened values for each.
    values: Matrix,
    squares: Matrix,
    variances: Vec<f64>,
}

impl<'a> Fold<'a> {
    pub fn new(factors: &'a Factors, features: Vec<usize>, whitened: &Matrix) -> Self {
        let values = whitened.select_rows(&features);
        let squares = values.clone().map(|value| value * value);
        Self {
            factors,
            features,
            variances: squares.rows().map(summary::mean).collect(),
            values,
            squares,
        }
    }
}

/// The squared score over the larger of its pooled and its sandwich variance. The sandwich alone is too
/// small where a small group has only zeros, and the pooled one where that group varies more.
pub(crate) struct Scores<'a> {
    pub folds: Vec<Fold<'a>>,
    pub nuisance: &'a ModelMatrix<'a>,
}

impl Statistic for Scores<'_> {
    type Input = Draw;
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.nuisance.strata().sample_count()
    }

    fn width(&self) -> usize {
        self.folds.iter().map(|fold| fold.features.len()).sum()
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
        let (samples, width) = (self.sample_count(), self.width());
        let (columns, owners) = Draw::stacked(batch, self.nuisance);
        values.fill(0.0);
        for fold in &self.folds {
            let (mut whitened, mut loads) = (columns.clone(), Matrix::zeros(batch.len(), samples));
            for (row, &draw) in owners.iter().enumerate() {
                fold.factors.whiten(whitened.row_mut(row));
                loads
                    .row_mut(draw)
                    .iter_mut()
                    .zip(whitened.row(row))
                    .for_each(|(load, x)| *load += x * x);
            }
            let scores = whitened.times(fold.values.view().transpose());
            let (sandwiches, lengths) =
                (loads.times(fold.squares.view().transpose()), loads.row_sums());
            for (scores, &draw) in scores.rows().zip(&owners) {
                let variances = sandwiches
                    .row(draw)
                    .iter()
                    .zip(&fold.variances)
                    .map(|(own, pooled)| own.max(pooled * lengths[draw]));
                for ((&feature, score), variance) in fold.features.iter().zip(scores).zip(variances)
                {
                    values[draw * width + feature] += score * score / (variance + 1e-18);
                }
            }
        }
        Ok(())
    }
}
