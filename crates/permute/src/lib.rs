#![doc = include_str!("../README.md")]

mod closure;
mod design;
mod engine;
mod error;
mod multiplicity;
mod null;
mod p_value;

pub use closure::from_fn;
pub use design::{Exchangeable, SubjectCounts};
pub use engine::{Decision, Plan, decide, null_distribution};
pub use error::PermuteError;
pub use multiplicity::Adjustment;
pub use null::NullDistribution;
pub use p_value::PValue;
