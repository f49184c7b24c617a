use ratiomics_core::{Seed, choice};
use ratiomics_proportion::{Estimator, Penalty, PenaltyChoice, Shrinkage};
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

use crate::OptionError;

choice! {
    /// The log-ratios that φ and ρ refer to.
    pub enum LogRatios {
        /// Over the geometric mean of all features.
        Clr = "clr",
        /// Over one reference feature.
        Alr = "alr",
    }
}

choice! {
    /// How the covariance is estimated.
    pub enum EstimatorName {
        /// The logit-normal model, which takes out the noise of counting.
        Model = "model",
        /// The paper's algorithm for that model, for reproducing it.
        JointMode = "joint-mode",
        /// The plain sample covariance, which alone takes proportions.
        Empirical = "empirical",
    }
}

choice! {
    /// How the model shrinks its correlations.
    pub enum ShrinkageName {
        /// By a prior that is learnt from all pairs.
        EmpiricalBayes = "empirical-bayes",
        /// By the graphical lasso.
        Lasso = "lasso",
        /// Not at all.
        None = "none",
    }
}

/// Asks which features are proportional.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProportionalityRequest {
    /// Estimates within each group of this metadata column, and compares the groups.
    pub by: Option<String>,
    /// The column that names each sample's subject, where some were sampled more than once.
    pub subject: Option<String>,
    /// The columns whose effects are taken out of the log-ratios.
    pub covariates: Vec<String>,
    /// The same for columns of labels, such as sites or batches.
    pub strata: Vec<String>,
    /// The log-ratios that φ and ρ refer to.
    pub transform: LogRatios,
    /// The denominator of additive log-ratios. By default the most stable of the abundant features.
    pub reference: Option<String>,
    /// How to estimate.
    pub estimator: EstimatorName,
    /// How the model shrinks its correlations.
    pub shrinkage: Option<ShrinkageName>,
    /// The penalty of the graphical lasso. By default the best of eight by EBIC.
    pub penalty: Option<f64>,
    /// The proportion of every group's samples that a feature must be present in. By default 0.8,
    /// lowered until 100 features pass, to 0.2 at the least.
    pub min_prevalence: Option<Prevalence>,
    /// The permutations behind the q-values. By default 400, and down to 20 for tables with many pairs.
    pub permutations: Option<usize>,
    /// The seed of all random draws.
    pub seed: Seed,
    /// Also gives the empirical ρ beside a model's. On by default.
    pub in_full: bool,
}

impl Default for ProportionalityRequest {
    fn default() -> Self {
        Self {
            by: None,
            subject: None,
            covariates: Vec::new(),
            strata: Vec::new(),
            transform: LogRatios::default(),
            reference: None,
            estimator: EstimatorName::default(),
            shrinkage: None,
            penalty: None,
            min_prevalence: None,
            permutations: None,
            seed: Seed::DEFAULT,
            in_full: true,
        }
    }
}

impl ProportionalityRequest {
    /// The estimator with its options, unless one is given that it would ignore.
    pub fn resolved_estimator(&self) -> Result<Estimator, OptionError> {
        use EstimatorName::*;
        let invalid =
            OptionError::Invalid { option: "penalty", rule: "must be finite and above 0" };
        let penalty = self.penalty.map(Penalty::new).transpose().map_err(|_| invalid)?;
        let choice = penalty.map_or(PenaltyChoice::Ebic, PenaltyChoice::Fixed);
        match (self.estimator, self.shrinkage, penalty) {
            (Model, Some(ShrinkageName::Lasso), _) => {
                Ok(Estimator::Model(Shrinkage::GraphicalLasso(choice)))
            }
            (Model, Some(ShrinkageName::None), None) => Ok(Estimator::Model(Shrinkage::None)),
            (Model, _, None) => Ok(Estimator::Model(Shrinkage::EmpiricalBayes)),
            (JointMode, None, _) => Ok(Estimator::JointMode(choice)),
            (Empirical, None, None) => Ok(Estimator::Empirical),
            (Model, ..) | (_, None, _) => Err(OptionError::Needs {
                option: "penalty",
                any_of: &[("shrinkage", "lasso"), ("estimator", "joint-mode")],
            }),
            _ => Err(OptionError::Needs { option: "shrinkage", any_of: &[("estimator", "model")] }),
        }
    }
}
