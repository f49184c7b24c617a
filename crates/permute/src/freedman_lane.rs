//! The design for a statistic that adjusts for the covariates itself.

use ratiomics_core::{Covariates, Outcome, Partition, Variable};

use crate::{Exchangeable, NullModel, PermuteError, Terms};

impl Exchangeable {
    /// For Freedman and Lane's method: each sample takes another's outcome and covariates together.
    pub fn freedman_lane(
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
    ) -> Result<Self, PermuteError> {
        let (variable, samples) = (outcome.variable(), outcome.variable().sample_count());
        // Covariates that the outcome cannot be fitted on cannot be adjusted for here either.
        NullModel::fit(outcome, covariates, strata, subjects, Terms::Linear)?;
        let variables = covariates.iter().map(|(_, covariate)| covariate).chain([variable]);
        let columns = Vec::from_iter(variables.map(Variable::partition));
        let row = |sample| Vec::from_iter(columns.iter().map(|column| column.codes()[sample]));
        Self::new(&Partition::new((0..samples).map(row)), strata, subjects)
    }
}
