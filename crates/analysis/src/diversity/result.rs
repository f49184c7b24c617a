use std::collections::BTreeMap;

use ratiomics_core::{Seed, Variable};
use ratiomics_diversity::Index;
use ratiomics_omnibus::DepthCheck;
use serde::{Deserialize, Serialize};

use crate::{Dropped, Header, Table, Tables, Untested};

/// The answer to a [`DiversityRequest`](super::DiversityRequest). Its tables are `diversity`, `dropped`, and with a design `diversity_tests`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiversityResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The number of samples.
    pub samples: usize,
    /// The number of features.
    pub features: usize,
    /// The number of reads at which the indices are expected. Without one, they are those of the samples as given.
    pub depth: Option<u64>,
    /// The number of permutations that was asked for.
    pub permutations: usize,
    /// The seed.
    pub seed: Seed,
    /// The test of each index against each term.
    pub indices: Vec<IndexTest>,
    /// The terms that have no result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_tested: Vec<Untested>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The samples.
    #[serde(skip)]
    pub sample_ids: Vec<String>,
    /// Each index of each of those.
    #[serde(skip)]
    pub values: Vec<(Index, Vec<f64>)>,
}

/// The test of one index against one term.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IndexTest {
    /// The index.
    pub index: Index,
    /// The outcome, or the term of the formula.
    pub term: String,
    /// The F of the term.
    pub statistic: f64,
    /// The proportion of the index's variation that it explains.
    pub r_squared: f64,
    /// The p-value.
    pub p_value: f64,
    /// Holm's adjustment of it, over the indices.
    pub adjusted_p_value: f64,
    /// The index's mean in each group.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub group_means: BTreeMap<String, f64>,
    /// Its correlation with a number, or for a survival time with the hazard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation: Option<f64>,
    /// What was permuted.
    pub scheme: String,
    /// The outcome and the index of each sample as they were tested, and what was done about depth.
    #[serde(skip)]
    pub tested: Option<(Variable, Vec<f64>, DepthCheck)>,
}

impl Tables for DiversityResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let names = Vec::from_iter(self.values.iter().map(|(index, _)| index.to_string()));
        let values = Table::of("diversity", &self.sample_ids).text("sample", |id| id.as_str());
        let values = values.grid(&names, |sample, index| self.values[index].1[sample]);
        let tests = (!self.indices.is_empty()).then(|| {
            Table::of("diversity_tests", &self.indices)
                .text("term", |test| &test.term)
                .text("index", |test| test.index.name())
                .number("statistic", |test| test.statistic)
                .number("r_squared", |test| test.r_squared)
                .number("p_value", |test| test.p_value)
                .number("adjusted_p_value", |test| test.adjusted_p_value)
                .into()
        });
        [values.into(), self.dropped.table()].into_iter().chain(tests).collect()
    }
}
