//! Which columns of the metadata a test uses, and for what.

use ratiomics_model::Formula;
use serde::{Deserialize, Serialize};

use crate::VariableKind;

/// The outcome of a test and its design, as names of metadata columns.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Roles {
    /// The column to test.
    pub outcome: String,
    /// How to read it. By default it is continuous if it holds more than two distinct numbers.
    pub outcome_type: Option<VariableKind>,
    /// Makes the outcome a time to an event. This column says whether the event was seen.
    pub event: Option<String>,
    /// The label of an event in that column, unless it is a usual one such as `1`, `yes` or `dead`.
    pub event_label: Option<String>,
    /// Terms that are each tested given the others, in place of an outcome and its covariates.
    pub formula: Option<Formula>,
    /// The columns to adjust for.
    pub covariates: Vec<String>,
    /// Samples are compared only with others that agree in these columns.
    pub strata: Vec<String>,
    /// The column that tells which samples come from one subject, cage or other unit.
    pub subject: Option<String>,
}

impl Roles {
    /// Independent samples, without covariates.
    pub fn new(outcome: impl Into<String>) -> Self {
        Self { outcome: outcome.into(), ..Self::default() }
    }

    /// The outcome, or the variables of the formula.
    pub fn tested(&self) -> &[String] {
        self.formula.as_ref().map_or(std::slice::from_ref(&self.outcome), Formula::variables)
    }

    /// Every column that has a role.
    pub fn columns(&self) -> Vec<String> {
        let all =
            self.tested().iter().chain(&self.event).chain(&self.covariates).chain(&self.strata);
        all.chain(&self.subject).cloned().collect()
    }
}
