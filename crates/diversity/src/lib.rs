#![doc = include_str!("../README.md")]

mod indices;
mod subsample;

pub use indices::{Index, indices};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_phylo as phylo;
