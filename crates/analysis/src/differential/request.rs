use std::collections::BTreeMap;

use ratiomics_core::Seed;
use ratiomics_dataset::Roles;
use ratiomics_omnibus::Rarefy;
use ratiomics_permute::Plan;
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

/// Asks which features are associated with an outcome, or with each term of a formula.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DifferentialRequest {
    /// The outcome or the formula, and any covariates, strata and subjects.
    pub roles: Roles,
    /// For some columns, the level that the others are compared with. By default it is the first in natural order.
    pub reference_levels: BTreeMap<String, String>,
    /// The number of permutations; 999 by default. The features pool them, so more gain little.
    pub permutations: usize,
    /// Features in fewer of the samples are not tested; a tenth by default.
    pub min_prevalence: Prevalence,
    /// What to do about unequal sequencing depth.
    pub rarefy: Rarefy,
    /// The seed of all random draws.
    pub seed: Seed,
}

impl Default for DifferentialRequest {
    fn default() -> Self {
        Self {
            roles: Roles::default(),
            reference_levels: BTreeMap::new(),
            permutations: Plan::default().permutations,
            min_prevalence: Prevalence::TENTH,
            rarefy: Rarefy::default(),
            seed: Seed::DEFAULT,
        }
    }
}

impl DifferentialRequest {
    /// The analysis of independent samples against this metadata column.
    pub fn new(outcome: impl Into<String>) -> Self {
        Self { roles: Roles::new(outcome), ..Self::default() }
    }
}
