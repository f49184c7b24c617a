use ratiomics_core::{DataError, Learner, Matrix, Partition, Seed, folds};
use rayon::prelude::*;

use crate::{Interval, auc, clustered_auc};

/// Repeated cross-validation, stratified by class.
///
/// Any selection of features that looks at the classes must be part of the learner, or the result
/// is too good.
#[derive(Clone, Copy, Debug)]
pub struct CrossValidation<'a> {
    /// The number of folds.
    pub folds: usize,
    /// How often the samples are split afresh.
    pub repeats: usize,
    /// Sets of samples, such as subjects, that are held out together.
    pub groups: Option<&'a Partition>,
}

impl CrossValidation<'_> {
    /// For each repeat, every sample's probability of each class, from the fit that left it out.
    pub fn predictions<L: Learner>(
        &self,
        learner: &L,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<Matrix>, L::Error> {
        let repeat = |repeat: usize| {
            let seed = seed.child(repeat as u64);
            let mut all = Matrix::zeros(classes.sample_count(), classes.level_count());
            for (fold, index) in folds(classes, self.groups, self.folds, seed)?.iter().zip(0..) {
                let (_, predicted) =
                    fold.fit_and_predict(learner, values, classes, seed.child(index))?;
                for (&sample, row) in fold.held_out.iter().zip(predicted.rows()) {
                    all.row_mut(sample).copy_from_slice(row);
                }
            }
            Ok(all)
        };
        (0..self.repeats).into_par_iter().map(repeat).collect()
    }

    /// The [`auc`] of each class against the rest: the mean over the classes and the repeats of the
    /// estimate and of each end of its interval.
    ///
    /// The interval treats the groups, or else the samples, as independent, and the fits as fixed.
    pub fn auc<L: Learner>(
        &self,
        learner: &L,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Interval, L::Error> {
        let repeats = Self { repeats: self.repeats.max(1), ..*self }
            .predictions(learner, values, classes, seed)?;
        Ok(self.auc_of(&repeats, classes)?)
    }

    /// [`CrossValidation::auc`] from the [`CrossValidation::predictions`].
    pub fn auc_of(&self, repeats: &[Matrix], classes: &Partition) -> Result<Interval, DataError> {
        let of_class = |predicted: &Matrix, class: usize| {
            let (inside, outside): (Vec<_>, Vec<_>) = (0..classes.sample_count())
                .partition(|&sample| classes.codes()[sample] as usize == class);
            let [positives, negatives] = [&inside, &outside].map(|samples| {
                Vec::from_iter(samples.iter().map(|&sample| predicted[(sample, class)]))
            });
            let found = match self.groups {
                Some(groups) => clustered_auc(
                    &positives,
                    &negatives,
                    &groups.select(&[inside, outside].concat()),
                ),
                None => auc(&positives, &negatives),
            };
            found.ok_or(DataError::NoGroups)
        };
        let all = repeats.iter().flat_map(|predicted| {
            (0..classes.level_count()).map(|class| of_class(predicted, class))
        });
        let all: Vec<_> = all.collect::<Result<_, _>>()?;
        Interval::average(&all).ok_or(DataError::NoGroups)
    }
}
