#![doc = include_str!("../README.md")]

mod data;
mod draw;
mod error;
mod structured;
mod synthetic;

pub use data::Simulated;
pub use error::SimulateError;
pub use structured::{Structure, StructuredNull};
pub use synthetic::{Hypothesis, Synthetic, SyntheticKind};
