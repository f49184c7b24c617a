use ratiomics_core::summary::argsort_descending;
use ratiomics_core::{Fold, Learner, Matrix, Partition, Seed, Selector, folds};
use rayon::prelude::*;

/// Recursive feature elimination, as R's caret does it.
///
/// Each stratified fold ranks the features once, and refits on the best 2, 4, 8, … and all of them.
/// The size with the best mean accuracy wins, the smallest of equals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Elimination<L> {
    /// The classifier, and the source of importance.
    pub learner: L,
    /// The number of folds.
    pub folds: usize,
}

/// What one fold found.
struct Trial {
    importance: Vec<f64>,
    best_first: Vec<usize>,
    /// For each size.
    accuracy: Vec<f64>,
}

impl<L: Learner> Elimination<L> {
    /// Five folds.
    pub fn new(learner: L) -> Self {
        Self { learner, folds: 5 }
    }

    fn try_sizes(
        &self,
        fold: &Fold,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Trial, L::Error> {
        let accuracy = |predicted: Matrix| {
            let is_right = |&(row, &sample): &(&[f64], &usize)| {
                argsort_descending(row)[0] == classes.codes()[sample] as usize
            };
            predicted.rows().zip(&fold.held_out).filter(is_right).count() as f64
                / fold.held_out.len() as f64
        };
        let (model, with_all) = fold.fit_and_predict(&self.learner, values, classes, seed)?;
        let importance = self.learner.importance(&model)?;
        let best_first = argsort_descending(&importance);
        let mut found = Vec::new();
        for size in smaller_sizes(values.column_count()) {
            let best = values.select_columns(&best_first[..size]);
            found.push(accuracy(
                fold.fit_and_predict(&self.learner, &best, classes, seed.child(size as u64))?.1,
            ));
        }
        found.push(accuracy(with_all));
        Ok(Trial { importance, best_first, accuracy: found })
    }
}

impl<L: Learner> Selector for Elimination<L> {
    type Error = L::Error;

    fn select(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Vec<usize>, L::Error> {
        let (folds, count) = (folds(classes, None, self.folds, seed)?, values.column_count());
        let trial = |(index, fold)| self.try_sizes(fold, values, classes, seed.child(index as u64));
        let trials: Vec<_> = folds.par_iter().enumerate().map(trial).collect::<Result<_, _>>()?;

        let sizes = Vec::from_iter(smaller_sizes(count).chain([count]));
        // Rounded, so that equal accuracies stay equal however they were summed.
        let total = |place: usize| {
            (1e9 * trials.iter().map(|trial| trial.accuracy[place]).sum::<f64>()).round()
        };
        let best_size = sizes[argsort_descending(&Vec::from_iter((0..sizes.len()).map(total)))[0]];

        // A feature's importance is averaged over every fold and size that kept it.
        let mut sums = vec![(0.0, 0.0); count];
        for trial in &trials {
            for &feature in sizes.iter().flat_map(|&size| &trial.best_first[..size]) {
                sums[feature] =
                    (sums[feature].0 + trial.importance[feature], sums[feature].1 + 1.0);
            }
        }
        let mut chosen =
            argsort_descending(&Vec::from_iter(sums.iter().map(|(sum, times)| sum / times)));
        chosen.truncate(best_size);
        chosen.sort_unstable();
        Ok(chosen)
    }
}

fn smaller_sizes(features: usize) -> impl Iterator<Item = usize> {
    (1..).map(|power| 1 << power).take_while(move |&size| size < features)
}
