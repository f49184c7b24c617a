//! Conditions on the metadata, which choose the samples to analyse.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Such as `site=gut`, `site=gut,skin`, `site!=skin` or `age>=18`. A sample without a value meets none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    pub(crate) column: String,
    pub(crate) operator: String,
    pub(crate) value: String,
}

/// A [`Condition`] that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected a column, then = or != with one or more values, or <, <=, > or >= with a number, as in \
     'site=gut,skin' or 'age>=18'"
)]
pub struct BadCondition;

impl Condition {
    /// The number of an inequality.
    pub(crate) fn bound(&self) -> Option<f64> {
        self.value
            .parse()
            .ok()
            .filter(|bound: &f64| bound.is_finite() && self.operator.starts_with(['<', '>']))
    }

    pub(crate) fn holds_for(&self, value: f64, bound: f64) -> bool {
        match value == bound {
            true => self.operator.ends_with('='),
            false => (value < bound) == self.operator.starts_with('<'),
        }
    }
}

impl FromStr for Condition {
    type Err = BadCondition;

    fn from_str(text: &str) -> Result<Self, BadCondition> {
        const OPERATORS: [&str; 7] = ["==", "!=", "<=", ">=", "=", "<", ">"];
        let split = |(place, _)| {
            let (column, rest) = text.split_at(place);
            let operator = OPERATORS.iter().find(|operator| rest.starts_with(**operator))?;
            Some([column, operator, &rest[operator.len()..]].map(|part| part.trim().to_owned()))
        };
        let [column, operator, value] = text.char_indices().find_map(split).ok_or(BadCondition)?;
        let condition = Self { column, operator, value };
        let lacks_bound = condition.operator.starts_with(['<', '>']) && condition.bound().is_none();
        match condition.column.is_empty() || condition.value.is_empty() || lacks_bound {
            true => Err(BadCondition),
            false => Ok(condition),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}{}", self.column, self.operator, self.value)
    }
}

impl TryFrom<String> for Condition {
    type Error = BadCondition;

    fn try_from(text: String) -> Result<Self, BadCondition> {
        text.parse()
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.to_string()
    }
}
