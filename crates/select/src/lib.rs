#![doc = include_str!("../README.md")]

mod dcv;
mod discretise;
mod error;
mod forward;
mod spanning;

pub use dcv::{Components, Dcv, DcvScratch};
pub use discretise::{Discretisation, discretise};
pub use error::SelectError;
pub use forward::{ForwardSearch, Selection};
pub use spanning::{ScoredRatio, maximum_spanning_tree};
