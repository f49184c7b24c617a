use ratiomics_core::{Matrix, Seed, Variable};
use ratiomics_dataset::Dataset;
use serde::{Deserialize, Serialize};

use super::request::ScenarioName;
use crate::{Header, Table, Tables};

/// The answer to a [`SimulateRequest`](super::SimulateRequest). Its tables are `table`, `metadata`
/// and `truth`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SimulateResult {
    /// The versions.
    #[serde(flatten)]
    pub header: Header,
    /// What was simulated.
    pub scenario: ScenarioName,
    /// The seed.
    pub seed: Seed,
    /// The number of samples.
    pub samples: usize,
    /// The number of features.
    pub features: usize,
    /// The data, ready for another request, and what an analysis of them should find.
    #[serde(skip)]
    pub drawn: Option<(Dataset, Truth)>,
}

/// What an analysis of a simulated data set should find.
#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    /// The IDs of the features that carry the signal.
    Features(Vec<String>),
    /// The IDs of some features, and the true ρ among them.
    Rho(Vec<String>, Matrix),
}

impl Tables for SimulateResult {
    fn tables(&self) -> Vec<Table<'_>> {
        let Some((data, truth)) = &self.drawn else { return Vec::new() };
        let counts = Table::of("table", data.table.features())
            .text("feature", |id| id.as_str())
            .grid(data.table.samples(), |feature, sample| data.table.values()[(sample, feature)]);
        let truth = match truth {
            Truth::Features(ids) => {
                Table::of("truth", ids).text("feature", |id| id.as_str()).into()
            }
            Truth::Rho(ids, rho) => Table::of_matrix("truth", "feature", (ids, ids), rho),
        };
        vec![counts.into(), metadata_table(data), truth]
    }
}

fn metadata_table(data: &Dataset) -> Table<'_> {
    let samples = data.table.samples();
    let mut table =
        Table::of("metadata", 0..samples.len()).text("sample", |&sample| &samples[sample]);
    let Some(metadata) = &data.metadata else { return table.into() };
    for name in &metadata.columns()[1..] {
        table = match metadata.variable(name, None) {
            Ok(Variable::Continuous(values)) => table.number(name, move |&sample| values[sample]),
            _ => {
                let cells = metadata.text(name).unwrap_or_default();
                table.text(name, move |&sample| cells.get(sample).copied().unwrap_or_default())
            }
        };
    }
    table.into()
}
