#![doc = include_str!("../README.md")]

mod detection;
mod effects;
mod factors;
mod input;
mod pooled;
mod score;
mod shift;
mod test;

pub use effects::Effect;
pub use input::{Contrast, Reads};
pub use test::{FeatureTest, q_values, test};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_model as model;
pub use ratiomics_permute as permute;
