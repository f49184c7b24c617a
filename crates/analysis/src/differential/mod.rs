//! Which features differ, by how much, and at what false discovery rate?

mod clades;
mod contrast;
mod job;
mod request;
mod result;
mod rows;
mod run;
mod units;

pub use self::request::DifferentialRequest;
pub use self::result::{Difference, DifferentialResult, TermDifferences};
