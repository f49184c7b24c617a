//! The features and the clades that are tested.

use std::collections::BTreeSet;

use ratiomics_dataset::Taxonomy;
use ratiomics_differential::{FeatureTest, q_values};
use ratiomics_omnibus::{AnalysisError, Study};
use ratiomics_permute::PermuteError;

use super::clades::clades;

/// Each feature that was kept, and then each clade.
pub struct Units {
    pub names: Vec<String>,
    /// The columns of the table that each one adds up.
    pub members: Vec<Vec<usize>>,
    /// How many are single features.
    pub features: usize,
}

impl Units {
    pub fn new(
        study: &Study,
        kept: &BTreeSet<&String>,
        taxonomy: &Taxonomy,
    ) -> Result<Self, AnalysisError> {
        let ids = study.table().features();
        let common = Vec::from_iter((0..ids.len()).filter(|&feature| kept.contains(&ids[feature])));
        let own = common.iter().map(|&feature| (ids[feature].clone(), vec![feature]));
        let (names, members) =
            own.chain(clades(study.table(), &common, taxonomy, study.tree())?).unzip();
        Ok(Self { names, members, features: common.len() })
    }

    /// Gives some comparisons their q-values together. The false discovery rate then holds among the
    /// features, among the clades, and among both.
    pub fn adjust(&self, comparisons: &mut [Vec<FeatureTest>]) -> Result<(), PermuteError> {
        comparisons.iter_mut().flatten().for_each(|test| test.q_value = 0.0);
        for range in [0..self.names.len(), 0..self.features, self.features..self.names.len()] {
            let adjusted = q_values(comparisons.iter().flat_map(|tests| &tests[range.clone()]))?;
            let tests = comparisons.iter_mut().flat_map(|tests| &mut tests[range.clone()]);
            tests.zip(adjusted).for_each(|(test, q)| test.q_value = test.q_value.max(q));
        }
        Ok(())
    }
}
