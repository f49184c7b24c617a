use ratiomics_core::Seed;
use ratiomics_dataset::Roles;
use ratiomics_omnibus::{Distance, Method, MethodName, Rarefy};
use ratiomics_permute::Plan;
use ratiomics_rftest::{ErrorRate, Predictors};
use ratiomics_selenergy::Arm;
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

use crate::OptionError;
use crate::roles::check_roles;

/// Asks whether the community is associated with an outcome.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestRequest {
    /// The outcome or the formula, and any covariates, strata and subjects.
    pub roles: Roles,
    /// The test.
    pub method: MethodName,
    /// Also tests each pair of groups, and adjusts those p-values.
    pub pairwise: bool,
    /// Tests within each level of this column and not the pooled samples, and adjusts the p-values.
    pub by: Option<String>,
    /// The number of permutations; 999 by default. A design that allows no more is enumerated.
    pub permutations: usize,
    /// The filter of rare features. By default, the method's own.
    pub min_prevalence: Option<Prevalence>,
    /// What to do about unequal sequencing depth.
    pub rarefy: Rarefy,
    /// The seed of all random draws.
    pub seed: Seed,
    /// The distance of PERMANOVA, ANOSIM, the energy test or PERMDISP; Aitchison's by default.
    pub distance: Option<Distance>,
    /// Runs only this arm of SelEnergyPerm. Choose it before you see any result.
    pub arm: Option<Arm>,
    /// Ends SelEnergyPerm's search after more than this many ratios in a row that do not help.
    pub patience: Option<usize>,
    /// What RFtest's forest is told of each feature or clade.
    pub predictors: Option<Predictors>,
    /// The estimate of that forest's error.
    pub error: Option<ErrorRate>,
    /// The trees in each forest of RFtest or the omnibus test; 500 by default.
    pub trees: Option<usize>,
    /// Also ordinates the samples, and cross-validates any signature. On by default.
    pub in_full: bool,
}

impl Default for TestRequest {
    fn default() -> Self {
        Self {
            roles: Roles::default(),
            method: MethodName::default(),
            pairwise: false,
            by: None,
            permutations: Plan::default().permutations,
            min_prevalence: None,
            rarefy: Rarefy::default(),
            seed: Seed::DEFAULT,
            distance: None,
            arm: None,
            patience: None,
            predictors: None,
            error: None,
            trees: None,
            in_full: true,
        }
    }
}

impl TestRequest {
    /// The default test of independent samples against this metadata column.
    pub fn new(outcome: impl Into<String>) -> Self {
        Self { roles: Roles::new(outcome), ..Self::default() }
    }

    /// The method with its options, unless one is given that it would ignore.
    pub fn resolved_method(&self) -> Result<Method, OptionError> {
        let mut method = Method::from(self.method);
        let (is_selenergy, is_forest) =
            (self.method == MethodName::SelEnergy, self.method == MethodName::Forest);
        let distance = if self.has_given_distances() { "distances" } else { "distance" };
        let options = [
            ("arm", self.arm.is_some(), is_selenergy),
            ("patience", self.patience.is_some(), is_selenergy),
            ("predictors", self.predictors.is_some(), is_forest),
            ("error", self.error.is_some(), is_forest),
            ("trees", self.trees.is_some(), is_forest || self.method == MethodName::Omnibus),
            (distance, self.distance.is_some(), matches!(method, Method::Distance(..))),
        ];
        OptionError::check_all_apply(options, ("method", self.method.name()))?;
        match &mut method {
            Method::SelEnergy(options) => {
                options.arm = self.arm;
                options.search.patience = self.patience.unwrap_or(options.search.patience);
            }
            Method::Forest(options) => {
                options.predictors = self.predictors.unwrap_or_default();
                options.error = self.error.unwrap_or_default();
            }
            Method::Distance(_, distance) => *distance = self.distance.unwrap_or_default(),
            Method::Omnibus { .. } | Method::Score(_) => {}
        }
        Ok(self.trees.into_iter().fold(method, Method::with_trees))
    }

    /// Whether the data set's table is a matrix of distances.
    pub fn has_given_distances(&self) -> bool {
        self.distance == Some(Distance::Given)
    }

    pub(super) fn check_roles(&self) -> Result<(), OptionError> {
        let (has_formula, has_event) = (self.roles.formula.is_some(), self.roles.event.is_some());
        check_roles(&self.roles)?;
        OptionError::check_rules([
            (
                has_formula && self.pairwise,
                "pairwise",
                "needs the groups as the outcome and the other terms as covariates, not a formula",
            ),
            (
                has_formula && self.by.is_some(),
                "by",
                "cannot be given with a formula; add an interaction with that column, or keep the samples of one level at a time",
            ),
            (
                has_event && self.pairwise,
                "pairwise",
                "needs groups, but the outcome is a survival time",
            ),
        ])
    }

    pub(super) fn has_subgroups(&self) -> bool {
        self.pairwise || self.by.is_some()
    }
}
