//! Where the bytes of a study come from.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::STANDARD_INPUT;

/// A file, a 10x folder, or any stream of bytes.
pub struct Input {
    /// The file, or what errors call the stream.
    pub(crate) path: PathBuf,
    pub(crate) stream: Option<Box<dyn Read>>,
}

impl Input {
    /// A stream in any format that a file could have. Errors call it `name`.
    pub fn reader(name: &str, reader: impl Read + 'static) -> Self {
        Self { path: name.into(), stream: Some(Box::new(reader)) }
    }
}

impl<P: AsRef<Path>> From<P> for Input {
    /// The file or folder at this path, or [`STANDARD_INPUT`].
    fn from(path: P) -> Self {
        match path.as_ref() {
            path if path == Path::new(STANDARD_INPUT) => Self::reader(STANDARD_INPUT, io::stdin()),
            path => Self { path: path.into(), stream: None },
        }
    }
}

/// The files or streams of a study.
pub struct Inputs {
    /// The abundances.
    pub table: Input,
    /// The abundances of other runs or cohorts, which are merged by feature ID.
    pub more_tables: Vec<Input>,
    /// The sample metadata, which are merged by sample ID. By default, any that the table's own file holds.
    pub metadata: Vec<Input>,
    /// A tree that holds every feature.
    pub tree: Option<Input>,
    /// The features' lineages or symbols. By default, any that the table's own file holds.
    pub taxonomy: Option<Input>,
}

impl Inputs {
    /// A table by itself.
    pub fn new(table: impl Into<Input>) -> Self {
        Self {
            table: table.into(),
            more_tables: Vec::new(),
            metadata: Vec::new(),
            tree: None,
            taxonomy: None,
        }
    }
}
