use std::collections::BTreeSet;

use rand::seq::SliceRandom;
use ratiomics_core::{DataError, Seed};
use rayon::prelude::*;

use crate::split::Split;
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
    ///
    /// Shuffling a feature changes a prediction only if the donor's value takes the other side at
    /// some fork on the sample's own path, so only those forks are followed up.
    fn rises(
        &self,
        tree: &Tree,
        features: &Features,
        seed: Seed,
        counted: impl Fn(usize) -> bool,
    ) -> Vec<(usize, f64)> {
        let used = Vec::from_iter(BTreeSet::from_iter(tree.splits().map(|split| split.feature)));
        let (mut generator, count) = (seed.generator(), tree.out_of_bag.len());
        let mut donors = tree.out_of_bag.repeat(used.len());
        donors.chunks_mut(count.max(1)).for_each(|donors| donors.shuffle(&mut generator));
        let is_above = |split: &Split, sample: u16| {
            features.ranks(split.feature)[usize::from(sample)] < split.rank
        };

        let (mut rises, mut departures, mut samples) =
            (vec![0.0; used.len()], Vec::<(usize, usize, u16)>::new(), 0_u32);
        for (place, &sample) in
            tree.out_of_bag.iter().enumerate().filter(|&(_, &sample)| counted(sample.into()))
        {
            let loss = |prediction| self.response.loss(sample.into(), prediction);
            let intact = loss(tree.predict(0, |node, split| {
                let (slot, own) = (
                    used.partition_point(|&feature| feature < split.feature),
                    is_above(split, sample),
                );
                let donor = donors[slot * count + place];
                if is_above(split, donor) != own
                    && departures.iter().all(|&(other, ..)| other != slot)
                {
                    departures.push((slot, node, donor));
                }
                own
            }));
            for (slot, node, donor) in departures.drain(..) {
                let source =
                    |split: &Split| if split.feature == used[slot] { donor } else { sample };
                rises[slot] +=
                    loss(tree.predict(node, |_, split| is_above(split, source(split)))) - intact;
            }
            samples += 1;
        }
        used.into_iter()
            .zip(rises.into_iter().map(|rise| rise / f64::from(samples.max(1))))
            .collect()
    }
}
