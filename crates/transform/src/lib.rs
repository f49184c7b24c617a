#![doc = include_str!("../README.md")]

mod composition;
mod detection;
mod disguises;
mod error;
mod filter;
mod rarefy;
mod reads;
mod reference;
mod scale;
mod values;
mod zeros;

pub use composition::{Composition, closure};
pub use detection::{censor, detection_limits};
pub use disguises::{check_no_pseudo_count, check_not_logarithms};
pub use error::TransformError;
pub use filter::{Filtered, Prevalence, filter_by_prevalence, keep_features, most_abundant};
pub use rarefy::{matched_depths, rarefy, rarefy_each, whole_reads};
pub use reads::recover_counts;
pub use reference::Reference;
pub use scale::Scale;
pub use values::MOST_PERCENT;
pub use zeros::{BELOW_LIMIT, Prior, ZeroReplacement, multiplicative_delta};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
