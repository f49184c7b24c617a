//! Which features move together, and where does that differ between groups?

mod request;
mod result;
mod run;
mod tables;

pub use self::request::{EstimatorName, LogRatios, ProportionalityRequest, ShrinkageName};
pub use self::result::{
    DifferenceCounts, Matrices, Model, Network, PathPoint, ProportionalityResult, RankedPair,
};
