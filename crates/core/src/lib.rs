#![doc = include_str!("../README.md")]

#[cfg(feature = "ndarray")]
mod arrays;
mod choice;
mod error;
mod factor;
mod folds;
#[cfg(feature = "linalg")]
mod linalg;
mod margins;
mod matrix;
mod memory;
pub mod pairs;
mod partition;
mod predictor;
mod seed;
#[cfg(feature = "simd")]
pub mod simd;
pub mod summary;
mod table;
mod traits;
mod variable;

pub use choice::{Choice, UnknownChoice};
pub use error::DataError;
pub use factor::{Factor, Groups};
pub use folds::{Fold, folds};
pub use margins::is_count;
pub use matrix::Matrix;
pub use memory::{Excess, Memory, TooLarge};
pub use partition::Partition;
pub use predictor::Predictor;
pub use seed::{Generator, Seed};
pub use table::CountTable;
pub use traits::{
    Design, Learner, Objective, Progress, Relabelling, Scenario, Selector, Silent, Statistic,
    StatisticError,
};
pub use variable::{Covariates, Outcome, Variable};

#[cfg(feature = "ndarray")]
pub use ndarray;
#[doc(hidden)]
pub use serde;
