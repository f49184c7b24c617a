#![doc = include_str!("../README.md")]

mod blocked;
mod closure;
mod covariates;
mod design;
mod engine;
mod error;
mod flips;
mod freedman_lane;
mod groups;
mod hypothesis;
mod multiplicity;
mod null;
mod outcome;
mod p_value;
mod run;
mod sequential;
mod terms;

pub use closure::from_fn;
pub use covariates::NullModel;
pub use design::{Exchangeable, SubjectCounts};
pub use engine::{PermutationTest, Plan};
pub use error::{PermuteError, StatisticFailure};
pub use groups::Subset;
pub use hypothesis::NullHypothesis;
pub use multiplicity::Adjustment;
pub use null::NullDistribution;
pub use outcome::{Draw, NullOutcome};
pub use p_value::PValue;
pub use run::null_distribution;
pub use sequential::{Decision, Sequential, decide_combined};
pub use terms::Terms;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_model as model;
