use ratiomics_core::{DataError, Matrix, Seed};
use rayon::prelude::*;

use crate::grow::Grower;
use crate::growing::Sink;
use crate::recipe::Recipe;
use crate::split::Split;
use crate::tally::Tally;
use crate::tree::Tree;
use crate::{Errors, Features, ForestError, Options, Response};

/// Trees are grown in runs of this many: enough to share the setup, few enough to share out.
const RUN: usize = 10;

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
        let grow = |grower: &mut Grower, first: usize| {
            let mut run = (Vec::new(), Tally::new(response));
            grower.grow(
                &recipe,
                RUN.min(options.trees - first),
                seed.child(first as u64),
                &mut run,
            );
            run
        };
        let runs: Vec<_> = (0..options.trees)
            .into_par_iter()
            .step_by(RUN)
            .map_init(Grower::default, grow)
            .collect();
        let (mut trees, mut tally) = (Vec::new(), Tally::new(response));
        for run in runs {
            trees.extend(run.0);
            tally.merge(&run.1);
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

    /// One row for each row of `values`: the predicted number, or each class's probability or proportion
    /// of the votes, in the order of the partition's levels.
    pub fn predict(&self, values: &Matrix) -> Result<Matrix, ForestError> {
        DataError::check_shape("features", self.feature_count, values.column_count())?;
        values.check_finite()?;
        let predict = |row: &[f64]| {
            let mut means = vec![0.0; self.response.width()];
            for tree in &self.trees {
                means
                    .iter_mut()
                    .zip(tree.predict(0, |_, split| row[split.feature] > split.threshold))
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

impl<A: Sink, B: Sink> Sink for (A, B) {
    fn begin_tree(&mut self) {
        self.0.begin_tree();
        self.1.begin_tree();
    }

    fn split(&mut self, split: &Split) {
        self.0.split(split);
        self.1.split(split);
    }

    fn leaf(&mut self, prediction: &[f64], node: &[u64], drawn: &[u64]) {
        self.0.leaf(prediction, node, drawn);
        self.1.leaf(prediction, node, drawn);
    }
}
