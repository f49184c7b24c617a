//! The omnibus test: every kind of signal on shared relabellings, and one valid p-value.

use std::ops::ControlFlow;

use ratiomics_core::{
    Basis, CountTable, Design, Matrix, Partition, Progress, Relabelling, Statistic,
};
use ratiomics_distance::Kernel;
use ratiomics_permute::{NullDistribution, NullHypothesis, PValue, Plan, null_distribution};
use ratiomics_rftest::{self as rftest, ForestStatistic, RfTestResult};
use ratiomics_selenergy::{self as selenergy, SelEnergyError, SelEnergyResult, SelEnergyStatistic};
use ratiomics_transform::Prevalence;

use crate::{AnalysisError, Distance, DistanceTest, Study};

/// SelEnergyPerm is quadratic in the features, so log-ratios are taken of the most prevalent only.
const MOST_LOG_RATIO_FEATURES: usize = 500;

/// The kind of association that a component is best at finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// A few log-ratios differ.
    Sparse,
    /// Clades, thresholds or interactions predict the outcome.
    Predictive,
    /// Many features shift a little.
    Broad,
    /// The groups differ in spread.
    Spread,
}

impl Signal {
    /// The weight that its components share, before scaling to those that apply.
    fn weight(self) -> f64 {
        match self {
            Self::Sparse => 0.25,
            Self::Predictive => 0.35,
            Self::Broad => 0.25,
            Self::Spread => 0.15,
        }
    }
}

/// One statistic of the omnibus test.
#[derive(Clone, Debug, PartialEq)]
pub struct Component {
    /// Its name.
    pub name: String,
    /// What it looks for.
    pub signal: Signal,
    /// Its weight. All sum to 1.
    pub weight: f64,
    /// Its observed value: an F, the forest's error, or for a distance the R² of the outcome.
    pub statistic: f64,
    /// Its p-value, had it been the only one.
    pub p_value: PValue,
}

/// What the omnibus test found.
#[derive(Clone, Debug)]
pub struct OmnibusResult {
    /// The one p-value.
    pub p_value: PValue,
    /// The observed sum of weight / p-value.
    pub statistic: f64,
    /// Every component that applied.
    pub components: Vec<Component>,
    /// Their values under each labelling, larger being more extreme.
    pub null: NullDistribution,
    /// SelEnergyPerm with its signature, for groups.
    pub selenergy: Option<SelEnergyResult>,
    /// The forest with its clades.
    pub forest: RfTestResult,
    /// Each group's mean Aitchison distance to its centre, without covariates.
    pub spreads: Option<Vec<f64>>,
}

impl OmnibusResult {
    /// The kind of signal whose components contribute most to the statistic.
    pub fn strongest(&self) -> Signal {
        let evidence = |signal| {
            self.components
                .iter()
                .filter(|one| one.signal == signal)
                .map(|one| one.weight / one.p_value.get())
                .sum::<f64>()
        };
        let signals = self.components.iter().map(|one| one.signal);
        signals
            .max_by(|&one, &other| evidence(one).total_cmp(&evidence(other)))
            .unwrap_or(Signal::Predictive)
    }
}

/// The components' null distributions. One seed and design give them all the same relabellings.
pub(crate) struct Evaluated {
    parts: Vec<Part>,
    forest: rftest::Prepared,
    selenergy: Option<(selenergy::Prepared, NullDistribution)>,
    spreads: Option<Vec<f64>>,
}

struct Part {
    name: String,
    signal: Signal,
    /// Its share of its signal's weight.
    share: f64,
    null: NullDistribution,
}

