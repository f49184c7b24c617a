#![doc = include_str!("../README.md")]

mod covariates;
mod error;
mod fit;
mod matrix;
mod term;

pub use error::ModelError;
pub use fit::Fit;
pub use matrix::ModelMatrix;
pub use term::Term;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
