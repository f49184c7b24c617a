#![doc = include_str!("../README.md")]

pub mod differential;
mod distance;
pub mod diversity;
mod dropped;
mod error;
mod features;
mod folder;
mod inspect;
mod option_error;
mod ordination;
mod outcome;
pub mod predict;
pub mod proportionality;
mod reads;
mod request;
mod roles;
pub mod simulation;
mod table;
pub mod test;
pub mod transformation;
pub mod words;

pub use differential::{DifferentialRequest, DifferentialResult};
pub use distance::{DistanceRequest, DistanceResult};
pub use diversity::{DiversityRequest, DiversityResult};
pub use dropped::{Dropped, DroppedId};
pub use error::Error;
pub use features::Features;
pub use inspect::{InspectRequest, InspectResult};
pub use option_error::OptionError;
pub use ordination::Ordination;
pub use outcome::OutcomeSummary;
pub use predict::{PredictRequest, PredictResult};
pub use proportionality::{ProportionalityRequest, ProportionalityResult};
pub use ratiomics_dataset::{Dataset, Metadata, Roles};
pub use request::{Context, FALSE_DISCOVERY_RATE, FORMAT_VERSION, Header, Request};
pub use roles::Untested;
pub use simulation::{SimulateRequest, SimulateResult};
pub use table::{Cells, Column, Table, Tables};
pub use test::{TestRequest, TestResult};
pub use transformation::{TransformRequest, TransformResult};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_dataset as dataset;
pub use ratiomics_evaluate as evaluate;
pub use ratiomics_omnibus as omnibus;
pub use ratiomics_proportion as proportion;
pub use ratiomics_transform as transform;
