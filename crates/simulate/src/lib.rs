#![doc = include_str!("../README.md")]

mod data;
mod draw;
mod error;
mod logit_normal;
mod resampled;
mod structured;
mod synthetic;
mod template;

pub use data::Simulated;
pub use error::SimulateError;
pub use logit_normal::{LogitNormal, Pattern};
pub use resampled::{Confounding, Resampled, Resampling, Signal, Taxa};
pub use structured::{Structure, StructuredNull};
pub use synthetic::{Hypothesis, Synthetic, SyntheticKind};
pub use template::{Lineages, Template};
