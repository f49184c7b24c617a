use ratiomics_core::{CountTable, Partition, Progress, Silent};
use ratiomics_permute::model::ModelMatrix;
use ratiomics_transform::{Composition, Prior, TransformError, ZeroReplacement};

use crate::features::check_table;
use crate::model::{fit_modes, fit_variational};
use crate::reads::counts_behind;
use crate::{
    Covariance, ModelFit, PenaltyChoice, ProportionError, Scale, Shrinkage, UnshrunkEstimate,
};

/// How to get from a table to the covariance of its log-ratios.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Estimator {
    /// The multinomial logit-normal model, by variational EM. The default. Needs counts.
    Model(Shrinkage),
    /// The same model by [`fit_joint_mode`](crate::fit_joint_mode). Its intervals are those of `Model`.
    JointMode(PenaltyChoice),
    /// [`empirical_covariance`]. Its intervals ignore counting noise too.
    Empirical,
}

impl Default for Estimator {
    fn default() -> Self {
        Self::Model(Shrinkage::default())
    }
}

/// What an [`Estimator`] found.
#[derive(Clone, Debug)]
pub struct Estimate {
    /// The covariance, from which v, φ and ρ follow.
    pub covariance: Covariance,
    /// The ground for intervals and tests.
    pub evidence: UnshrunkEstimate,
    /// The rest of the model, if there was one.
    pub model: Option<ModelFit>,
}

/// Estimates from a table whose rare features have been filtered out. Only a graphical lasso depends
/// on `scale`. A fit that does not converge is an error.
pub fn estimate(
    table: &CountTable,
    estimator: &Estimator,
    scale: Scale,
) -> Result<Estimate, ProportionError> {
    estimate_watched(
        table,
        estimator,
        scale,
        &ModelMatrix::new(&Partition::whole(table.samples().len())),
        &Silent,
    )
}

pub(crate) fn estimate_watched(
    table: &CountTable,
    estimator: &Estimator,
    scale: Scale,
    means: &ModelMatrix,
    progress: &dyn Progress,
) -> Result<Estimate, ProportionError> {
    if means.rank() > 1
        && matches!(
            estimator,
            Estimator::JointMode(_) | Estimator::Model(Shrinkage::GraphicalLasso(_))
        )
    {
        return Err(ProportionError::LassoWithCovariates);
    }
    let (covariance, model, evidence) = match *estimator {
        Estimator::Model(shrinkage) => fit_variational(table, shrinkage, scale, means, progress)?,
        Estimator::JointMode(choice) => {
            let (covariance, model) = fit_modes(table, choice, scale, progress)?;
            (covariance, model, fit_variational(table, Shrinkage::None, scale, means, progress)?.2)
        }
        Estimator::Empirical => {
            let evidence = UnshrunkEstimate::new(
                table,
                &replace_zeros(table)?.clr(),
                vec![0.0; table.features().len()],
            )?
            .adjusted(means)?;
            return Ok(Estimate {
                covariance: Covariance { clr: evidence.observed.clone() },
                evidence,
                model: None,
            });
        }
    };
    Ok(Estimate { covariance, evidence, model: Some(model) })
}

/// The sample covariance after replacing zeros: Bayesian-multiplicatively where the counts can be
/// recovered and give a prior, and otherwise multiplicatively. Counting noise biases it wherever features are rare.
pub fn empirical_covariance(table: &CountTable) -> Result<Covariance, ProportionError> {
    Ok(Covariance::of(&replace_zeros(table)?))
}

fn replace_zeros(table: &CountTable) -> Result<Composition, ProportionError> {
    check_table(table)?;
    let bayesian = ZeroReplacement::Bayesian(Prior::Geometric);
    Ok(match counts_behind(table).map(|counts| bayesian.apply(&counts)) {
        None | Some(Err(TransformError::NoPrior(_) | TransformError::TooShallow(_))) => {
            ZeroReplacement::Multiplicative.apply(table)?
        }
        Some(replaced) => replaced?,
    })
}
