//! A data set from one of the papers' simulation scenarios, with its truth.

mod request;
mod result;
mod scenarios;

pub use self::request::{CovariateKind, ScenarioName, SimulateRequest};
pub use self::result::{SimulateResult, Truth};
