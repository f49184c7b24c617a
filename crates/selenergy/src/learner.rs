use ratiomics_core::{DataError, Learner, Matrix, Partition, Seed};
use ratiomics_select::ForwardSearch;
use ratiomics_transform::Composition;

use crate::{Arm, Prepared, SelEnergyError};

/// Selects a signature and fits another learner to its log-ratios. It takes centred log-ratios.
///
/// Cross-validating this repeats the selection within each fold. A signature that was selected on
/// all samples has already seen the held-out ones, and predicts them too well even in pure noise.
#[derive(Clone, Copy, Debug)]
pub struct OnSignature<L> {
    /// The statistic that the search raises.
    pub arm: Arm,
    /// When the search ends.
    pub search: ForwardSearch,
    /// The classifier.
    pub learner: L,
}

/// A fitted [`OnSignature`].
#[derive(Clone, Debug)]
pub struct SignatureModel<M> {
    /// The columns of each ratio's numerator and denominator.
    pub ratios: Vec<(usize, usize)>,
    /// The classifier of those ratios.
    pub model: M,
    features: usize,
}

/// Why an [`OnSignature`] cannot be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum LearnError<E> {
    /// No signature could be selected.
    #[error(transparent)]
    Selection(#[from] SelEnergyError),
    /// The classifier failed.
    #[error(transparent)]
    Learner(E),
}

impl<E> From<DataError> for LearnError<E> {
    fn from(error: DataError) -> Self {
        Self::Selection(error.into())
    }
}

impl<L: Learner> Learner for OnSignature<L> {
    type Model = SignatureModel<L::Model>;
    type Error = LearnError<L::Error>;

    fn fit(
        &self,
        clr: &Matrix,
        classes: &Partition,
        seed: Seed,
    ) -> Result<Self::Model, Self::Error> {
        let (composition, features) = (composition(clr)?, clr.column_count());
        let prepared = Prepared::from_composition(&composition, &vec![String::new(); features])?;
        let tree = prepared.spanning_tree(classes)?;
        let kept = prepared.search(&tree, classes, self.arm, &self.search)?.kept;
        let ratios =
            Vec::from_iter(kept.iter().map(|&rank| (tree[rank].numerator, tree[rank].denominator)));
        let model = self
            .learner
            .fit(&composition.log_ratios(&ratios), classes, seed)
            .map_err(LearnError::Learner)?;
        Ok(SignatureModel { ratios, model, features })
    }

    fn predict(&self, fitted: &Self::Model, clr: &Matrix) -> Result<Matrix, Self::Error> {
        DataError::check_shape("features", fitted.features, clr.column_count())?;
        self.learner
            .predict(&fitted.model, &composition(clr)?.log_ratios(&fitted.ratios))
            .map_err(LearnError::Learner)
    }

    /// For each feature, the summed importance of the ratios that it is part of.
    fn importance(&self, fitted: &Self::Model) -> Result<Vec<f64>, Self::Error> {
        let mut strengths = vec![0.0; fitted.features];
        let of_ratios = self.learner.importance(&fitted.model).map_err(LearnError::Learner)?;
        for (&(numerator, denominator), importance) in fitted.ratios.iter().zip(of_ratios) {
            strengths[numerator] += importance;
            strengths[denominator] += importance;
        }
        Ok(strengths)
    }
}

fn composition(clr: &Matrix) -> Result<Composition, SelEnergyError> {
    Ok(Composition::from_clr(clr)?)
}
