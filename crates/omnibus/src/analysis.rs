//! Running a method on a study, in full or only as far as its decision.

use ratiomics_distance::PermanovaTable;
use ratiomics_permute::{Plan, Sequential, decide_combined};
use ratiomics_rftest::{self as rftest, ForestStatistic, Predictors};
use ratiomics_score::Scores;

use crate::combined::Components;
use crate::distance_tests::marginal;
use crate::log_ratios::LogRatios;
use crate::{
    AnalysisError, Distance, DistanceTest, Method, MethodResult, Preparation, Settings, Study,
};

/// A result, and how the study was prepared for it.
#[derive(Clone, Debug)]
pub struct Analysis {
    /// What the method found.
    pub finding: MethodResult,
    /// What was tested.
    pub preparation: Preparation,
}

/// Checks depth, filters, and tests. The order of the samples and features changes no bit.
pub fn run(study: &Study, method: &Method, settings: &Settings) -> Result<Analysis, AnalysisError> {
    let preparation = Preparation::new(study, method, settings)?;
    Ok(Analysis { finding: preparation.run(method, &settings.plan)?, preparation })
}

/// The variation that the outcome explains, as PERMANOVA on this `distance` reports it, without its test.
pub fn variation(
    study: &Study,
    distance: Distance,
    settings: &Settings,
) -> Result<PermanovaTable, AnalysisError> {
    let method = Method::Distance(DistanceTest::Permanova, distance);
    let Preparation { study, hypothesis, .. } = Preparation::new(study, &method, settings)?;
    Ok(marginal(distance, &study, &hypothesis)?.1)
}

/// Whether [`run`] gives p ≤ `level`. For simulations: it stops early where that is exact.
pub fn rejects(
    study: &Study,
    method: &Method,
    settings: &Settings,
    level: f64,
) -> Result<bool, AnalysisError> {
    Preparation::new(study, method, settings)?.rejects(method, &settings.plan, level)
}

/// [`rejects`] for each method. RFtest and SelEnergyPerm share their work with the omnibus test.
pub fn rejects_each(
    study: &Study,
    methods: &[Method],
    settings: &Settings,
    level: f64,
) -> Vec<Result<bool, AnalysisError>> {
    let alone = |method| rejects(study, method, settings, level);
    let together = |omnibus: &Method, forest| {
        let preparation = Preparation::new(study, omnibus, settings)?;
        let components = Components::new(&preparation, forest, &settings.plan)?;
        let mut nulls = components.nulls()?;
        let mut other = |method| {
            let its = Preparation::new(study, method, settings)?;
            let shared = components.share_with(method, &its, &mut nulls, level)?;
            shared.map_or_else(|| its.rejects(method, &settings.plan, level), Ok)
        };
        // The others go first, since the omnibus test can stop sooner on what they evaluated.
        let others = Vec::from_iter(methods.iter().map(|one| (one != omnibus).then(|| other(one))));
        let own = components.rejects(&mut nulls, level);
        Ok(Vec::from_iter(others.into_iter().map(|decision| decision.unwrap_or(own.clone()))))
    };
    let shared: Option<Result<_, AnalysisError>> = methods.iter().find_map(|method| match method {
        Method::Omnibus { forest } => Some(together(method, forest)),
        _ => None,
    });
    // Where the omnibus test refuses a study, another method may still take it.
    shared.and_then(Result::ok).unwrap_or_else(|| methods.iter().map(alone).collect())
}

impl Preparation {
    fn run(&self, method: &Method, plan: &Plan) -> Result<MethodResult, AnalysisError> {
        let Self { study, hypothesis, .. } = self;
        Ok(match method {
            Method::Omnibus { forest } => {
                MethodResult::Omnibus(Box::new(Components::new(self, forest, plan)?.run()?))
            }
            Method::SelEnergy(options) => {
                let log_ratios = self.log_ratios(method)?;
                let null = log_ratios.test(options)?.run(plan)?;
                MethodResult::SelEnergy(log_ratios.result(null, options, plan)?)
            }
            Method::Forest(options) => {
                let prepared = rftest::Prepared::new(study.table(), study.tree(), options)?;
                MethodResult::Forest(rftest::test(&prepared, hypothesis, plan)?)
            }
            Method::Distance(test, distance) => {
                MethodResult::Distance(test.run(*distance, study, hypothesis, plan)?)
            }
            Method::Score(test) => {
                let scores = Scores::new(*test, study.table(), study.tree())?;
                MethodResult::Score(scores.test(hypothesis, plan)?)
            }
        })
    }

    /// The last step of [`rejects`].
    pub fn rejects(&self, method: &Method, plan: &Plan, level: f64) -> Result<bool, AnalysisError> {
        Ok(match method {
            Method::Omnibus { forest } => {
                let components = Components::new(self, forest, plan)?;
                components.rejects(&mut components.nulls()?, level)?
            }
            Method::SelEnergy(options) => {
                let log_ratios = self.log_ratios(method)?;
                let null = Sequential::new(log_ratios.test(options)?, plan)?;
                decide_combined(&mut [null], &options.weights(), level)?
            }
            Method::Forest(options) if options.predictors != Predictors::Both => {
                let prepared =
                    rftest::Prepared::new(self.study.table(), self.study.tree(), options)?;
                let statistic = ForestStatistic::new(&prepared, plan.seed).averaged();
                self.hypothesis.test_outcomes(statistic)?.decide(plan, level)?.rejects
            }
            Method::Distance(DistanceTest::Permanova, distance) => {
                let permanova = marginal(*distance, &self.study, &self.hypothesis)?.0;
                permanova.test(PermanovaTable::f_ratio)?.decide(plan, level)?.rejects
            }
            _ => self.run(method, plan)?.p_value().get() <= level,
        })
    }

    fn log_ratios(&self, method: &Method) -> Result<LogRatios<'_>, AnalysisError> {
        Ok(LogRatios::new(self, self.study.table(), self.study.groups(method.title())?)?)
    }
}
