use ratiomics_core::{Groups, Statistic};
use ratiomics_permute::{NullHypothesis, PValue, Plan, Terms, decide};
use ratiomics_rftest::{self as rftest, ForestStatistic, RfTestResult};
use ratiomics_selenergy::{self as selenergy, SelEnergyResult};
use ratiomics_transform::Prevalence;

use crate::{AnalysisError, Study};

/// A test of association between the community and the outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// SelEnergyPerm, for groups.
    SelEnergy(selenergy::Options),
    /// RFtest, for any outcome. It uses the tree if there is one.
    Forest(rftest::Options),
}

/// What a [`Method`] found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The result of [`Method::SelEnergy`].
    SelEnergy(SelEnergyResult),
    /// The result of [`Method::Forest`].
    Forest(RfTestResult),
}

impl Method {
    /// The name that the literature knows it by.
    pub fn title(&self) -> &'static str {
        match self {
            Self::SelEnergy(_) => "SelEnergyPerm",
            Self::Forest(_) => "RFtest",
        }
    }

    /// The method's own filter, in a study of this many samples.
    pub(crate) fn prevalence(&self, samples: usize) -> Prevalence {
        match self {
            Self::SelEnergy(_) => Prevalence::TENTH,
            Self::Forest(_) => Prevalence::at_least(2, samples),
        }
    }

    /// How numeric covariates enter its null model.
    pub(crate) fn terms(&self) -> Terms {
        Terms::Cubic
    }

    /// Runs the method on a study that has been filtered.
    pub(crate) fn run(
        &self,
        study: &Study,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<Finding, AnalysisError> {
        Ok(match self {
            Self::SelEnergy(options) => {
                let groups = self.groups(study)?;
                let prepared = selenergy::Prepared::adjusted(study.table(), hypothesis.model())?;
                Finding::SelEnergy(selenergy::test(&prepared, &groups, hypothesis, options, plan)?)
            }
            Self::Forest(options) => {
                let prepared = rftest::Prepared::new(study.table(), study.tree(), options)?;
                Finding::Forest(rftest::test(&prepared, hypothesis, plan)?)
            }
        })
    }

    /// Whether [`Method::run`] gives p ≤ `level`, stopping early where that is exact.
    pub(crate) fn rejects(
        &self,
        study: &Study,
        hypothesis: &NullHypothesis,
        plan: &Plan,
        level: f64,
    ) -> Result<bool, AnalysisError> {
        if let Self::Forest(options) = self {
            let prepared = rftest::Prepared::new(study.table(), study.tree(), options)?;
            let statistic = ForestStatistic::new(&prepared, hypothesis)?.steadied();
            if statistic.width() == 1 {
                return Ok(decide(&statistic, hypothesis, plan, level)?.rejects);
            }
        }
        Ok(self.run(study, hypothesis, plan)?.p_value().get() <= level)
    }

    fn groups(&self, study: &Study) -> Result<Groups, AnalysisError> {
        study.outcome().groups().ok_or(AnalysisError::NeedsGroups(self.title()))
    }
}

impl Finding {
    /// The p-value for "the community is not associated with the outcome".
    pub fn p_value(&self) -> PValue {
        match self {
            Self::SelEnergy(result) => result.p_value,
            Self::Forest(result) => result.p_value,
        }
    }

    /// The method's familiar statistic.
    pub fn statistic(&self) -> f64 {
        match self {
            Self::SelEnergy(result) => result.reported.statistic,
            Self::Forest(result) => result.reported.error,
        }
    }
}
