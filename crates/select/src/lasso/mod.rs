//! The logistic lasso, with the defaults of R's glmnet.

mod fit;
mod solver;

use ratiomics_core::{DataError, Fold, Matrix, Partition, Seed, Selector, folds, summary};
use rayon::prelude::*;

pub use self::fit::LassoFit;
use self::solver::Solver;
use crate::SelectError;

const PATH_LENGTH: usize = 100;
/// The smallest penalty of a path, as a fraction of the largest.
const PATH_END: f64 = 0.01;
/// A held-out probability is kept this far from 0 and 1, so that one sample cannot decide.
const LEAST_PROBABILITY: f64 = 1e-5;

/// Minimises the mean logistic loss + λ‖β‖₁ on standardised features, and picks λ by the deviance in
/// unstratified cross-validation. It selects the features with a coefficient.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lasso {
    /// The number of folds; 10 by default.
    pub folds: usize,
}

impl Default for Lasso {
    fn default() -> Self {
        Self { folds: 10 }
    }
}

impl Lasso {
    /// The fit at one penalty, which must be positive.
    pub fn fit(
        values: &Matrix,
        classes: &Partition,
        penalty: f64,
    ) -> Result<LassoFit, SelectError> {
        if !(penalty > 0.0 && penalty.is_finite()) {
            return Err(SelectError::InvalidPenalty(penalty));
        }
        Solver::new(values, outcomes(values, classes)?).solve(penalty, 1e-14)
    }

    /// Fits at up to 100 falling penalties, from the smallest that selects nothing.
    pub fn path(values: &Matrix, classes: &Partition) -> Result<Vec<LassoFit>, SelectError> {
        let solver = Solver::new(values, outcomes(values, classes)?);
        let largest = solver.largest_penalty();
        solver.walk(
            (0..PATH_LENGTH)
                .map(|step| largest * PATH_END.powf(step as f64 / (PATH_LENGTH - 1) as f64)),
        )
    }

    /// The fit on the [`Lasso::path`] that predicts held-out samples best; the sparsest of equals.
    pub fn cross_validated(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<LassoFit, SelectError> {
        let (mut path, outcomes) = (Self::path(values, classes)?, outcomes(values, classes)?);
        let losses = |fold: &Fold| {
            let seen = fold.training.iter().map(|&sample| outcomes[sample]).collect();
            let fits = Solver::new(&values.select_rows(&fold.training), seen)
                .walk(path.iter().map(|fit| fit.penalty))?;
            let loss = |fit: &LassoFit, sample: usize| {
                let error = (fit.probability(values.row(sample)) - outcomes[sample]).abs();
                -(1.0 - error).clamp(LEAST_PROBABILITY, 1.0 - LEAST_PROBABILITY).ln()
            };
            // A path that ended early keeps its last fit.
            let at = |step: usize| {
                fold.held_out
                    .iter()
                    .map(|&sample| loss(&fits[step.min(fits.len() - 1)], sample))
                    .sum()
            };
            Ok((0..path.len()).map(at).collect())
        };
        let folds = folds(&Partition::whole(outcomes.len()), None, self.folds, seed)?;
        let losses: Vec<Vec<f64>> =
            folds.par_iter().map(losses).collect::<Result<_, SelectError>>()?;
        let totals =
            Vec::from_iter((0..path.len()).map(|step| losses.iter().map(|fold| fold[step]).sum()));
        Ok(path.swap_remove(summary::argsort(&totals)[0]))
    }
}

impl Selector for Lasso {
    type Error = SelectError;

    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<usize>, SelectError> {
        Ok(self
            .cross_validated(values, classes, seed)?
            .coefficients
            .iter()
            .map(|&(feature, _)| feature)
            .collect())
    }
}

fn outcomes(values: &Matrix, classes: &Partition) -> Result<Vec<f64>, DataError> {
    DataError::check_shape("class labels", values.row_count(), classes.sample_count())?;
    DataError::check_shape("classes", 2, classes.level_count())?;
    values.check_finite()?;
    Ok(classes.codes().iter().map(|&class| class.into()).collect())
}
