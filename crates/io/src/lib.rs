#![doc = include_str!("../README.md")]

mod error;
mod formats;
mod join;
pub mod limits;
mod lineage;
mod lines;
mod load;
mod metadata;
mod number;
mod options;
mod ranks;
mod raw;
mod sheet;
mod source;
mod taxonomy;
mod text;
mod tree;
mod values;
mod workbook;

pub use error::{Problem, ReadError, excerpt};
pub use join::{DropReason, DroppedSample};
pub use lineage::Rank;
pub use load::{Dataset, Sources, load};
pub use metadata::{Metadata, VariableKind};
pub use options::{Axis, DecimalMark, Encoding, Part, ReadOptions};
pub use taxonomy::Taxonomy;
pub use text::could_be_formula;
pub use values::Census;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
