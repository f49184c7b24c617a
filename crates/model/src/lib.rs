#![doc = include_str!("../README.md")]

mod covariates;
mod cox;
mod error;
mod fit;
mod formula;
mod matrix;
mod multinomial;
mod term;

pub use cox::CoxFit;
pub use error::ModelError;
pub use fit::Fit;
pub use formula::Formula;
pub use matrix::ModelMatrix;
pub use term::Term;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
