#![doc = include_str!("../README.md")]

mod basis;
mod error;
mod factor;
#[cfg(feature = "linalg")]
mod linalg;
mod matrix;
pub mod pairs;
mod partition;
mod seed;
pub mod summary;
mod table;
mod traits;
mod variable;

pub use basis::Basis;
pub use error::DataError;
pub use factor::{Factor, Groups};
pub use matrix::Matrix;
pub use partition::Partition;
pub use seed::{Generator, Seed};
pub use table::CountTable;
pub use traits::{Design, Objective, Progress, Relabelling, Scenario, Silent, Statistic};
pub use variable::{Covariates, Outcome, Variable};
