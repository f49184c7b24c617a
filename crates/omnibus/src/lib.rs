#![doc = include_str!("../README.md")]

mod analysis;
mod change;
mod combined;
mod depth;
mod distance_tests;
mod distances;
mod error;
mod location;
mod log_ratios;
mod memory;
mod method;
mod preparation;
mod rank_test;
mod result;
mod roles;
mod study;
mod survival;

pub use analysis::{Analysis, rejects, rejects_each, run, variation};
pub use change::Change;
pub use combined::{Component, OmnibusResult, Signal};
pub use depth::{DepthAction, DepthCheck, Rarefy};
pub use distance_tests::{DistanceResult, DistanceTest};
pub use distances::Distance;
pub use error::AnalysisError;
pub use location::Location;
pub use memory::MemoryEstimate;
pub use method::{Method, MethodName};
pub use preparation::{Preparation, Settings};
pub use result::MethodResult;
pub use roles::TermStudy;
pub use study::Study;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_dataset as dataset;
pub use ratiomics_distance as distance;
pub use ratiomics_permute as permute;
pub use ratiomics_phylo as phylo;
pub use ratiomics_rftest as rftest;
pub use ratiomics_score as score;
pub use ratiomics_selenergy as selenergy;
pub use ratiomics_transform as transform;
