use ratiomics_core::{Seed, choice};
use serde::{Deserialize, Serialize};

use crate::OptionError;

const MOST_SAMPLES_OR_FEATURES: usize = 100_000;

choice! {
    /// What is simulated.
    pub enum ScenarioName {
        /// RFtest S1 and S2: a sum of counts acts on the outcome. S0 is its null, and S5 has outliers.
        Linear = "linear",
        /// RFtest S3: a sum of logarithms acts on the outcome.
        Logarithmic = "logarithmic",
        /// RFtest S4: the product of two sums acts on the outcome.
        Interaction = "interaction",
        /// SelEnergyPerm 1: Dirichlet proportions that differ in dispersion.
        Dirichlet = "dirichlet",
        /// SelEnergyPerm 2: sparse counts that differ in one feature.
        SparseCounts = "sparse-counts",
        /// SelEnergyPerm 3: a quarter of the log-ratios are shifted.
        BroadShift = "broad-shift",
        /// SelEnergyPerm 4: one log-ratio is shifted.
        SparseShift = "sparse-shift",
        /// SelEnergyPerm 5: all are shifted, and one group is far more dispersed.
        Spread = "spread",
        /// SelEnergyPerm, 16S and WGS: the least variable log-ratios are shifted.
        MeanShift = "mean-shift",
        /// The same, with noise in one group's covariance.
        CovarianceShift = "covariance-shift",
        /// Proportionality: logit-normal counts with a sparse ALR covariance.
        SparseAlr = "sparse-alr",
        /// Proportionality: the same with a sparse CLR covariance.
        SparseClr = "sparse-clr",
    }
}

choice! {
    /// How a simulated covariate is related to the community.
    pub enum CovariateKind {
        /// It is unrelated to the community.
        Independent = "independent",
        /// It is associated with a clade.
        Confounded = "confounded",
    }
}

/// Asks for a simulated data set. What is left open is as in the scenario's paper.
///
/// As a [`Request`](crate::Request) it takes the data set for its template.
/// [`SimulateRequest::draw`] can do without one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SimulateRequest {
    /// What to simulate.
    pub scenario: ScenarioName,
    /// The number of samples, or for SelEnergyPerm's scenarios that of each group.
    pub samples: Vec<usize>,
    /// The number of features; 50, or 300 in an invented template.
    pub features: Option<usize>,
    /// Leaves out the signal.
    pub null: bool,
    /// RFtest's β, the factor of the shifted means, or a multiple of the shift in scenarios 3 to 5.
    pub effect: Option<f64>,
    /// The proportion of the features that is shifted, or that carries RFtest's signal in place of a clade.
    pub share: Option<f64>,
    /// The upper end of the noise in group B's covariances.
    pub noise: Option<f64>,
    /// The clade that carries the signal, among the template's major lineages from 1, largest first.
    pub lineage: Option<usize>,
    /// Draws a number as the outcome, in place of two groups.
    pub continuous: bool,
    /// Adds a covariate `z` that acts on the outcome.
    pub covariate: Option<CovariateKind>,
    /// Shuffles the counts of this many samples among their features.
    pub outliers: Option<usize>,
    /// The proportion of the pairs whose covariance is 0.
    pub sparsity: Option<f64>,
    /// The typical number of reads in a sample. By default the template's.
    pub depth: Option<u64>,
    /// The seed.
    pub seed: Seed,
}

impl SimulateRequest {
    /// Refuses a value that is out of range, and a setting that the scenario would ignore.
    pub fn check_for(&self, has_template: bool) -> Result<(), OptionError> {
        use ScenarioName::*;
        let (takes, has_two_groups) = match self.scenario {
            Dirichlet | SparseCounts => ("null", true),
            BroadShift | SparseShift | Spread => ("null effect", true),
            MeanShift => ("table null effect share", true),
            CovarianceShift => ("table null effect share noise", true),
            Linear | Logarithmic => {
                ("table null effect share lineage continuous covariate outliers", false)
            }
            Interaction => ("table null effect share continuous covariate outliers", false),
            SparseAlr | SparseClr => ("table sparsity depth", false),
        };
        let given = [
            ("table", has_template),
            ("null", self.null),
            ("effect", self.effect.is_some()),
            ("share", self.share.is_some()),
            ("noise", self.noise.is_some()),
            ("lineage", self.lineage.is_some()),
            ("continuous", self.continuous),
            ("covariate", self.covariate.is_some()),
            ("outliers", self.outliers.is_some()),
            ("sparsity", self.sparsity.is_some()),
            ("depth", self.depth.is_some()),
        ];
        let options = given.map(|(option, is_given)| {
            (option, is_given, takes.split(' ').any(|own| own == option))
        });
        OptionError::check_all_apply(options, ("scenario", self.scenario.name()))?;

        let keeps_all = has_template && !matches!(self.scenario, SparseAlr | SparseClr);
        let is_no_size = |count: &usize| !(1..=MOST_SAMPLES_OR_FEATURES).contains(count);
        let is_no_proportion = |value: f64| !(0.0..=1.0).contains(&value);
        let rules = [
            (
                "features",
                keeps_all && self.features.is_some(),
                "cannot be chosen, since this scenario takes them from the table",
            ),
            ("features", self.features.iter().any(is_no_size), "must be from 1 to 100000"),
            ("samples", self.samples.iter().any(is_no_size), "must be from 1 to 100000"),
            (
                "samples",
                self.samples.len() > 1 && !has_two_groups,
                "takes one number, since this scenario does not fix group sizes",
            ),
            ("samples", self.samples.len() > 2, "takes one number, or two group sizes"),
            ("effect", self.null && self.effect.is_some(), "has no place in a null data set"),
            ("share", self.share.is_some_and(is_no_proportion), "must be from 0 to 1"),
            ("sparsity", self.sparsity.is_some_and(is_no_proportion), "must be from 0 to 1"),
            ("lineage", self.lineage == Some(0), "counts from 1"),
            (
                "lineage",
                self.lineage.is_some() && self.share.is_some(),
                "has no place where random features carry the signal",
            ),
            ("depth", self.depth == Some(0), "must be at least 1"),
        ];
        let broken = rules.into_iter().find(|&(_, is_broken, _)| is_broken);
        broken.map_or(Ok(()), |(option, _, rule)| Err(OptionError::Invalid { option, rule }))
    }

    pub(super) fn group_sizes(&self) -> [usize; 2] {
        match self.samples[..] {
            [] => [40, 40],
            [all] => [all / 2, all.div_ceil(2)],
            [first, second, ..] => [first, second],
        }
    }

    pub(super) fn samples_or(&self, default: usize) -> usize {
        self.samples.first().copied().unwrap_or(default)
    }
}
