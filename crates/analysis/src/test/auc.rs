//! How well a signature predicts samples that it was not selected on.

use ratiomics_core::{DataError, Learner, Matrix, Partition, Seed};
use ratiomics_evaluate::{CrossValidation, EvaluateError, Interval, PlsDa};
use ratiomics_omnibus::{AnalysisError, Method, Preparation};
use ratiomics_selenergy::{LearnError, OnSignature, SelEnergyResult};
use ratiomics_transform::ZeroReplacement;
use serde::{Deserialize, Serialize};

use crate::Context;

const FOLDS: usize = 5;
const MOST_REPEATS: usize = 10;
/// Each fold repeats the selection, which is quadratic in the features, so large studies get fewer repeats.
const REPEATED_CELLS: usize = 20_000_000;

/// The cross-validated AUC of PLS-DA on a signature that is selected afresh within each fold. For more
/// than two groups, it is the mean over each against the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Auc {
    /// The mean over the repeats.
    pub estimate: f64,
    /// Its 95% interval.
    pub interval: (f64, f64),
    /// The number of folds.
    pub folds: usize,
    /// How often the samples were split afresh.
    pub repeats: usize,
}

/// Why there is no [`Auc`].
#[derive(Debug, thiserror::Error)]
pub(super) enum NoAuc {
    #[error("a group has fewer than {FOLDS} samples")]
    SmallGroup,
    #[error("too few features are common")]
    TooFewFeatures,
    #[error("it was cancelled")]
    Cancelled,
    #[error(transparent)]
    Analysis(#[from] AnalysisError),
    #[error(transparent)]
    Fit(#[from] LearnError<EvaluateError>),
    #[error(transparent)]
    Data(#[from] DataError),
}

impl Auc {
    pub(super) fn new(
        result: &SelEnergyResult,
        preparation: &Preparation,
        method: &Method,
        context: &Context,
    ) -> Result<Self, NoAuc> {
        let study = &preparation.study;
        let classes = study.outcome().variable().partition();
        if classes.sizes().iter().any(|&size| size < FOLDS) {
            return Err(NoAuc::SmallGroup);
        }
        let (table, search) = match method {
            Method::SelEnergy(options) => (Some(study.table().clone()), options.search),
            _ => (preparation.log_ratio_table()?, Default::default()),
        };
        let composition =
            ZeroReplacement::Multiplicative.apply(&table.ok_or(NoAuc::TooFewFeatures)?);
        let clr = preparation.hypothesis.adjust(composition.map_err(AnalysisError::from)?.clr())?;

        let repeats =
            (REPEATED_CELLS / (clr.values().len() * clr.column_count())).clamp(1, MOST_REPEATS);
        let learner = OnSignature { arm: result.reported.arm, search, learner: PlsDa::default() };
        let validation = CrossValidation { folds: FOLDS, repeats, groups: study.subjects() };
        let seed = result.p_value.seed().purpose("cross-validation");
        context.progress.begin("Cross-validating", FOLDS * repeats);
        let Interval { estimate, low, high } =
            validation.auc(&Watched { learner, context }, &clr, &classes, seed)?;
        Ok(Self { estimate, interval: (low, high), folds: FOLDS, repeats })
    }
}

/// A learner that reports each fit, and stops if the analysis has been cancelled.
struct Watched<'a> {
    learner: OnSignature<PlsDa>,
    context: &'a Context<'a>,
}

impl Learner for Watched<'_> {
    type Model = <OnSignature<PlsDa> as Learner>::Model;
    type Error = NoAuc;

    fn fit(&self, clr: &Matrix, classes: &Partition, seed: Seed) -> Result<Self::Model, NoAuc> {
        let model = self.learner.fit(clr, classes, seed)?;
        self.context.advance(1).map(|()| model).map_err(|_| NoAuc::Cancelled)
    }

    fn predict(&self, model: &Self::Model, clr: &Matrix) -> Result<Matrix, NoAuc> {
        Ok(self.learner.predict(model, clr)?)
    }

    fn importance(&self, model: &Self::Model) -> Result<Vec<f64>, NoAuc> {
        Ok(self.learner.importance(model)?)
    }
}
