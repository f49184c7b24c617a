//! The components that apply to a study, and their combination.

use ratiomics_core::CountTable;
use ratiomics_distance::{Branches, Kernel, Permanova, PermanovaTable};
use ratiomics_permute::{NullDistribution, PermuteError, Plan, Sequential, decide_combined};
use ratiomics_rftest::{self as rftest, ForestStatistic, RfTestResult};
use ratiomics_selenergy::{self as selenergy, SelEnergyError};

use super::largest_score::LargestScore;
use super::result::{Component, OmnibusResult, Signal};
use super::task::Task;
use crate::log_ratios::LogRatios;
use crate::{AnalysisError, Distance, DistanceTest, Location, Method, Preparation, Study};

// The weights before they are scaled to the components that apply. Together with those of the distances,
// they make the largest loss of power against the best single test small, over five kinds of signal.
const FOREST: f64 = 0.25;
const SPARSE: f64 = 0.16;
const DISPERSION: f64 = 0.25;
const BRANCHES: f64 = 0.15;

/// The components that apply to a study. One seed and design give them all the same permutations.
///
/// The distances and the dispersion are evaluated at once. The forest and SelEnergyPerm are only
/// prepared, since a decision may not need them.
pub(crate) struct Components<'a> {
    preparation: &'a Preparation,
    plan: Plan<'a>,
    /// One for each column: the forest, the distances, SelEnergyPerm's arms or the largest score, the dispersion.
    columns: Vec<Column>,
    forest: Option<(rftest::Prepared, rftest::Options, Task<'a>)>,
    /// The distances, and then any largest score.
    linear: Vec<NullDistribution>,
    selenergy: Option<(LogRatios<'a>, Task<'a>)>,
    dispersion: Option<(NullDistribution, Option<Vec<f64>>)>,
}

struct Column {
    name: String,
    signal: Signal,
    weight: f64,
}

impl<'a> Components<'a> {
    pub fn new(
        preparation: &'a Preparation,
        forest: &rftest::ForestOptions,
        plan: &Plan<'a>,
    ) -> Result<Self, AnalysisError> {
        let Preparation { study, hypothesis, .. } = preparation;
        let task = |name| Task { name, progress: plan.progress };
        let mut columns = Vec::new();
        let mut add =
            |name: &str, signal, weight| columns.push(Column { name: name.into(), signal, weight });

        let options = rftest::Options { forest: *forest, ..Default::default() };
        let takes_any = !hypothesis.is_for_linear_statistics();
        let forest =
            takes_any.then(|| rftest::Prepared::new(study.table(), study.tree(), &options));
        let forest = forest.transpose()?.inspect(|_| add("forest", Signal::Predictive, FOREST));

        let common = preparation.log_ratio_table()?;
        let mut linear = Vec::new();
        let mut test_kernel = |name: &str, kernel, weight| {
            let plan = Plan { progress: &task("Distances"), ..*plan };
            linear.push(
                Permanova::new(kernel, hypothesis)?.test(PermanovaTable::r_squared)?.run(&plan)?,
            );
            add(name, Signal::Dense, weight);
            Ok::<_, AnalysisError>(())
        };
        for (distance, table, weight) in distances(study, common.as_ref()) {
            test_kernel(distance.name(), distance.kernel(table, study.tree())?, weight)?;
        }
        if let Some(tree) =
            study.tree().filter(|tree| tree.lengths().is_some() && study.interaction().is_none())
        {
            // aMiSPU's power 2, in which one abundant clade counts for more than in UniFrac.
            test_kernel(
                "branches",
                Kernel::of_points(&Branches::new(study.table(), tree)?.weighted())?,
                BRANCHES,
            )?;
        }

        let (mut selenergy, mut dispersion) = (None, None);
        let are_compared =
            |_: &_| takes_any && !matches!(hypothesis.subsets(), Err(PermuteError::NoPairOfLevels));
        let groups = study.outcome().groups().filter(are_compared);
        if let (Some(common), None) = (&common, &groups) {
            let plan = Plan { progress: &task("Log-ratios"), ..*plan };
            linear.push(
                hypothesis.test_outcomes(LargestScore::new(common, hypothesis)?)?.run(&plan)?,
            );
            add("largest-score", Signal::Sparse, SPARSE);
        }
        if let (Some(common), Some(groups)) = (common, groups) {
            match LogRatios::new(preparation, &common, groups) {
                Err(SelEnergyError::TooFewFeatures(_) | SelEnergyError::NoVariation) => {}
                prepared => {
                    selenergy = Some((prepared?, task("Log-ratios")));
                    for arm in selenergy::Options::default().arms() {
                        add(
                            &format!("selenergy-{}", arm.name()),
                            Signal::Sparse,
                            SPARSE * arm.weight(),
                        );
                    }
                }
            }
            if hypothesis.model().is_none() {
                let study = study.clone().with_abundances(common);
                let plan = Plan { progress: &task("Dispersion"), ..*plan };
                let found =
                    DistanceTest::Permdisp.run(Distance::Aitchison, &study, hypothesis, &plan)?;
                dispersion = Some((found.null, found.dispersions));
                add("permdisp", Signal::Dispersion, DISPERSION);
            }
        }
        let forest = forest.map(|forest| (forest, options, task("Forest")));
        Ok(Self { preparation, plan: *plan, columns, forest, linear, selenergy, dispersion })
    }

