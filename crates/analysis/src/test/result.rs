use std::collections::BTreeMap;

use ratiomics_core::{Matrix, Seed};
use ratiomics_dataset::Covariate;
use ratiomics_omnibus::{Analysis, Distance, Method, MethodName, Signal};
use ratiomics_selenergy::Arm;
use serde::{Deserialize, Serialize};

use super::auc::Auc;
use super::design::{CovariateTerm, Depth, Design};
use super::features::{Clade, LogRatio, present};
use super::subgroups::label;
use crate::{Dropped, Features, Header, Ordination, OutcomeSummary};

/// The answer to a [`TestRequest`](super::TestRequest).
///
/// Its tables are `null`, `dropped`, and as far as they apply `components`, `signature`,
/// `signature_values`, `clades`, `pcoa`, `taxonomy`, `comparisons` and `terms`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The test.
    pub method: MethodName,
    /// The number of samples that were tested.
    pub samples: usize,
    /// The number of features that passed the filter. Given distances have none.
    pub features: Option<usize>,
    /// The number of permutations.
    pub permutations: usize,
    /// The seed.
    pub seed: Seed,
    /// The method's familiar statistic. There is none if only subgroups or terms were tested.
    pub statistic: Option<f64>,
    /// The p-value. If only subgroups or terms were tested, the smallest of their adjusted ones.
    pub p_value: f64,
    /// How precise it is.
    #[serde(flatten)]
    pub resolution: Option<Resolution>,
    /// The outcome.
    #[serde(flatten)]
    pub outcome: OutcomeSummary,
    /// The covariates.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub covariates: Vec<CovariateTerm>,
    /// The strata and the subjects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub design: Option<Design>,
    /// The check of sequencing depth.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    /// The filter of rare features.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_prevalence: Option<f64>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The strongest kind of signal, if the omnibus test is significant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// The distance of a distance test.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub distance: Option<Distance>,
    /// The proportion of its variation that the outcome explains; for the omnibus test, of its first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r_squared: Option<f64>,
    /// For groups, whether their centres or their dispersions differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Each group's mean distance to its centre.
    #[serde(rename = "spreads", default, skip_serializing_if = "BTreeMap::is_empty")]
    pub dispersions: BTreeMap<String, f64>,
    /// The statistics that the p-value combines.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub components: Vec<Component>,
    /// The arm of SelEnergyPerm that the signature comes from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arm: Option<Arm>,
    /// For SelEnergyPerm, the paper's scaled cF of the signature, where that is defined.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
    pub scaled_combined_f: Option<Option<f64>>,
    /// For RFtest, the forest's mean error under the null hypothesis.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub null_error: Option<f64>,
    /// The log-ratios that SelEnergyPerm selected. There are always some, even in pure noise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub signature: Vec<LogRatio>,
    /// How well such a signature predicts samples that it has not seen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature_auc: Option<Auc>,
    /// The forest's most important clades. They are ranked, and not tested.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clades: Option<Vec<Clade>>,
    /// The tests of pairs of groups, or of the levels of a column.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// The test of each term of a formula.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<TermTest>,
    /// What the JSON leaves out.
    #[serde(skip)]
    pub details: Details,
}

impl TestResult {
    /// The level at which a result is called significant.
    pub const LEVEL: f64 = 0.05;

    /// Whether the p-value is at most [`TestResult::LEVEL`].
    pub fn is_significant(&self) -> bool {
        self.p_value <= Self::LEVEL
    }

    /// Whether a component that looks for this `signal` is significant by itself.
    pub fn shows(&self, signal: Signal) -> bool {
        self.components.iter().any(|one| one.signal == Some(signal) && one.p_value <= Self::LEVEL)
    }

    /// Whether the test gives evidence for the signature, which is a sparse `signal`, or for the clades,
    /// which are a predictive one. In the omnibus test, their own component must be significant too.
    pub fn supports(&self, signal: Signal) -> bool {
        self.is_significant() && (self.method != MethodName::Omnibus || self.shows(signal))
    }
}

