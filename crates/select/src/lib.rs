#![doc = include_str!("../README.md")]

mod boruta;
mod dcv;
mod discretise;
mod elimination;
mod error;
mod forward;
mod gain;
mod lasso;
mod spanning;

pub use boruta::{Boruta, Decision};
pub use dcv::{Components, Dcv, DcvScratch};
pub use discretise::{Discretisation, discretise};
pub use elimination::Elimination;
pub use error::SelectError;
pub use forward::{ForwardSearch, Selection};
pub use gain::InformationGain;
pub use lasso::{Lasso, LassoFit};
pub use spanning::{ScoredRatio, maximum_spanning_tree};

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_transform as transform;
