#![doc = include_str!("../README.md")]

mod error;
mod newick;
mod reshape;
mod tips;
mod tree;

pub use error::{NewickError, NewickProblem, TreeError};
pub use tree::{Node, Tree};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
