use rand::seq::SliceRandom;

use crate::{DataError, Learner, Matrix, Partition, Seed};

/// One split of the samples for cross-validation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fold {
    /// The samples to fit on, in rising order.
    pub training: Vec<usize>,
    /// The samples to predict, in rising order.
    pub held_out: Vec<usize>,
}

/// Splits the samples into `count` folds that share out each class as evenly as they can.
///
/// The samples of one of the `groups`, such as a subject, stay in one fold. [`Partition::whole`] as
/// the classes gives unstratified folds.
pub fn folds(
    classes: &Partition,
    groups: Option<&Partition>,
    count: usize,
    seed: Seed,
) -> Result<Vec<Fold>, DataError> {
    let samples = classes.sample_count();
    DataError::check_shape(
        "group labels",
        samples,
        groups.map_or(samples, Partition::sample_count),
    )?;
    let mut units = groups.map_or_else(|| Partition::new(0..samples).members(), Partition::members);
    if !(2..=units.len()).contains(&count) {
        return Err(DataError::FoldCount { folds: count, units: units.len() });
    }
    units.shuffle(&mut seed.generator());
    // Large units first, so that the small ones can even out what they leave.
    units.sort_by_key(|unit| std::cmp::Reverse(unit.len()));

    let class = |&sample: &usize| classes.codes()[sample] as usize;
    let (mut held, mut fold_of) = (vec![vec![0; classes.level_count()]; count], vec![0; samples]);
    for unit in units {
        let load = |&fold: &usize| {
            let alike: usize = unit.iter().map(|sample| held[fold][class(sample)]).sum();
            (alike, held[fold].iter().sum::<usize>())
        };
        let fold = (0..count).min_by_key(load).unwrap_or(0);
        for sample in unit {
            held[fold][class(&sample)] += 1;
            fold_of[sample] = fold;
        }
    }
    let fold = |fold| {
        let (held_out, training) = (0..samples).partition(|&sample| fold_of[sample] == fold);
        Fold { training, held_out }
    };
    Ok((0..count).map(fold).collect())
}

impl Fold {
    /// Fits on the training samples. Returns the model, and for each held-out sample the probability
    /// of each level of `classes`, which is 0 for one that the training samples lack.
    pub fn fit_and_predict<L: Learner>(
        &self,
        learner: &L,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<(L::Model, Matrix), L::Error> {
        DataError::check_shape("class labels", values.row_count(), classes.sample_count())?;
        let seen = classes.select(&self.training);
        let model = learner.fit(&values.select_rows(&self.training), &seen, seed)?;
        let predicted = learner.predict(&model, &values.select_rows(&self.held_out))?;
        // A selection numbers its levels afresh.
        let mut columns = vec![None; classes.level_count()];
        for (&sample, &level) in self.training.iter().zip(seen.codes()) {
            columns[classes.codes()[sample] as usize] = Some(level as usize);
        }
        let probability = |row, class: usize| columns[class].map_or(0.0, |k| predicted[(row, k)]);
        Ok((model, Matrix::from_fn(self.held_out.len(), columns.len(), probability)))
    }
}
