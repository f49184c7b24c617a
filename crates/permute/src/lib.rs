#![doc = include_str!("../README.md")]

mod blocked;
mod closure;
mod covariates;
mod design;
mod engine;
mod error;
mod hypothesis;
mod multiplicity;
mod null;
mod p_value;
mod sequential;
mod subsets;

pub use blocked::Blocked;
pub use closure::from_fn;
pub use covariates::{Fit, NullModel, Regressors, Terms};
pub use design::{Exchangeable, SubjectCounts};
pub use engine::{Plan, null_distribution};
pub use error::PermuteError;
pub use hypothesis::{NullHypothesis, NullOutcome};
pub use multiplicity::Adjustment;
pub use null::NullDistribution;
pub use p_value::PValue;
pub use sequential::{Decision, Sequential, decide, decide_combined};
pub use subsets::{Pooled, Subset};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
