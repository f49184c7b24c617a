use ratiomics_core::{DataError, Matrix, Seed};
use rayon::prelude::*;

use crate::grow::{Grower, Recipe, runs};
use crate::tally::Tally;
use crate::tree::Tree;
use crate::{Errors, Features, ForestError, Options, Response};

/// A fitted random forest.
#[derive(Clone, Debug)]
pub struct Forest {
    pub(crate) trees: Vec<Tree>,
    pub(crate) response: Response,
    pub(crate) feature_count: usize,
    tally: Tally,
}

impl Forest {
    /// Grows the trees on the current rayon pool. The number of threads changes no bit.
    pub fn fit(
        features: &Features,
        response: &Response,
        options: &Options,
        seed: Seed,
    ) -> Result<Self, ForestError> {
        let recipe = Recipe::new(features, response, options)?;
        let new_grower = || {
            let mut grower = Grower::default();
            grower.prepare(&recipe);
            grower
        };
        let grow = |grower: &mut Grower, (count, seed)| {
            let mut trees = Vec::new();
            grower.grow_run(&recipe, count, seed, &mut trees);
            trees
        };
        let runs = Vec::from_iter(runs(options.trees, seed)).into_par_iter();
        let trees: Vec<Tree> = runs.map_init(new_grower, grow).flatten_iter().collect();

        let mut tally = Tally::new(response);
        for tree in &trees {
            let mut is_out = vec![false; features.sample_count()];
            tree.out_of_bag.iter().for_each(|&sample| is_out[usize::from(sample)] = true);
            for (sample, is_out) in (0..features.end_mark()).zip(is_out) {
                let prediction = tree.predict(|feature| features.value(sample, feature));
                for (target, &value) in prediction.iter().enumerate() {
                    tally.add(target, sample.into(), is_out, value);
                }
            }
        }
        Ok(Self {
            trees,
            response: response.clone(),
            feature_count: features.feature_count(),
            tally,
        })
    }

    /// The errors on the samples that the forest was grown from.
    pub fn errors(&self) -> Errors {
        self.tally.errors(&self.response)
    }

    /// One row for each row of `values`: the predicted number, or each class's probability or share
    /// of the votes, in the order of the partition's parts.
    pub fn predict(&self, values: &Matrix) -> Result<Matrix, ForestError> {
        DataError::check_shape("features", self.feature_count, values.column_count())?;
        values.check_finite()?;
        let predict = |row: &[f64]| {
            let mut means = vec![0.0; self.response.width()];
            for tree in &self.trees {
                means
                    .iter_mut()
                    .zip(tree.predict(|feature| row[feature]))
                    .for_each(|(sum, value)| *sum += value);
            }
            means.iter_mut().for_each(|sum| *sum /= self.trees.len() as f64);
            self.with_every_class(means)
        };
        let rows: Vec<_> = values.values().par_chunks(self.feature_count).map(predict).collect();
        Ok(Matrix::from_rows(rows)?)
    }

    /// For each training sample, what the trees that did not draw it predict, as in [`Forest::predict`].
    pub fn out_of_bag_predictions(&self) -> Vec<Option<Vec<f64>>> {
        let predict =
            |sample| self.tally.out_of_bag(sample).map(|means| self.with_every_class(means));
        (0..self.response.sample_count()).map(predict).collect()
    }

    fn with_every_class(&self, means: Vec<f64>) -> Vec<f64> {
        if self.response.is_binary() { vec![1.0 - means[0], means[0]] } else { means }
    }
}

/// Grows forests for their errors alone, on the calling thread, reusing its memory.
#[derive(Debug, Default)]
pub struct Workspace {
    grower: Grower,
}

impl Workspace {
    /// The [`Forest::errors`] of [`Forest::fit`], bit for bit, without storing a tree.
    pub fn errors(
        &mut self,
        features: &Features,
        response: &Response,
        options: &Options,
        seed: Seed,
    ) -> Result<Errors, ForestError> {
        let recipe = Recipe::new(features, response, options)?;
        let mut tally = Tally::new(response);
        self.grower.prepare(&recipe);
        for (count, seed) in runs(options.trees, seed) {
            self.grower.grow_run(&recipe, count, seed, &mut tally);
        }
        Ok(tally.errors(response))
    }
}
