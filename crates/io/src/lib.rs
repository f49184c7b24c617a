#![doc = include_str!("../README.md")]

mod bounded;
mod error;
mod formats;
mod header;
mod input;
pub mod limits;
mod lines;
mod load;
mod options;
mod row;
mod sheet;
mod source;
mod text;
mod workbook;

pub use error::{Problem, ReadError, STANDARD_INPUT};
pub use input::{Input, Inputs};
pub use load::{Sources, load};
pub use options::{Encoding, ReadOptions, Selection};
pub use ratiomics_dataset::Dataset;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_dataset as dataset;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
