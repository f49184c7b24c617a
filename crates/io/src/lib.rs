#![doc = include_str!("../README.md")]

mod error;
mod join;
mod metadata;
mod number;
mod options;
mod sheet;
mod table;
mod text;
mod tree;

pub use error::{Problem, ReadError, excerpt};
pub use join::{Dataset, DropReason, Dropped, Sources, load};
pub use metadata::{Metadata, VariableKind};
pub use options::{Axis, DecimalMark, Encoding, ReadOptions};
