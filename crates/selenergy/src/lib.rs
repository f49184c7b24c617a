#![doc = include_str!("../README.md")]

mod error;
mod learner;
mod network;
mod options;
mod prepared;
mod scaled;
mod signature;
mod statistic;
mod test;

pub use error::SelEnergyError;
pub use learner::{LearnError, OnSignature, SignatureModel};
pub use network::clustering_coefficient;
pub use options::{Arm, Options};
pub use prepared::Prepared;
pub use ratiomics_select::{ForwardSearch, ScoredRatio, SelectError, Selection};
pub use scaled::scaled_combined_f;
pub use signature::{Ratio, Signature};
pub use statistic::SelEnergyStatistic;
pub use test::{ArmResult, SelEnergyResult, test};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_distance as distance;
pub use ratiomics_permute as permute;
pub use ratiomics_select as select;
pub use ratiomics_transform as transform;
