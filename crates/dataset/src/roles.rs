//! Which columns of the metadata a test uses, and for what.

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

    /// Every column that has a role.
    pub fn columns(&self) -> Vec<String> {
        let all = [&self.outcome].into_iter().chain(&self.covariates).chain(&self.strata);
        all.chain(&self.subject).cloned().collect()
    }
}
