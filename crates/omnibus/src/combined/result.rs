//! What the omnibus test reports.

use ratiomics_permute::{NullDistribution, PValue};
use ratiomics_rftest::RfTestResult;
use ratiomics_selenergy::SelEnergyResult;

use crate::Location;

ratiomics_core::choice! {
    /// The kind of association that a component is best at finding.
    pub enum Signal {
        /// A few log-ratios differ.
        Sparse = "sparse",
        /// Clades, thresholds or interactions predict the outcome.
        Predictive = "predictive",
        /// Many features shift a little.
        Dense = "broad",
        /// The groups differ in dispersion.
        Dispersion = "spread",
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
    /// Its observed value: an F, the forest's error, a squared score, or for a distance the R² of the outcome.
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
    /// Their values under each permutation, larger being more extreme.
    pub null: NullDistribution,
    /// Those columns combined into the one that `p_value` comes from.
    pub combined: NullDistribution,
    /// SelEnergyPerm with its signature, for groups.
    pub selenergy: Option<SelEnergyResult>,
    /// The forest with its clades, unless the term allows only linear statistics.
    pub forest: Option<RfTestResult>,
    /// For groups, the tests of their centres and their dispersions on the first distance.
    pub location: Option<Location>,
    /// Each group's mean Aitchison distance to its centre, without covariates.
    pub dispersions: Option<Vec<f64>>,
}

impl OmnibusResult {
    /// The kind of signal whose components contribute most to the statistic.
    pub fn strongest(&self) -> Signal {
        let contribution = |signal| {
            self.components
                .iter()
                .filter(|one| one.signal == signal)
                .map(|one| one.weight / one.p_value.get())
                .sum::<f64>()
        };
        let signals = self.components.iter().map(|one| one.signal);
        signals
            .max_by(|&one, &other| contribution(one).total_cmp(&contribution(other)))
            .unwrap_or(Signal::Predictive)
    }
}
