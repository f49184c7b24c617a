#![doc = include_str!("../README.md")]

mod clades;
mod error;
mod options;
mod prepared;
mod statistic;
mod test;

pub use clades::{Clade, importance_trees, important_clades};
pub use error::RfTestError;
pub use options::{ErrorRate, Options, Predictors};
pub use prepared::Prepared;
pub use ratiomics_forest::Options as ForestOptions;
pub use statistic::ForestStatistic;
pub use test::{ForestResult, RfTestResult, test};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_forest as forest;
pub use ratiomics_permute as permute;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
