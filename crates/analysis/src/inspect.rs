//! What a data set holds: its depths, zeros and groups.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use ratiomics_core::{Variable, summary};
use ratiomics_dataset::{Dataset, Needs, Totals, VariableKind};
use ratiomics_transform::{Prevalence, Scale};
use serde::{Deserialize, Serialize};

use crate::request::usable;
use crate::{Context, Dropped, Error, Header, OutcomeSummary, Request, Table, Tables};

/// Asks what was read, joined and dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct InspectRequest {
    /// A metadata column to summarise.
    pub outcome: Option<String>,
    /// How to read it. By default it is continuous if it holds more than two distinct numbers.
    pub outcome_type: Option<VariableKind>,
}

/// The answer to an [`InspectRequest`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InspectResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// The number of samples.
    pub samples: usize,
    /// The number of features.
    pub features: usize,
    /// The sum of all values.
    pub total: f64,
    /// Whether all are whole numbers.
    pub counts: bool,
    /// The proportion of them that is zero.
    pub zero_fraction: f64,
    /// The number of features that no sample has.
    pub all_zero_features: usize,
    /// The total of each sample.
    pub sample_totals: IndexMap<String, f64>,
    /// The number of the tree's tips.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tree_tips: Option<usize>,
    /// The outcome.
    #[serde(flatten)]
    pub outcome: Option<OutcomeSummary>,
    /// What was left out.
    #[serde(flatten)]
    pub dropped: Dropped,
    /// Whether the values are reads that were divided among features.
    #[serde(skip)]
    pub has_estimated_counts: bool,
    /// Whether every branch of the tree has a length.
    #[serde(skip)]
    pub has_branch_lengths: bool,
    /// The ID and the name of the first feature that has a name.
    #[serde(skip)]
    pub first_name: Option<(String, String)>,
    /// The median depth of each group, for counts.
    #[serde(skip)]
    pub median_depths: BTreeMap<String, f64>,
    /// The columns of the metadata.
    #[serde(skip)]
    pub columns: Vec<String>,
}

impl Request for InspectRequest {
    type Output = InspectResult;

    fn needs(&self) -> Needs {
        // The totals tell all, so a large sparse table need keep none of its rare features.
        Needs { columns: Vec::from_iter(self.outcome.clone()), min_prevalence: Prevalence::ALL }
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<InspectResult, Error> {
        let (data, dropped) = usable(self, data)?;
        let (table, Totals { depths, occurrences, holds_counts }) = (&data.table, &data.totals);
        let scale = context.step("Inspecting", || Ok(Scale::of(table)?))?;
        let variable = |column| data.require_metadata()?.variable(column, self.outcome_type);
        let outcome = self.outcome.as_deref().map(variable).transpose()?;
        let median_depths = match &outcome {
            Some(Variable::Categorical(factor)) if *holds_counts => {
                let median =
                    |members: Vec<usize>| summary::median(members.iter().map(|&i| depths[i]));
                let medians = factor.partition().members().into_iter().map(median);
                factor.levels().iter().cloned().zip(medians).collect()
            }
            _ => BTreeMap::new(),
        };
        let cells = (depths.len() * occurrences.len()) as f64;
        let named = |id: &String| Some((id.clone(), data.taxonomy.name(id)?.into()));
        let columns = data.metadata.iter().flat_map(|metadata| metadata.columns());
        Ok(InspectResult {
            header: Header::new("inspect"),
            samples: depths.len(),
            features: occurrences.len(),
            total: depths.iter().sum(),
            counts: *holds_counts,
            zero_fraction: 1.0 - occurrences.iter().sum::<usize>() as f64 / cells,
            all_zero_features: occurrences.iter().filter(|&&samples| samples == 0).count(),
            sample_totals: table.samples().iter().cloned().zip(depths.iter().copied()).collect(),
            tree_tips: data.tree.as_ref().map(|tree| tree.tips(0).count()),
            outcome: self
                .outcome
                .as_ref()
                .zip(outcome)
                .map(|(name, own)| OutcomeSummary::new(name, &own)),
            dropped: Dropped { features: Vec::new(), feature_count: 0, ..dropped },
            has_estimated_counts: scale == Scale::EstimatedCounts,
            has_branch_lengths: data.tree.as_ref().is_some_and(|tree| tree.lengths().is_some()),
            first_name: table.features().iter().find_map(named),
            median_depths,
            columns: columns.filter(|name| !name.is_empty()).cloned().collect(),
        })
    }
}

impl Tables for InspectResult {
    fn tables(&self) -> Vec<Table<'_>> {
        vec![self.dropped.table()]
    }
}
