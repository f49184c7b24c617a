use ratiomics_core::{Seed, summary};
use ratiomics_evaluate::{Interval, roc_curve};
use serde::{Deserialize, Serialize};

use super::classifier::ClassifierName;
use crate::{Dropped, Features, Header, OutcomeSummary, Table, Tables};

/// The answer to a [`PredictRequest`](super::PredictRequest). Its tables are `predictions`, `dropped`, and as far as
/// they apply `roc` and `taxonomy`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PredictResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The classifier.
    pub method: ClassifierName,
    /// The number of samples of the study that it was fitted on.
    pub samples: usize,
    /// The number of features that any of its fits uses.
    pub features: usize,
    /// The filter of rare features.
    pub min_prevalence: f64,
    /// The seed.
    pub seed: Seed,
    /// The groups of that study.
    #[serde(flatten)]
    pub outcome: OutcomeSummary,
    /// The column whose levels were held out in turn.
    pub hold_out: Option<String>,
    /// The mean of the cohorts' areas, weighted by their sizes.
    pub auc: Option<Area>,
    /// The new cohort, or each level that was held out.
    pub cohorts: Vec<Cohort>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The features that are used.
    #[serde(skip)]
    pub used: Features,
}

/// The area under the ROC curve. For more than two groups, it is the mean over each against the rest.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// The area.
    pub estimate: f64,
    /// Its 95% interval, for a classifier that stays as it was fitted.
    pub interval: (f64, f64),
}

impl From<Interval> for Area {
    fn from(Interval { estimate, low, high }: Interval) -> Self {
        Self { estimate, interval: (low, high) }
    }
}

impl Area {
    /// The weighted mean of independent areas.
    pub(super) fn mean(areas: &[(Self, f64)]) -> Option<Self> {
        let total: f64 = areas.iter().map(|(_, weight)| weight).sum();
        let estimate =
            areas.iter().map(|(area, weight)| area.estimate * weight / total).sum::<f64>();
        let reach = |end: fn(&Self) -> f64| {
            areas
                .iter()
                .map(|(area, weight)| ((end(area) - area.estimate) * weight / total).powi(2))
                .sum::<f64>()
                .sqrt()
        };
        (total > 0.0).then(|| Self {
            estimate,
            interval: (
                estimate - reach(|area| area.interval.0),
                estimate + reach(|area| area.interval.1),
            ),
        })
    }
}

/// Samples that one fit predicts, and has not seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cohort {
    /// The level that was held out, or `new`.
    pub cohort: String,
    /// The number of its samples.
    pub samples: usize,
    /// There is none unless it has two samples inside some group and two outside.
    pub auc: Option<Area>,
    /// The numerator and the denominator of each log-ratio of the signature.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signature: Vec<(String, String)>,
    /// The features of the fit that its table lacks. They count as having no reads.
    pub missing_features: Vec<String>,
    /// One for each sample.
    #[serde(skip)]
    pub predictions: Vec<Prediction>,
}

/// What is predicted of one sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// Its ID.
    pub sample: String,
    /// The place of its true group among the names of all, if that is known.
    pub observed: Option<usize>,
    /// Its probability of each group, in the order of their names.
    pub probabilities: Vec<f64>,
}

impl Cohort {
    /// The probabilities of a `group`, for the samples that are known to be in it and for the others.
    pub(super) fn scores(&self, group: usize) -> [Vec<f64>; 2] {
        let of = |is_in| {
            self.predictions
                .iter()
                .filter(move |one| one.observed.is_some_and(|own| (own == group) == is_in))
        };
        [true, false].map(|is_in| of(is_in).map(|one| one.probabilities[group]).collect())
    }
}

impl PredictResult {
    /// Each cohort's ROC curve for each group against the rest. Of two groups, the second stands for both.
    pub fn curves(&self) -> impl Iterator<Item = (&str, &str, Vec<(f64, f64)>)> {
        let groups = self
            .outcome
            .groups
            .keys()
            .enumerate()
            .skip(usize::from(self.outcome.groups.len() == 2));
        self.cohorts.iter().flat_map(move |cohort| {
            groups.clone().filter_map(move |(group, name)| {
                let [inside, outside] = cohort.scores(group);
                Some((cohort.cohort.as_str(), name.as_str(), roc_curve(&inside, &outside)?))
            })
        })
    }
}

impl Tables for PredictResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let groups = Vec::from_iter(self.outcome.groups.keys().map(String::as_str));
        let name = |group: usize| self.outcome.groups.keys().nth(group).map_or("", String::as_str);
        let rows = self
            .cohorts
            .iter()
            .flat_map(|cohort| cohort.predictions.iter().map(move |one| (cohort, one)));
        let predictions = Table::of("predictions", rows)
            .text("sample", |&(_, one)| &one.sample)
            .text("cohort", |&(cohort, _)| &cohort.cohort)
            .text("observed", move |(_, one)| one.observed.map_or("", name))
            .text("predicted", move |(_, one)| {
                name(summary::argsort_descending(&one.probabilities)[0])
            });
        let predictions = groups.iter().enumerate().fold(predictions, |table, (group, name)| {
            table.number(&format!("probability_{name}"), move |(_, one)| one.probabilities[group])
        });
        let corners = self.curves().flat_map(|(cohort, group, curve)| {
            curve.into_iter().map(move |corner| (cohort, group, corner))
        });
        let roc = Table::of("roc", corners)
            .text("cohort", |&(cohort, ..)| cohort)
            .text("group", |&(_, group, _)| group)
            .number("false_positive_rate", |&(.., (rate, _))| rate)
            .number("true_positive_rate", |&(.., (_, rate))| rate);
        let tables = [
            Some(predictions.into()),
            self.auc.map(|_| roc.into()),
            Some(self.dropped.table()),
            self.used.table(),
        ];
        tables.into_iter().flatten().collect()
    }
}
