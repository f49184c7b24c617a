#![doc = include_str!("../README.md")]

mod confusion;
mod error;
mod interval;
mod pca;
mod pls;
mod ranking;
mod validation;

pub use confusion::Confusion;
pub use error::EvaluateError;
pub use interval::Interval;
pub use pca::Pca;
pub use pls::{PlsDa, PlsModel};
pub use ranking::{RankSum, auc, average_precision, clustered_auc, roc_curve, wilcoxon};
pub use validation::CrossValidation;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
