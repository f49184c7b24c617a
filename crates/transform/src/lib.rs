#![doc = include_str!("../README.md")]

mod composition;
mod error;
mod filter;
mod reads;
mod thin;
mod zeros;

pub use composition::{Composition, closure};
pub use error::TransformError;
pub use filter::{Filtered, Prevalence, filter_by_prevalence, keep_features, most_abundant};
pub use reads::recover_counts;
pub use thin::{matched_depths, rarefy, thin};
pub use zeros::{Prior, ZeroReplacement, multiplicative_delta};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
