//! The tests of a formula's terms.

use serde::{Deserialize, Serialize};

use super::result::TestResult;

/// The test of one term, given all terms that do not contain it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TermTest {
    /// Such as `diet` or `diet:day`.
    pub term: String,
    /// Its degrees of freedom.
    pub df: Option<usize>,
    /// PERMANOVA's pseudo-F, on the test's own distance or else on Aitchison's. The result's
    /// `r_squared` is from the same analysis of variance.
    pub pseudo_f: Option<f64>,
    /// What was permuted.
    pub scheme: Option<String>,
    /// Its result.
    #[serde(flatten)]
    pub result: Option<TestResult>,
    /// Holm's adjustment of its p-value, over all terms that were tested.
    pub adjusted_p_value: Option<f64>,
    /// Where its tables are filed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    /// Why it has no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_tested: Option<String>,
}
