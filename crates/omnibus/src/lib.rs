#![doc = include_str!("../README.md")]

mod analysis;
mod combined;
mod depth;
mod distance;
mod error;
mod family;
mod method;
mod study;

pub use analysis::{Analysis, Preparation, Settings, rejects, rejects_each, run};
pub use combined::{Component, OmnibusResult, Signal};
pub use depth::{DepthAction, DepthCheck, Rarefy};
pub use distance::{Distance, DistanceResult, DistanceTest};
pub use error::AnalysisError;
pub use family::{Comparison, run_family};
pub use method::{Finding, Method};
pub use study::Study;
