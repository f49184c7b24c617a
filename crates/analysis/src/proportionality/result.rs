use ratiomics_core::{Matrix, Seed, pairs};
use ratiomics_proportion::{Difference, Pair};
use serde::{Deserialize, Serialize};

use super::request::{EstimatorName, LogRatios, ProportionalityRequest, ShrinkageName};
use crate::{Dropped, FALSE_DISCOVERY_RATE, Features, Header};

/// The answer to a [`ProportionalityRequest`].
///
/// Each group has the tables `rho`, `phi`, `variation`, `pairs` and `network`, and a model's also
/// `rho_empirical` and `penalty_path`. All together have `differences`, `taxonomy` and `dropped`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProportionalityResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// How the covariance was estimated.
    pub estimator: EstimatorName,
    /// How the model shrank its correlations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shrinkage: Option<ShrinkageName>,
    /// The log-ratios that φ and ρ refer to.
    pub transform: LogRatios,
    /// The number of samples.
    pub samples: usize,
    /// The number of features that passed the filter.
    pub features: usize,
    /// That filter.
    pub min_prevalence: f64,
    /// The seed.
    #[serde(default)]
    pub seed: Seed,
    /// The denominator of additive log-ratios.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// The number of subjects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subjects: Option<usize>,
    /// The covariates and the strata.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub adjusted_for: Vec<String>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// One network for each group in the order of their names, or one for all samples.
    pub groups: Vec<Network>,
    /// How many differences between groups were tested and found.
    #[serde(rename = "differences", skip_serializing_if = "Option::is_none")]
    pub difference_counts: Option<DifferenceCounts>,
    /// Every pair of features between every two groups, largest difference first.
    #[serde(skip)]
    pub differences: Vec<Difference>,
    /// The features that passed the filter. Pairs and differences count in these.
    #[serde(skip)]
    pub kept: Features,
    /// What was asked.
    #[serde(skip)]
    pub request: ProportionalityRequest,
}

/// The tests of differences between groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DifferenceCounts {
    /// How many there were.
    pub tested: usize,
    /// How many are significant at the [`FALSE_DISCOVERY_RATE`].
    pub found: usize,
}

/// The proportionality within one group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Network {
    /// The group's name, if there are groups.
    pub group: Option<String>,
    /// Where its tables are filed.
    pub folder: String,
    /// The number of its samples.
    pub samples: usize,
    /// The number of pairs.
    #[serde(rename = "pairs")]
    pub pair_count: usize,
    /// The number of significant pairs that are more alike than independent features.
    #[serde(rename = "pairs_together")]
    pub positive_pairs: usize,
    /// The number that are less alike.
    #[serde(rename = "pairs_apart")]
    pub negative_pairs: usize,
    /// The model, if one was fitted.
    pub model: Option<Model>,
    /// The metrics of all pairs.
    #[serde(skip)]
    pub matrices: Matrices,
    /// Every pair, in [condensed order](pairs).
    #[serde(skip)]
    pub(super) pairs: Vec<Pair>,
    /// The cell of each pair, highest ρ first.
    #[serde(skip)]
    pub(super) ranking: Vec<(u32, u32)>,
}

impl Network {
    /// The group's name, or nothing.
    pub fn name(&self) -> &str {
        self.group.as_deref().unwrap_or_default()
    }

    /// Every pair, highest ρ first.
    pub fn ranked(&self) -> impl ExactSizeIterator<Item = RankedPair<'_>> + Clone {
        self.ranking.iter().map(|&(row, column)| {
            let cell = (row as usize, column as usize);
            let pair = &self.pairs[pairs::index(self.matrices.features.len(), cell.0, cell.1)];
            RankedPair { cell, rho: self.matrices.rho[cell], pair }
        })
    }
}

/// One pair of a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RankedPair<'a> {
    /// Its row and column in the [`Matrices`].
    pub cell: (usize, usize),
    /// Its ρ.
    pub rho: f64,
    /// Its features, its interval and its test.
    pub pair: &'a Pair,
}

impl RankedPair<'_> {
    /// Whether it is significant at the [`FALSE_DISCOVERY_RATE`].
    pub fn is_significant(&self) -> bool {
        is_significant(self.pair)
    }
}

pub(super) fn is_significant(pair: &Pair) -> bool {
    pair.q_value.is_some_and(|q| q <= FALSE_DISCOVERY_RATE)
}

/// The proportionality metrics, as square matrices.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrices {
    /// The feature of each row and column.
    pub features: Vec<String>,
    /// ρ.
    pub rho: Matrix,
    /// φ.
    pub phi: Matrix,
    /// The variance of each pair's log-ratio.
    pub variation: Matrix,
    /// The empirical ρ, beside that of a model.
    pub empirical_rho: Option<Matrix>,
}

/// A fitted logit-normal model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The EM iterations.
    pub iterations: usize,
    /// The mean of the logarithms of the samples' depths.
    pub log_depth_mean: f64,
    /// Their standard deviation.
    pub log_depth_sd: f64,
    /// The chosen penalty, if there was a graphical lasso.
    pub penalty: Option<f64>,
    /// Every penalty that was tried.
    pub path: Vec<PathPoint>,
}

/// The fit at one penalty.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PathPoint {
    /// λ.
    pub penalty: f64,
    /// The pairs that are not zero in the precision matrix.
    pub edges: usize,
    /// The extended BIC, up to a constant.
    pub ebic: f64,
}
