#![doc = include_str!("../README.md")]

mod analysis;
mod depth;
mod error;
mod method;
mod study;

pub use analysis::{Analysis, Preparation, Settings, rejects, run};
pub use depth::{DepthAction, DepthCheck, Rarefy};
pub use error::AnalysisError;
pub use method::{Finding, Method};
pub use study::Study;
