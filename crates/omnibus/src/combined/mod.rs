//! The omnibus test: every kind of signal on shared relabellings, and one valid p-value.

mod common;
mod result;
mod task;

use ratiomics_distance::PermanovaTable;
use ratiomics_permute::{
    NullDistribution, PermuteError, Plan, Sequential, decide_combined, null_distribution,
};
use ratiomics_rftest::{self as rftest, ForestStatistic, RfTestResult};
use ratiomics_selenergy::{self as selenergy, SelEnergyError};

pub(crate) use self::common::MOST_LOG_RATIO_FEATURES;
pub use self::result::{Component, OmnibusResult, Signal};
use self::task::Task;
use crate::explained::Explained;
use crate::log_ratios::LogRatios;
use crate::{AnalysisError, Distance, DistanceTest, Method, Preparation};

/// The components that apply to a study. One seed and design give them all the same relabellings.
///
/// The distances and the spread are evaluated at once. The forest and SelEnergyPerm are only
/// prepared, since a verdict may not need them.
pub(crate) struct Components<'a> {
    preparation: &'a Preparation,
    plan: Plan<'a>,
    /// One for each column: the forest, the distances, SelEnergyPerm's arms, the spread.
    parts: Vec<Part>,
    forest: (rftest::Prepared, rftest::Options, Task<'a>),
    distances: Vec<NullDistribution>,
    selenergy: Option<(LogRatios<'a>, Task<'a>)>,
    spread: Option<(NullDistribution, Option<Vec<f64>>)>,
}

struct Part {
    name: String,
    signal: Signal,
    /// Its share of its signal's weight.
    share: f64,
}

impl<'a> Components<'a> {
    pub fn new(
        preparation: &'a Preparation,
        forest: &rftest::ForestOptions,
        plan: &Plan<'a>,
    ) -> Result<Self, AnalysisError> {
        let Preparation { study, hypothesis, .. } = preparation;
        let task = |name| Task { name, progress: plan.progress };
        let mut parts = Vec::new();
        let mut add =
            |name: &str, signal, share| parts.push(Part { name: name.into(), signal, share });

        let options = rftest::Options { forest: *forest, ..Default::default() };
        let forest = rftest::Prepared::new(study.table(), study.tree(), &options)?;
        add("forest", Signal::Predictive, 1.0);

        let common = preparation.log_ratio_table()?;
        let has_lengths = study.tree().is_some_and(|tree| tree.lengths().is_some());
        let phylogenetic = if has_lengths {
            [(Distance::WeightedUniFrac, 0.25), (Distance::UniFrac, 0.1)]
        } else {
            [(Distance::Bray, 0.25), (Distance::Jaccard, 0.1)]
        };
        let bray = has_lengths.then_some((Distance::Bray, 0.15));
        let mut distances = Vec::new();
        for (distance, share) in
            common.iter().map(|_| (Distance::Aitchison, 0.5)).chain(bray).chain(phylogenetic)
        {
            let table = common
                .as_ref()
                .filter(|_| distance == Distance::Aitchison)
                .unwrap_or(study.table());
            let kernel = distance.kernel(table, study.tree())?;
            let statistic = Explained::new(kernel, hypothesis, PermanovaTable::r_squared);
            let plan = Plan { progress: &task("Distances"), ..*plan };
            distances.push(null_distribution(&statistic, hypothesis, &plan)?);
            add(distance.name(), Signal::Broad, share);
        }

        let (mut selenergy, mut spread) = (None, None);
        let are_compared =
            |groups: &_| !matches!(hypothesis.subsets(groups), Err(PermuteError::NoPairOfLevels));
        if let (Some(common), Some(groups)) =
            (common, study.outcome().groups().filter(are_compared))
        {
            match LogRatios::new(preparation, &common, groups) {
                Err(SelEnergyError::TooFewFeatures(_) | SelEnergyError::NoVariation) => {}
                prepared => {
                    selenergy = Some((prepared?, task("Log-ratios")));
                    for arm in selenergy::Options::default().arms() {
                        add(&format!("selenergy-{}", arm.name()), Signal::Sparse, arm.weight());
                    }
                }
            }
            if hypothesis.model().is_none() {
                let study = study.clone().with_abundances(common);
                let plan = Plan { progress: &task("Spread"), ..*plan };
                let found =
                    DistanceTest::Permdisp.run(Distance::Aitchison, &study, hypothesis, &plan)?;
                spread = Some((found.null, found.spreads));
                add("permdisp", Signal::Spread, 1.0);
            }
        }
        let forest = (forest, options, task("Forest"));
        Ok(Self { preparation, plan: *plan, parts, forest, distances, selenergy, spread })
    }

