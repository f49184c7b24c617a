#![doc = include_str!("../README.md")]

mod classifier;
mod error;
mod features;
mod forest;
mod gather;
mod grow;
mod importance;
mod node;
mod options;
mod response;
mod set;
mod split;
mod tally;
mod tree;

pub use classifier::{Classifier, ClassifierModel, Ranking};
pub use error::ForestError;
pub use features::Features;
pub use forest::{Forest, Workspace};
pub use importance::Importance;
pub use options::{Options, Splits};
pub use response::Response;
pub use tally::Errors;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
