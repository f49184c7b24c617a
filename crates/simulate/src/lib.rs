#![doc = include_str!("../README.md")]

mod data;
mod draw;
mod error;
mod logit_normal;
mod resampled;
mod shifted;
mod structured;
mod synthetic;
mod template;
mod zinb;

pub use data::roles;
pub use error::SimulateError;
pub use logit_normal::{LogitNormal, Pattern};
pub use resampled::{Confounding, Resampled, Resampling, Signal, Taxa};
pub use shifted::{Shift, Shifted};
pub use structured::{Structure, StructuredNull};
pub use synthetic::{Hypothesis, Synthetic, SyntheticKind};
pub use template::{Lineages, Template};
pub use zinb::{Effect, Zinb};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_dataset as dataset;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
