use std::fmt;
use std::path::{Path, PathBuf};

use ratiomics_core::DataError;
use ratiomics_phylo::{NewickError, TreeError};

/// A [`Problem`] and its place.
#[derive(Debug, thiserror::Error)]
pub struct ReadError {
    /// The file.
    pub path: PathBuf,
    /// The line, from 1, if the problem has one.
    pub line: Option<u64>,
    /// What is wrong.
    pub problem: Box<Problem>,
}

impl ReadError {
    pub(crate) fn new(path: &Path, problem: impl Into<Problem>) -> Self {
        Self { path: path.into(), line: None, problem: Box::new(problem.into()) }
    }

    pub(crate) fn at(path: &Path, line: u64, problem: Problem) -> Self {
        Self { line: Some(line), ..Self::new(path, problem) }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.path.display(), self.problem)
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum Problem {
    #[error("cannot be read: {0}")]
    Io(#[from] std::io::Error),
    #[error("this is not UTF-8 text; save it as UTF-8, or name its encoding")]
    NotUtf8,
    #[error(
        "found no table; it needs a header and rows below it, \
         with cells separated by tabs, commas or semicolons"
    )]
    NoTable,
    #[error(
        "row {id:?} has {found} cells, but the header has {expected}; \
         complete or remove the row, and quote any text that contains the separator"
    )]
    Ragged { id: String, found: usize, expected: usize },
    #[error("a quotation mark is never closed, and swallows the rows below; close or remove it")]
    UnclosedQuote,
    #[error("{0} has values but no ID; name it or remove it")]
    MissingId(String),
    #[error("ID {id:?} is on line {first} too; rename, merge or remove one of the rows")]
    DuplicateRow { id: String, first: u64 },
    #[error("{id:?} heads both column {first} and column {second}; rename, merge or remove one")]
    DuplicateColumn { id: String, first: usize, second: usize },
    #[error(
        "row {row:?}, column {column:?}: the value is missing ({text:?}); \
         write 0 if nothing was found, or else remove the sample or the feature"
    )]
    MissingCount { row: String, column: String, text: String },
    #[error(
        "row {row:?}, column {column:?}: {text:?} is not a number; \
         the table may hold only IDs and abundances, so correct the cell or remove its row or column"
    )]
    NotACount { row: String, column: String, text: String },
    #[error(
        "row {row:?}, column {column:?}: {text} is negative; \
         give counts or proportions as measured, not logarithms or differences"
    )]
    NegativeCount { row: String, column: String, text: String },
    #[error(
        "cannot tell whether {0:?} has a decimal mark or a thousands separator; \
         save the numbers without thousands separators, or say which is the decimal mark"
    )]
    AmbiguousNumber(String),
    #[error(
        "no sample ID of the metadata is in the table. The metadata has {metadata}; the table has \
         columns {columns} and rows {rows}. IDs must match exactly, so make them the same in both files"
    )]
    NoSharedIds { metadata: String, columns: String, rows: String },
    #[error("the metadata's IDs match the rows as well as the columns; say which are the samples")]
    AmbiguousOrientation,
    #[error("the metadata's IDs are on the other axis of the table than the one given for samples")]
    WrongOrientation,
    #[error("there is no column {name:?}; choose one of {available}")]
    UnknownColumn { name: String, available: String },
    #[error("more than one column is called {0:?}; rename all but one")]
    AmbiguousColumn(String),
    #[error("sample {sample:?} has no value in column {column:?}; fill it in or remove the sample")]
    MissingValue { sample: String, column: String },
    #[error(
        "column {column:?} holds numbers, but also {words}; \
         correct those, or write NA where the value is unknown"
    )]
    StrayWords { column: String, words: String },
    #[error("no sample is left: the first, {sample:?}, {reason}, and all others were dropped too")]
    NoSampleLeft { sample: String, reason: crate::DropReason },
    #[error(transparent)]
    Newick(#[from] NewickError),
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error(transparent)]
    Data(#[from] DataError),
}

/// The first few `items` in quotes, and how many more there are.
pub fn excerpt(items: impl IntoIterator<Item: AsRef<str>>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = Vec::from_iter(
        items.by_ref().take(most).map(|item| format!("{:?}", shorten(item.as_ref()))),
    );
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// Cuts off what would flood a message: a DNA sequence as an ID, or a whole misread line.
pub(crate) fn shorten(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
