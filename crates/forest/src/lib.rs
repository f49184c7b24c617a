#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod features;
mod forest;

mod grow;
mod growing;
mod importance;
mod node;
mod options;
mod random;
mod recipe;
mod response;
mod scan;
mod set;
mod split;
mod sweep;
mod tally;
mod tree;
mod workspace;

pub use classifier::{Classifier, ClassifierModel, Ranking};
pub use error::ForestError;
pub use features::Features;
pub use forest::Forest;
pub use importance::Importance;
pub use options::{Options, Splits};
pub use response::Response;
pub use tally::Errors;
pub use workspace::Workspace;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
