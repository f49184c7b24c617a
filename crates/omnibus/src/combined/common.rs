use ratiomics_core::CountTable;
use ratiomics_transform::Prevalence;

use crate::{AnalysisError, Preparation};

/// SelEnergyPerm is quadratic in the features, so log-ratios are taken of the most prevalent only.
pub(crate) const MOST_LOG_RATIO_FEATURES: usize = 500;

impl Preparation {
    /// The features that the omnibus test takes log-ratios of, chosen without the outcome, if there are at least two
    /// and their ratios vary.
    ///
    /// A sample with none of them is given equal shares, so that it stays for the other components.
    pub fn log_ratio_table(&self) -> Result<Option<CountTable>, AnalysisError> {
        let table = self.study.table();
        let prevalence = if self.has_own_filter { Prevalence::TENTH } else { self.min_prevalence };
        let (occurrences, needed) = (table.occurrences(), prevalence.of(table.samples().len()));
        let mut features = Vec::from_iter(
            (0..occurrences.len()).filter(|&feature| occurrences[feature] >= needed),
        );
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
        let common = common.with_values(values)?;
        Ok(common.varies_within(&self.hypothesis.blocks()).then_some(common))
    }
}
