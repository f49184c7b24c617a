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