impl Evaluated {
    pub fn new(
        study: &Study,
        hypothesis: &NullHypothesis,
        options: &rftest::Options,
        prevalence: Prevalence,
        plan: &Plan,
    ) -> Result<Self, AnalysisError> {
        let forest = rftest::Prepared::new(study.table(), study.tree(), options)?;
        let (mut parts, mut selenergy, mut spreads) = (Vec::new(), None, None);
        let mut add = |name: &str, signal, share, null| {
            parts.push(Part { name: name.into(), signal, share, null })
        };
        let task = |name| Task { name, progress: plan.progress };
        let null = null_distribution(
            &ForestStatistic::new(&forest, hypothesis)?,
            hypothesis,
            &Plan { progress: &task("Forest"), ..*plan },
        )?;
        add("forest", Signal::Predictive, 1.0, null);

        let common = common_features(study.table(), prevalence)?;
        let has_lengths = study.tree().is_some_and(|tree| tree.lengths().is_some());
        let phylogenetic = if has_lengths {
            [(Distance::WeightedUniFrac, 0.25), (Distance::UniFrac, 0.1)]
        } else {
            [(Distance::Bray, 0.25), (Distance::Jaccard, 0.1)]
        };
        let bray = has_lengths.then_some((Distance::Bray, 0.15));
        for (distance, share) in
            common.iter().map(|_| (Distance::Aitchison, 0.5)).chain(bray).chain(phylogenetic)
        {
            let table = common
                .as_ref()
                .filter(|_| distance == Distance::Aitchison)
                .unwrap_or(study.table());
            let statistic = ShareExplained::new(distance.kernel(table, study.tree())?, hypothesis);
            add(
                distance.name(),
                Signal::Broad,
                share,
                null_distribution(
                    &statistic,
                    hypothesis,
                    &Plan { progress: &task("Distances"), ..*plan },
                )?,
            );
        }

        if let (Some(common), Some(groups)) = (common, study.outcome().groups()) {
            match selenergy::Prepared::adjusted(&common, hypothesis.model()) {
                Err(SelEnergyError::TooFewFeatures(_) | SelEnergyError::NoVariation) => {}
                prepared => {
                    let (prepared, options) = (prepared?, selenergy::Options::default());
                    let statistic =
                        SelEnergyStatistic::new(&prepared, groups.partition(), &options)?;
                    let null = null_distribution(
                        &statistic,
                        hypothesis,
                        &Plan { progress: &task("Log-ratios"), ..*plan },
                    )?;
                    for (column, arm) in options.arms().iter().enumerate() {
                        add(
                            &format!("selenergy-{}", arm.name()),
                            Signal::Sparse,
                            arm.weight(),
                            null.select([column]),
                        );
                    }
                    selenergy = Some((prepared, null));
                }
            }
            if hypothesis.model().is_none() {
                let (study, plan) = (
                    study.clone().with_abundances(common),
                    Plan { progress: &task("Spread"), ..*plan },
                );
                let found =
                    DistanceTest::Permdisp.run(Distance::Aitchison, &study, hypothesis, &plan)?;
                add("permdisp", Signal::Spread, 1.0, found.null);
                spreads = found.spreads;
            }
        }
        Ok(Self { parts, forest, selenergy, spreads })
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

    /// The components side by side, and combined.
    pub fn combine(&self) -> Result<(NullDistribution, NullDistribution), AnalysisError> {
        let null =
            NullDistribution::join(&Vec::from_iter(self.parts.iter().map(|part| &part.null)))?;
        let combined = null.combine(&self.weights())?;
        Ok((null, combined))
    }

    /// Adds the signature and the clades.
    pub fn describe(
        self,
        study: &Study,
        hypothesis: &NullHypothesis,
        plan: &Plan,
    ) -> Result<OmnibusResult, AnalysisError> {
        let (null, combined) = self.combine()?;
        let component = |(part, weight): (&Part, f64)| {
            let statistic = if part.signal == Signal::Predictive {
                -part.null.observed(0)
            } else {
                part.null.observed(0)
            };
            Component {
                name: part.name.clone(),
                signal: part.signal,
                weight,
                statistic,
                p_value: part.null.p_value(0),
            }
        };
        let components = self.parts.iter().zip(self.weights()).map(component).collect();
        let selenergy =
            self.selenergy.zip(study.outcome().groups()).map(|((prepared, null), groups)| {
                SelEnergyResult::new(
                    null,
                    &prepared,
                    &groups,
                    hypothesis,
                    &selenergy::Options::default(),
                    plan,
                )
            });
        Ok(OmnibusResult {
            p_value: combined.p_value(0),
            statistic: combined.observed(0),
            components,
            selenergy: selenergy.transpose()?,
            forest: RfTestResult::new(null.select([0]), &self.forest, hypothesis, plan.seed)?,
            spreads: self.spreads,
            null,
        })
    }
}

/// The features to take log-ratios of, chosen without the outcome, if there are at least two.
///
/// A sample with none of them is given equal shares, so that it stays for the other components.
fn common_features(
    table: &CountTable,
    prevalence: Prevalence,
) -> Result<Option<CountTable>, AnalysisError> {
    let (occurrences, needed) = (table.occurrences(), prevalence.of(table.samples().len()));
    let mut features =
        Vec::from_iter((0..occurrences.len()).filter(|&feature| occurrences[feature] >= needed));
    features.sort_by_key(|&feature| std::cmp::Reverse(occurrences[feature]));
    features.truncate(MOST_LOG_RATIO_FEATURES);
    if features.len() < 2 {
        return Ok(None);
    }
    let common = table.select_features(&features)?;
    let values = common.values().map_rows(features.len(), |values, kept| {
        match values.iter().any(|&value| value > 0.0) {
            true => kept.copy_from_slice(values),
            false => kept.fill(1.0),
        }
    });
    Ok(Some(common.with_values(values)?))
}

/// The share of a distance's variation that the null outcome explains.
struct ShareExplained<'a> {
    kernel: Kernel,
    hypothesis: &'a NullHypothesis,
    whole: Partition,
    total: f64,
}

impl<'a> ShareExplained<'a> {
    fn new(kernel: Kernel, hypothesis: &'a NullHypothesis) -> Self {
        let whole = Partition::whole(hypothesis.sample_count());
        Self { total: kernel.within(&whole).max(1e-20), kernel, hypothesis, whole }
    }
}

impl Statistic for ShareExplained<'_> {
    type Scratch = ();

    fn sample_count(&self) -> usize {
        self.kernel.sample_count()
    }

    fn batch_size(&self) -> usize {
        64
    }

    fn evaluate(&self, batch: &[Relabelling], (): &mut (), values: &mut [f64]) {
        let models = Vec::from_iter(batch.iter().map(|relabelling| {
            Basis::spanning(&self.whole, self.hypothesis.outcome(relabelling).columns())
        }));
        let vectors = Vec::from_iter(models.iter().flat_map(Basis::columns).flatten().copied());
        let vectors =
            Matrix::new(vectors.len() / self.sample_count(), self.sample_count(), vectors)
                .expect("each vector is whole");
        let mut sums = self.kernel.explained(&vectors).into_iter();
        for (value, model) in values.iter_mut().zip(&models) {
            *value = sums.by_ref().take(model.columns().len()).sum::<f64>() / self.total;
        }
    }
}

/// Reports progress under the name of a component.
struct Task<'a> {
    name: &'a str,
    progress: &'a dyn Progress,
}

impl Progress for Task<'_> {
    fn begin(&self, _: &str, steps: usize) {
        self.progress.begin(self.name, steps);
    }

    fn advance(&self, steps: usize) -> ControlFlow<()> {
        self.progress.advance(steps)
    }
}