    fn weights(&self) -> Vec<f64> {
        let shares = |signal| {
            self.parts
                .iter()
                .filter(|part| part.signal == signal)
                .map(|part| part.share)
                .sum::<f64>()
        };
        let weights = Vec::from_iter(
            self.parts.iter().map(|part| part.signal.weight() * part.share / shares(part.signal)),
        );
        let total: f64 = weights.iter().sum();
        weights.iter().map(|weight| weight / total).collect()
    }

    /// The null distributions, in the order of the parts.
    pub fn nulls(&self) -> Result<Vec<Sequential<'_>>, AnalysisError> {
        let (hypothesis, (forest, _, progress)) = (&self.preparation.hypothesis, &self.forest);
        let statistic = ForestStatistic::new(forest, hypothesis, self.plan.seed)?;
        let mut nulls =
            vec![Sequential::new(statistic, hypothesis, &Plan { progress, ..self.plan })?];
        nulls.extend(self.distances.iter().map(Sequential::from));
        if let Some((log_ratios, progress)) = &self.selenergy {
            let statistic = log_ratios.statistic(&Default::default())?;
            nulls.push(Sequential::new(statistic, hypothesis, &Plan { progress, ..self.plan })?);
        }
        nulls.extend(self.spread.iter().map(|(null, _)| Sequential::from(null)));
        Ok(nulls)
    }

    /// Where SelEnergyPerm stands among the [`Components::nulls`].
    fn selenergy_place(&self) -> usize {
        1 + self.distances.len()
    }

    /// Whether the omnibus test gives p ≤ `level`.
    pub fn rejects(&self, nulls: &mut [Sequential], level: f64) -> Result<bool, AnalysisError> {
        Ok(decide_combined(nulls, &self.weights(), level)?)
    }

    /// The verdict of another `method`, if it is one of the components on the same data.
    pub fn share_with(
        &self,
        method: &Method,
        its: &Preparation,
        nulls: &mut [Sequential],
        level: f64,
    ) -> Result<Option<bool>, AnalysisError> {
        let (Preparation { study, hypothesis, .. }, (forest, own, _)) =
            (self.preparation, &self.forest);
        Ok(match (method, &self.selenergy) {
            (Method::Forest(options), _) if options == own && its.study == *study => {
                let observed = ForestStatistic::new(forest, hypothesis, self.plan.seed)?.steadied();
                Some(nulls[0].decide_for(&observed, level)?.rejects)
            }
            (Method::SelEnergy(options), Some((log_ratios, _)))
                if *options == Default::default()
                    && its.study.table().samples() == study.table().samples()
                    && its.study.table().features() == log_ratios.whole.features() =>
            {
                let null = std::slice::from_mut(&mut nulls[self.selenergy_place()]);
                Some(decide_combined(null, &options.weights(), level)?)
            }
            _ => None,
        })
    }

    /// Runs the whole test, with the signature and the clades.
    pub fn describe(&self) -> Result<OmnibusResult, AnalysisError> {
        let (hypothesis, plan) = (&self.preparation.hypothesis, &self.plan);
        let nulls = Sequential::finish_all(self.nulls()?, plan.progress)?;
        let null = NullDistribution::join(&Vec::from_iter(&nulls))?;
        let combined = null.combine(&self.weights())?;

        let component = |(column, (part, weight)): (usize, (&Part, f64))| Component {
            name: part.name.clone(),
            signal: part.signal,
            weight,
            statistic: match part.signal {
                Signal::Predictive => -null.observed(column),
                _ => null.observed(column),
            },
            p_value: null.p_value(column),
        };
        let selenergy = self.selenergy.as_ref().map(|(log_ratios, _)| {
            log_ratios.result(nulls[self.selenergy_place()].clone(), &Default::default(), plan)
        });
        Ok(OmnibusResult {
            p_value: combined.p_value(0),
            statistic: combined.observed(0),
            components: self.parts.iter().zip(self.weights()).enumerate().map(component).collect(),
            selenergy: selenergy.transpose()?,
            forest: RfTestResult::new(null.select([0]), &self.forest.0, hypothesis, plan.seed)?,
            spreads: self.spread.as_ref().and_then(|(_, spreads)| spreads.clone()),
            null,
            combined,
        })
    }
}
