#![doc = include_str!("../README.md")]

mod aggregate;
mod axes;
mod bounded;
mod clades;
mod dropped;
mod error;
mod extras;
mod formats;
mod header;
mod ids;
mod join;
pub mod limits;
mod lineage;
mod lines;
mod load;
mod metadata;
mod missing;
mod number;
mod options;
mod rank;
mod raw;
mod row;
mod sheet;
mod source;
mod taxonomy;
mod text;
mod tree;
mod unmarked;
mod values;
mod workbook;

pub use dropped::{DropReason, DroppedSample};
pub use error::{Problem, ReadError, STANDARD_INPUT, excerpt};
pub use load::{Dataset, Sources, load, load_distances};
pub use metadata::{Covariate, Metadata, VariableKind};
pub use options::{Axis, DecimalMark, Encoding, Labels, Part, ReadOptions};
pub use rank::Rank;
pub use row::could_be_formula;
pub use taxonomy::Taxonomy;
pub use values::Census;

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
