use ratiomics_core::Design;
use ratiomics_permute::{PValue, Plan};
use ratiomics_selenergy::{self as selenergy, Prepared, SelEnergyResult};
use ratiomics_transform::Prevalence;

use crate::{AnalysisError, Study};

/// A test of association between the community and the outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// SelEnergyPerm, for groups.
    SelEnergy(selenergy::Options),
}

/// What a [`Method`] found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The result of [`Method::SelEnergy`].
    SelEnergy(SelEnergyResult),
}

impl Method {
    /// The name that the literature knows it by.
    pub fn title(&self) -> &'static str {
        match self {
            Self::SelEnergy(_) => "SelEnergyPerm",
        }
    }

    /// The method's own filter.
    pub(crate) fn prevalence(&self) -> Prevalence {
        match self {
            Self::SelEnergy(_) => Prevalence::TENTH,
        }
    }

    /// Runs the method on a study that has been filtered.
    pub(crate) fn run(
        &self,
        study: &Study,
        design: &dyn Design,
        plan: &Plan,
    ) -> Result<Finding, AnalysisError> {
        match self {
            Self::SelEnergy(options) => {
                let groups =
                    study.outcome().groups().ok_or(AnalysisError::NeedsGroups(self.title()))?;
                let prepared = Prepared::new(study.table())?;
                Ok(Finding::SelEnergy(selenergy::test(&prepared, &groups, design, options, plan)?))
            }
        }
    }
}

impl Finding {
    /// The p-value for "the community is not associated with the outcome".
    pub fn p_value(&self) -> PValue {
        match self {
            Self::SelEnergy(result) => result.p_value,
        }
    }

    /// The method's familiar statistic.
    pub fn statistic(&self) -> f64 {
        match self {
            Self::SelEnergy(result) => result.reported.statistic,
        }
    }
}
