#![doc = include_str!("../README.md")]

mod clades;
mod error;
mod options;
mod prepared;
mod statistic;
mod test;

pub use clades::{Clade, important_clades};
pub use error::RfTestError;
pub use options::{ErrorRate, Options, Predictors};
pub use prepared::Prepared;
pub use ratiomics_forest::Options as ForestOptions;
pub use statistic::ForestStatistic;
pub use test::{ForestResult, RfTestResult, test};
