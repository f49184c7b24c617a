#![doc = include_str!("../README.md")]

mod error;
mod scores;
mod test;

pub use error::ScoreError;
pub use scores::{Scores, Test};
pub use test::ScoreResult;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_distance as distance;
pub use ratiomics_permute as permute;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
