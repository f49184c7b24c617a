#![doc = include_str!("../README.md")]

mod aggregate;
mod axes;
mod builder;
mod clades;
mod condition;
mod dataset;
mod dropped;
mod error;
mod excerpt;
mod extras;
mod ids;
mod join;
pub mod limits;
mod lineage;
mod merge;
mod metadata;
mod missing;
mod number;
mod options;
mod rank;
mod raw;
mod record;
mod roles;
mod taxonomy;
mod taxonomy_table;
mod tree;
mod unmarked;
mod values;

pub use builder::DatasetBuilder;
pub use condition::{BadCondition, Condition};
pub use dataset::Dataset;
pub use dropped::{DropReason, DroppedSample};
pub use error::{DataProblem, DatasetError};
pub use excerpt::excerpt;
pub use metadata::{Covariate, Metadata};
pub use options::{Axis, DatasetOptions, DecimalMark, Labels, Needs, VariableKind};
pub use rank::Rank;
pub use raw::RawTable;
pub use roles::Roles;
pub use taxonomy::Taxonomy;
pub use taxonomy_table::TaxonomyTable;
pub use tree::RawTree;
pub use values::{Entry, Totals, Values};

/// What cells and column names mean, for those who write the reader of a format.
pub mod text {
    pub use crate::excerpt::shorten;
    pub use crate::ids::{check_rows, key, may_name_ids, names_ids, only_count};
    pub use crate::lineage::{is_lineage, is_marked};
    pub use crate::number::{Numbers, is_number};
    pub use crate::raw::bad_count;
    pub use crate::record::{Record, could_be_formula};
    pub use crate::taxonomy::TaxonColumns;
    pub use crate::values::{check_cells, zeros};
}

// The crates whose types appear here, so that this one can be the only dependency.
pub use ratiomics_core as core;
pub use ratiomics_model as model;
pub use ratiomics_phylo as phylo;
pub use ratiomics_transform as transform;
