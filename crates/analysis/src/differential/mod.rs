//! Which features differ, by how much, and at what false discovery rate?

mod clades;
mod contrast;
mod request;
mod result;
mod run;

pub use self::request::DifferentialRequest;
pub use self::result::{Difference, DifferentialResult, FALSE_DISCOVERY_RATE, TermDifferences};
