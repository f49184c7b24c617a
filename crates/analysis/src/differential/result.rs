use std::collections::{BTreeMap, BTreeSet};

use ratiomics_core::Seed;
use ratiomics_omnibus::{DepthCheck, Study};
use serde::{Deserialize, Serialize};

use crate::table::TableOf;
use crate::test::Depth;
use crate::{
    Dropped, FALSE_DISCOVERY_RATE, Features, Header, OutcomeSummary, Table, Tables, Untested,
};

/// The answer to a [`DifferentialRequest`](super::DifferentialRequest).
///
/// Its tables are `differential`, `dropped`, and as far as they apply `differential_clades` and `taxonomy`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DifferentialResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The number of samples.
    pub samples: usize,
    /// The number of features that passed the filter.
    pub features: usize,
    /// The number of permutations that was asked for.
    pub permutations: usize,
    /// The filter of rare features.
    pub min_prevalence: f64,
    /// The seed.
    pub seed: Seed,
    /// The outcome, or each term of the formula.
    pub terms: Vec<TermDifferences>,
    /// The terms that have no result.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_tested: Vec<Untested>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// The features that passed the filter.
    #[serde(skip)]
    pub kept: Features,
}

/// The features' tests against one term.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TermDifferences {
    /// Such as `diet` or `diet:day`.
    pub term: String,
    /// Its groups or values.
    #[serde(flatten)]
    pub outcome: OutcomeSummary,
    /// The level that the others are compared with.
    pub reference_level: Option<String>,
    /// What it is tested after.
    pub covariates: Vec<String>,
    /// What was permuted.
    pub scheme: String,
    /// The check of sequencing depth.
    pub depth: Depth,
    /// The number of features that differ, at the [`FALSE_DISCOVERY_RATE`].
    pub features_found: usize,
    /// The same for the clades and taxa, if there are any.
    pub clades_found: Option<usize>,
    /// Each feature's rows, from the smallest q-value.
    pub differences: Vec<Difference>,
    /// The same for the clades of the tree and the taxa of each rank.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clades: Vec<Difference>,
    /// The study as it was tested, with its rare features, and what was done about its depth.
    #[serde(skip)]
    pub tested: Option<(Study, DepthCheck)>,
}

/// One feature's test, its fold change, or both.
///
/// A term of several columns has a row for its test as a whole, without a level or a fold change,
/// and then one for each column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The feature's ID, the taxon's lineage, or `clade` and a number.
    pub feature: String,
    /// The level that is compared with the reference, or the column of an interaction.
    pub level: Option<String>,
    /// Against the majority of the features. For a number, it is that of one unit more.
    pub log2_fold_change: Option<f64>,
    /// Its 95% interval.
    pub interval: Option<(f64, f64)>,
    /// The p-value. The several columns of an interaction have none of their own.
    pub p_value: Option<f64>,
    /// The q-value.
    pub q_value: Option<f64>,
    /// The proportion of each group's samples that have it, or without groups, of `all`.
    pub prevalence: BTreeMap<String, f64>,
    /// The features of a clade or taxon.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<String>,
}

impl Difference {
    /// Whether its q-value is at most the [`FALSE_DISCOVERY_RATE`].
    pub fn is_found(&self) -> bool {
        self.q_value.is_some_and(|q| q <= FALSE_DISCOVERY_RATE)
    }
}

impl Tables for DifferentialResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let features = self.table_of("differential", |term| &term.differences);
        let features = features.feature_name("name", &self.kept.taxonomy, |(_, row)| &row.feature);
        let clades = self.terms.iter().any(|term| !term.clades.is_empty()).then(|| {
            self.table_of("differential_clades", |term| &term.clades)
                .text("members", |(_, row)| row.members.join(", "))
                .into()
        });
        [Some(features.into()), clades, Some(self.dropped.table()), self.kept.table()]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl DifferentialResult {
    fn table_of(
        &self,
        name: &str,
        of: fn(&TermDifferences) -> &Vec<Difference>,
    ) -> TableOf<'_, (&str, &Difference)> {
        let rows =
            self.terms.iter().flat_map(|term| of(term).iter().map(|row| (term.term.as_str(), row)));
        let firsts = self.terms.iter().flat_map(|term| of(term).first());
        let groups = BTreeSet::from_iter(firsts.flat_map(|row| row.prevalence.keys()));
        let table = Table::of(name, rows)
            .text("feature", |&(_, row)| &row.feature)
            .text("term", |&(term, _)| term)
            .text("level", |&(_, row)| row.level.as_deref().unwrap_or_default())
            .number("log2_fold_change", |(_, row)| row.log2_fold_change)
            .number("low", |(_, row)| row.interval.map(|(low, _)| low))
            .number("high", |(_, row)| row.interval.map(|(_, high)| high))
            .number("p_value", |(_, row)| row.p_value)
            .number("q_value", |(_, row)| row.q_value);
        groups.into_iter().fold(table, |table, group| {
            table.number(&format!("prevalence_{group}"), move |(_, row)| {
                row.prevalence.get(group).copied()
            })
        })
    }
}
