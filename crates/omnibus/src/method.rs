use ratiomics_core::Statistic;
use ratiomics_permute::{
    NullHypothesis, PValue, Plan, Sequential, Terms, decide, decide_combined, null_distribution,
};
use ratiomics_rftest::{self as rftest, ForestStatistic, RfTestResult};
use ratiomics_score::{ScoreResult, Scores, Test};
use ratiomics_selenergy::{self as selenergy, SelEnergyResult};
use ratiomics_transform::Prevalence;

use crate::combined::Components;
use crate::log_ratios::LogRatios;
use crate::{
    AnalysisError, Distance, DistanceResult, DistanceTest, OmnibusResult, Preparation, Study,
};

/// A test of association between the community and the outcome.
#[derive(Clone, Debug, PartialEq)]
pub enum Method {
    /// The forest, distances, SelEnergyPerm and dispersion, as far as each applies, combined.
    Omnibus {
        /// How its forests are grown.
        forest: rftest::ForestOptions,
    },
    /// SelEnergyPerm, for groups.
    SelEnergy(selenergy::Options),
    /// RFtest, for any outcome. It uses the tree if there is one.
    Forest(rftest::Options),
    /// PERMANOVA for any outcome, or another test of distances for groups without covariates.
    Distance(DistanceTest, Distance),
    /// MiRKAT, aMiSPU or OMiAT, for two groups or a continuous outcome.
    Score(Test),
}

impl Default for Method {
    fn default() -> Self {
        Self::Omnibus { forest: Default::default() }
    }
}

/// What a [`Method`] found.
#[derive(Clone, Debug)]
pub enum Finding {
    /// The result of [`Method::Omnibus`].
    Omnibus(Box<OmnibusResult>),
    /// The result of [`Method::SelEnergy`].
    SelEnergy(SelEnergyResult),
    /// The result of [`Method::Forest`].
    Forest(RfTestResult),
    /// The result of [`Method::Distance`].
    Distance(DistanceResult),
    /// The result of [`Method::Score`].
    Score(ScoreResult),
}

impl Method {
    /// The name that the literature knows it by.
    pub fn title(&self) -> &'static str {
        match self {
            Self::Omnibus { .. } => "Omnibus test",
            Self::SelEnergy(_) => "SelEnergyPerm",
            Self::Forest(_) => "RFtest",
            Self::Distance(test, _) => test.title(),
            Self::Score(Test::Mirkat) => "Optimal MiRKAT",
            Self::Score(Test::Mispu) => "aMiSPU",
            Self::Score(Test::Omiat) => "OMiAT",
        }
    }

    /// The method's own filter, in a study of this many samples.
    pub fn prevalence(&self, samples: usize) -> Prevalence {
        match self {
            Self::SelEnergy(_) => Prevalence::TENTH,
            Self::Omnibus { .. } | Self::Forest(_) => Prevalence::at_least(2, samples),
            Self::Distance(_, distance) => distance.prevalence(),
            Self::Score(_) => Prevalence::ANY,
        }
    }

    /// How the method draws its null outcomes.
    pub(crate) fn hypothesis(&self, study: &Study) -> Result<NullHypothesis, AnalysisError> {
        Ok(match self {
            Self::Omnibus { .. } | Self::SelEnergy(_) | Self::Forest(_) => {
                study.hypothesis(Terms::Cubic)?
            }
            Self::Distance(DistanceTest::Permanova, _) if study.covariates().is_some() => {
                study.freedman_lane()?
            }
            Self::Distance(..) if study.covariates().is_some() => {
                return Err(AnalysisError::NoCovariates(self.title()));
            }
            Self::Distance(..) | Self::Score(_) => study.hypothesis(Terms::Linear)?,
        })
    }

    pub(crate) fn run(
        &self,
        preparation: &Preparation,
        plan: &Plan,
    ) -> Result<Finding, AnalysisError> {
        let Preparation { study, hypothesis, .. } = preparation;
        Ok(match self {
            Self::Omnibus { forest } => {
                Finding::Omnibus(Box::new(Components::new(preparation, forest, plan)?.describe()?))
            }
            Self::SelEnergy(options) => {
                let log_ratios = self.log_ratios(preparation)?;
                let null = null_distribution(&log_ratios.statistic(options)?, hypothesis, plan)?;
                Finding::SelEnergy(log_ratios.result(null, options, plan)?)
            }
            Self::Forest(options) => Finding::Forest(rftest::test(
                &rftest::Prepared::new(study.table(), study.tree(), options)?,
                hypothesis,
                plan,
            )?),
            Self::Distance(test, distance) => {
                Finding::Distance(test.run(*distance, study, hypothesis, plan)?)
            }
            Self::Score(test) => Finding::Score(
                Scores::new(*test, study.table(), study.tree())?.test(hypothesis, plan)?,
            ),
        })
    }

    fn log_ratios<'a>(&self, preparation: &'a Preparation) -> Result<LogRatios<'a>, AnalysisError> {
        let study = &preparation.study;
        Ok(LogRatios::new(preparation, study.table(), study.groups(self.title())?)?)
    }

    /// Whether [`Method::run`] gives p ≤ `level`, without the work that cannot change that.
    pub(crate) fn rejects(
        &self,
        preparation: &Preparation,
        plan: &Plan,
        level: f64,
    ) -> Result<bool, AnalysisError> {
        let Preparation { study, hypothesis, .. } = preparation;
        if let Self::Omnibus { forest } = self {
            let components = Components::new(preparation, forest, plan)?;
            return components.rejects(&mut components.nulls()?, level);
        }
        if let Self::SelEnergy(options) = self {
            let log_ratios = self.log_ratios(preparation)?;
            let null = Sequential::new(log_ratios.statistic(options)?, hypothesis, plan)?;
            return Ok(decide_combined(&mut [null], &options.weights(), level)?);
        }
        if let Self::Forest(options) = self {
            let prepared = rftest::Prepared::new(study.table(), study.tree(), options)?;
            let statistic = ForestStatistic::new(&prepared, hypothesis, plan.seed)?.steadied();
            if statistic.width() == 1 {
                return Ok(decide(&statistic, hypothesis, plan, level)?.rejects);
            }
        }
        Ok(self.run(preparation, plan)?.p_value().get() <= level)
    }
}

impl Finding {
    /// The p-value for "the community is not associated with the outcome".
    pub fn p_value(&self) -> PValue {
        match self {
            Self::Omnibus(result) => result.p_value,
            Self::SelEnergy(result) => result.p_value,
            Self::Forest(result) => result.p_value,
            Self::Distance(result) => result.null.p_value(0),
            Self::Score(result) => result.p_value,
        }
    }

    /// The method's familiar statistic.
    pub fn statistic(&self) -> f64 {
        match self {
            Self::Omnibus(result) => result.statistic,
            Self::SelEnergy(result) => result.reported.statistic,
            Self::Forest(result) => result.reported.error,
            Self::Distance(result) => result.null.observed(0),
            Self::Score(result) => result.smallest_p,
        }
    }
}
