use std::collections::BTreeMap;

use ratiomics_core::Variable;
use ratiomics_dataset::VariableKind;
use ratiomics_omnibus::Study;
use serde::{Deserialize, Serialize};

/// How an outcome was read, and what it holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OutcomeSummary {
    /// Its column, or the term or the formula.
    #[serde(rename = "outcome")]
    pub column: String,
    /// Whether it is categorical or continuous.
    #[serde(rename = "outcome_type")]
    pub kind: VariableKind,
    /// The size of each group.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub groups: BTreeMap<String, usize>,
    /// If it is a survival time, the number of samples that had the event.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub events: Option<usize>,
    /// The value of each sample, if it is continuous.
    #[serde(skip)]
    pub values: Vec<f64>,
}

impl OutcomeSummary {
    pub(crate) fn of_study(name: &str, study: &Study) -> Self {
        let events = study.events().map(|events| events.iter().filter(|&&event| event).count());
        Self { events, ..Self::new(name, study.outcome().variable()) }
    }

    pub(crate) fn new(column: &str, outcome: &Variable) -> Self {
        let (column, groups, values) = (column.into(), BTreeMap::new(), Vec::new());
        match outcome {
            Variable::Categorical(factor) => {
                let sizes = factor.partition().sizes().iter().copied();
                let groups = factor.levels().iter().cloned().zip(sizes).collect();
                Self { column, kind: VariableKind::Categorical, groups, events: None, values }
            }
            Variable::Continuous(values) => Self {
                column,
                kind: VariableKind::Continuous,
                groups,
                events: None,
                values: values.clone(),
            },
        }
    }
}
