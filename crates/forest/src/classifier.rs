use ratiomics_core::{Learner, Matrix, Partition, Seed};

use crate::{Features, Forest, ForestError, Options, Response};

/// What [`Classifier`] reports as a feature's importance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ranking {
    /// [`Forest::impurity_importance`].
    #[default]
    Impurity,
    /// The mean over the classes of [`Forest::permutation_importance_among`] each, in standard
    /// errors, as R's caret ranks a randomForest.
    ClassPermutation,
}

/// A classification forest as a [`Learner`]. Its probabilities are the proportions of the trees' votes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classifier {
    /// How the forest is grown.
    pub options: Options,
    /// Which importance it reports.
    pub ranking: Ranking,
}

/// A fitted [`Classifier`].
#[derive(Clone, Debug)]
pub struct ClassifierModel {
    forest: Forest,
    features: Features,
    classes: Partition,
    seed: Seed,
}

impl Learner for Classifier {
    type Model = ClassifierModel;
    type Error = ForestError;

    fn fit(
        &self,
        values: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<ClassifierModel, ForestError> {
        let features = Features::new(values)?;
        let forest =
            Forest::fit(&features, &Response::classification(classes), &self.options, seed)?;
        Ok(ClassifierModel {
            forest,
            features,
            classes: classes.clone(),
            seed: seed.purpose("importance"),
        })
    }

    fn predict(&self, model: &ClassifierModel, values: &Matrix) -> Result<Matrix, ForestError> {
        model.forest.predict(values)
    }

    fn importance(&self, model: &ClassifierModel) -> Result<Vec<f64>, ForestError> {
        let ClassifierModel { forest, features, classes, seed } = model;
        if self.ranking == Ranking::Impurity {
            return Ok(forest.impurity_importance());
        }
        let mut means = vec![0.0; features.feature_count()];
        for class in 0..classes.level_count() as u32 {
            let own = forest.permutation_importance_among(features, *seed, |sample| {
                classes.codes()[sample] == class
            })?;
            for (mean, one) in means.iter_mut().zip(own).filter(|(_, one)| one.standard_error > 0.0)
            {
                *mean += one.mean / one.standard_error / classes.level_count() as f64;
            }
        }
        Ok(means)
    }
}
