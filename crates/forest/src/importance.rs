use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use ratiomics_core::{DataError, Seed};
use rayon::prelude::*;

use crate::tree::Tree;
use crate::{Features, Forest, ForestError};

/// How much a tree's out-of-bag error rises when one feature is shuffled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Importance {
    /// The mean over the trees.
    pub mean: f64,
    /// The standard error of that mean. It shrinks with more trees, and is no test of the feature.
    pub standard_error: f64,
}

impl Forest {
    /// For each feature, how much its splits lower a tree's impurity on average: the Gini impurity
    /// times the node's size, or the sum of squares. It favours features with many distinct values.
    pub fn impurity_importance(&self) -> Vec<f64> {
        // One indicator stands for both of two classes.
        let factor = if self.response.is_binary() { 2.0 } else { 1.0 } / self.trees.len() as f64;
        let mut importance = vec![0.0; self.feature_count];
        for split in self.trees.iter().flat_map(Tree::splits) {
            importance[split.feature] += factor * split.gain;
        }
        importance
    }

    /// The permutation importance of each of the `features` that the forest was grown from.
    pub fn permutation_importance(
        &self,
        features: &Features,
        seed: Seed,
    ) -> Result<Vec<Importance>, ForestError> {
        self.permutation_importance_among(features, seed, |_| true)
    }

    /// [`Forest::permutation_importance`] with the error taken over the `counted` samples only,
    /// such as one class.
    pub fn permutation_importance_among(
        &self,
        features: &Features,
        seed: Seed,
        counted: impl Fn(usize) -> bool + Sync,
    ) -> Result<Vec<Importance>, ForestError> {
        DataError::check_shape("features", self.feature_count, features.feature_count())?;
        DataError::check_shape("samples", self.response.sample_count(), features.sample_count())?;
        let of_tree =
            |(index, tree)| self.rises(tree, features, seed.child(index as u64), &counted);
        let rises: Vec<_> = self.trees.par_iter().enumerate().map(of_tree).collect();

        let (trees, mut moments) = (self.trees.len() as f64, vec![(0.0, 0.0); self.feature_count]);
        for (feature, rise) in rises.into_iter().flatten() {
            moments[feature].0 += rise / trees;
            moments[feature].1 += rise * rise / trees;
        }
        let importance = |(mean, square): (f64, f64)| Importance {
            mean,
            standard_error: ((square - mean * mean).max(0.0) / trees).sqrt(),
        };
        Ok(moments.into_iter().map(importance).collect())
    }

    /// The rise in one tree's error for each feature that it uses.
    fn rises(
        &self,
        tree: &Tree,
        features: &Features,
        seed: Seed,
        counted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let samples =
            tree.out_of_bag.iter().enumerate().filter(|&(_, &sample)| counted(sample.into()));
        let samples = Vec::from_iter(samples.map(|(place, &sample)| (place, sample)));
        // The mean error when `shuffled` takes its values from the `donors`.
        let error = |shuffled: Option<usize>, donors: &[u16]| {
            let losses = samples.iter().map(|&(place, sample)| {
                let source =
                    |feature| if Some(feature) == shuffled { donors[place] } else { sample };
                self.response.loss(
                    sample.into(),
                    tree.predict(|feature| features.value(source(feature), feature)),
                )
            });
            losses.sum::<f64>() / samples.len().max(1) as f64
        };
        let (mut donors, mut generator) = (tree.out_of_bag.clone(), seed.generator());
        let intact = error(None, &donors);
        let rise = |feature| {
            donors.shuffle(&mut generator);
            (feature, error(Some(feature), &donors) - intact)
        };
        BTreeSet::from_iter(tree.splits().map(|split| split.feature))
            .into_iter()
            .map(rise)
            .collect()
    }
}