/// How precise a permutation p-value is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resolution {
    /// The 95% interval of its Monte Carlo error.
    pub p_value_interval: (f64, f64),
    /// The smallest that the test could have given.
    pub smallest_possible_p_value: f64,
    /// Whether every permutation that the design allows was evaluated.
    pub exact: bool,
}

/// A test of the groups' centres that allows for unequal dispersion, and one of the dispersions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Location {
    /// The distance of both.
    pub distance: Distance,
    /// The p-value for equal centres.
    pub p_value: f64,
    /// The p-value for equal dispersions, unless a group has only one subject.
    pub dispersion_p_value: Option<f64>,
}

/// One of the statistics that a test combines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Component {
    /// Its name.
    pub method: String,
    /// Its observed value.
    pub statistic: f64,
    /// Its p-value, had it been the only one.
    pub p_value: f64,
    /// In the omnibus test, what it looks for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signal: Option<Signal>,
    /// In the omnibus test, its weight.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<f64>,
    /// For a forest, its mean error under the null hypothesis.
    #[serde(skip)]
    pub null_error: Option<f64>,
}

/// The test of one level, of two groups, or of two groups within one level.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    /// Its result.
    #[serde(flatten)]
    pub result: Option<TestResult>,
    /// Where its tables are filed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Why it has no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_tested: Option<String>,
    /// The level.
    pub level: Option<String>,
    /// The two groups.
    pub pair: Option<[String; 2]>,
    /// Holm's adjustment of its p-value, over all that were tested.
    pub adjusted_p_value: Option<f64>,
}

impl Comparison {
    /// Such as `week 2: case vs control`.
    pub fn label(&self) -> String {
        label(&self.level, &self.pair)
    }
}

/// The test of one term, given all terms that do not contain it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TermTest {
    /// Such as `diet` or `diet:day`.
    pub term: String,
    /// Its degrees of freedom.
    pub df: Option<usize>,
    /// PERMANOVA's pseudo-F, on the test's own distance or else on Aitchison's. The result's
    /// `r_squared` is from the same analysis of variance.
    pub pseudo_f: Option<f64>,
    /// What was permuted.
    pub scheme: Option<String>,
    /// Its result.
    #[serde(flatten)]
    pub result: Option<TestResult>,
    /// Holm's adjustment of its p-value, over all terms that were tested.
    pub adjusted_p_value: Option<f64>,
    /// Where its tables are filed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Why it has no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_tested: Option<String>,
}

/// The numbers behind the tables and figures of a [`TestResult`].
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// The method with its options.
    pub method: Method,
    /// The study as it was tested, and the method's own result. There is none if only subgroups were.
    pub analysis: Option<Analysis>,
    /// The features, with their names.
    pub features: Features,
    /// The covariates whose numbers could be codes or amounts, and how each was read.
    pub doubtful_covariates: Vec<Covariate>,
    /// The statistics under each permutation.
    pub null: Option<Null>,
    /// The feature that is in more of the signature's ratios than any other.
    pub hub: Option<String>,
    /// The first two principal coordinates, or why there are none.
    pub ordination: Option<Result<Ordination, String>>,
    /// Why the signature could not be cross-validated.
    pub why_no_auc: Option<String>,
}

/// A test's statistics on the observed outcome, in row 0, and under each permutation.
#[derive(Clone, Debug, PartialEq)]
pub struct Null {
    /// The name of each statistic.
    pub names: Vec<String>,
    /// A column for each of those.
    pub values: Matrix,
    /// The one statistic that the p-value comes from.
    pub overall: Vec<f64>,
    /// What that is.
    pub scale: NullScale,
}

/// What [`Null::overall`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NullScale {
    /// The test's only statistic.
    Statistic,
    /// A forest's error, of which less is more extreme.
    Error,
    /// log₁₀ of the sum of weight / p-value over the components.
    Combined,
    /// −log₁₀ of the smallest of the components' p-values.
    SmallestP,
}