    fn weights(&self) -> Vec<f64> {
        let total: f64 = self.columns.iter().map(|one| one.weight).sum();
        self.columns.iter().map(|one| one.weight / total).collect()
    }

    /// The null distributions, in the order of the columns.
    pub fn nulls(&self) -> Result<Vec<Sequential<'_>>, AnalysisError> {
        let mut nulls = Vec::new();
        if let Some((forest, _, progress)) = &self.forest {
            let test = self
                .preparation
                .hypothesis
                .test_outcomes(ForestStatistic::new(forest, self.plan.seed))?;
            nulls.push(Sequential::new(test, &Plan { progress, ..self.plan })?);
        }
        nulls.extend(self.linear.iter().map(Sequential::from));
        if let Some((log_ratios, progress)) = &self.selenergy {
            let test = log_ratios.test(&Default::default())?;
            nulls.push(Sequential::new(test, &Plan { progress, ..self.plan })?);
        }
        nulls.extend(self.dispersion.iter().map(|(null, _)| Sequential::from(null)));
        Ok(nulls)
    }

    /// Where SelEnergyPerm stands among the [`Components::nulls`].
    fn selenergy_place(&self) -> usize {
        usize::from(self.forest.is_some()) + self.linear.len()
    }

    /// Whether the omnibus test gives p ≤ `level`.
    pub fn rejects(&self, nulls: &mut [Sequential], level: f64) -> Result<bool, AnalysisError> {
        Ok(decide_combined(nulls, &self.weights(), level)?)
    }

    /// The decision of another `method`, if it is one of the components on the same data.
    pub fn share_with(
        &self,
        method: &Method,
        its: &Preparation,
        nulls: &mut [Sequential],
        level: f64,
    ) -> Result<Option<bool>, AnalysisError> {
        let Preparation { study, hypothesis, .. } = self.preparation;
        Ok(match (method, &self.forest, &self.selenergy) {
            (Method::Forest(options), Some((forest, own, _)), _)
                if options == own && its.study == *study =>
            {
                let observed = ForestStatistic::new(forest, self.plan.seed).averaged();
                Some(nulls[0].decide_for(&hypothesis.test_outcomes(observed)?, level)?.rejects)
            }
            (Method::SelEnergy(options), _, Some((log_ratios, _)))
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
    pub fn run(&self) -> Result<OmnibusResult, AnalysisError> {
        let (hypothesis, plan) = (&self.preparation.hypothesis, &self.plan);
        let nulls = Sequential::finish_all(self.nulls()?, plan.progress)?;
        let null = NullDistribution::join(&Vec::from_iter(&nulls))?;
        let combined = null.combine(&self.weights())?;

        let component = |(column, (one, weight)): (usize, (&Column, f64))| Component {
            name: one.name.clone(),
            signal: one.signal,
            weight,
            statistic: match one.signal {
                Signal::Predictive => -null.observed(column),
                _ => null.observed(column),
            },
            p_value: null.p_value(column),
        };
        let selenergy = self.selenergy.as_ref().map(|(log_ratios, _)| {
            log_ratios.result(nulls[self.selenergy_place()].clone(), &Default::default(), plan)
        });
        let forest = self
            .forest
            .as_ref()
            .map(|(forest, ..)| RfTestResult::new(null.select([0]), forest, hypothesis, plan.seed));
        Ok(OmnibusResult {
            p_value: combined.p_value(0),
            statistic: combined.observed(0),
            components: self
                .columns
                .iter()
                .zip(self.weights())
                .enumerate()
                .map(component)
                .collect(),
            selenergy: selenergy.transpose()?,
            forest: forest.transpose()?,
            location: self.location()?,
            dispersions: self.dispersion.as_ref().and_then(|(_, dispersions)| dispersions.clone()),
            null,
            combined,
        })
    }

    fn location(&self) -> Result<Option<Location>, AnalysisError> {
        let Preparation { study, hypothesis, .. } = self.preparation;
        if study.outcome().groups().is_none() {
            return Ok(None);
        }
        let common = self.preparation.log_ratio_table()?;
        let (distance, table, _) = distances(study, common.as_ref())[0];
        let plan =
            Plan { progress: &Task { name: "Centres", progress: self.plan.progress }, ..self.plan };
        Location::new(distance, distance.kernel(table, study.tree())?, study, hypothesis, &plan)
    }
}

/// Each distance with its table, and its weight. `common` has the features for log-ratios.
fn distances<'a>(
    study: &'a Study,
    common: Option<&'a CountTable>,
) -> Vec<(Distance, &'a CountTable, f64)> {
    let others: &[_] = match study.tree().is_some_and(|tree| tree.lengths().is_some()) {
        // Fold changes add up only in log-ratios. On any other scale, two main effects look like an interaction.
        _ if study.interaction().is_some() && common.is_some() => &[],
        true => {
            &[(Distance::Bray, 0.05), (Distance::WeightedUniFrac, 0.2), (Distance::UniFrac, 0.03)]
        }
        false => &[(Distance::Bray, 0.06), (Distance::Jaccard, 0.03)],
    };
    let aitchison = common.map(|common| (Distance::Aitchison, common, 0.25));
    aitchison
        .into_iter()
        .chain(others.iter().map(|&(distance, weight)| (distance, study.table(), weight)))
        .collect()
}
