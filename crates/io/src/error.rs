use std::fmt;
use std::path::{Path, PathBuf};

use ratiomics_core::DataError;
use ratiomics_dataset::text::shorten;
use ratiomics_dataset::{DataProblem, DatasetError, excerpt};
use ratiomics_phylo::NewickError;

use crate::Selection;
use crate::limits::MOST_EXPANSION;

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// What messages call the file at `path`.
pub(crate) fn origin(path: &Path) -> String {
    match path == Path::new(STANDARD_INPUT) {
        true => "standard input".into(),
        false => path.display().to_string(),
    }
}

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

    pub(crate) fn at(path: &Path, line: u64, problem: impl Into<Problem>) -> Self {
        Self { line: Some(line).filter(|&line| line > 0), ..Self::new(path, problem) }
    }

    /// Names the other sheets of a workbook whose first one could not be read.
    pub(crate) fn among_sheets(self, selection: Selection, sheets: &[String]) -> Self {
        let [first, _, ..] = sheets else { return self };
        let cause =
            format!("in the first sheet, {first:?}: {}. If that is the wrong sheet", self.problem);
        Self { problem: Box::new(selection.choose(cause, sheets)), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", origin(&self.path), self.problem)
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum Problem {
    #[error("cannot be read: {0}")]
    Io(std::io::Error),
    #[error("this is {0}")]
    Foreign(&'static str),
    #[error("this {format} file is damaged or cut short ({cause}); download or export it again")]
    Damaged { format: &'static str, cause: String },
    #[error(
        "it unpacks to over {MOST_EXPANSION} times its size, which no real study does; \
         if you trust it, unpack it or save it without compression"
    )]
    Expansion,
    #[error(
        "this QIIME 2 artifact holds {found}, but {wanted} is needed here; check which file is which"
    )]
    WrongArtifact { wanted: String, found: String },
    #[error("{cause}; choose one of the {} {choices}", selection.plural())]
    Choose { cause: String, selection: Selection, choices: String },
    #[error(
        "there is no {0}, gzipped or not; a 10x folder holds matrix.mtx, features.tsv and barcodes.tsv"
    )]
    MissingFile(String),
    #[error(
        "the matrix is {} by {}, but {} features and {} barcodes are listed beside it; \
         give the three files of one run",
        declared.0, declared.1, listed.0, listed.1
    )]
    ListsDisagree { declared: (u64, u64), listed: (usize, usize) },
    #[error(
        "cannot tell whether the IDs are the numbers in column {0:?} or the text in column {1:?}; put them first, and call that column id"
    )]
    AmbiguousIds(String, String),
    #[error(
        "none of the columns {0} is called Taxon, Taxonomy, Symbol or after a rank; rename the one that is"
    )]
    NoTaxonColumn(String),
    #[error("this is not UTF-8 text; save it as UTF-8, or name its encoding")]
    NotUtf8,
    #[error(
        "found no table; it needs a header and rows below it, \
         with cells separated by tabs, commas or semicolons"
    )]
    NoTable,
    #[error(
        "row {id:?} has {found} cells, but the header has {expected}; \
         name every column, that of the IDs too, complete or remove the row, and quote any text that contains the separator"
    )]
    Ragged { id: String, found: usize, expected: usize },
    #[error("a quotation mark is never closed, and swallows the rows below; close or remove it")]
    UnclosedQuote,
    #[error("{id:?} heads both column {first} and column {second}; rename, merge or remove one")]
    DuplicateColumn { id: String, first: usize, second: usize },
    #[error(
        "every row has one cell more than the header, and it is empty, so {0:?} may name the first \
         column or the second; give every column a name, or name the column of the IDs"
    )]
    ShortHeader(String),
    #[error("{what} has over {most} {unit}, which no real study needs; {remedy}")]
    OverLimit { what: &'static str, most: u64, unit: &'static str, remedy: &'static str },
    #[error(transparent)]
    Newick(#[from] NewickError),
    #[error(transparent)]
    Data(#[from] DataProblem),
}

impl Problem {
    pub(crate) const NO_LAYERS: Self =
        Self::Foreign("not an AnnData file, so it has no layers; name none");

    pub(crate) fn long_row(most: u64, unit: &'static str) -> Self {
        let remedy = "check that this is the right file, and that it has kept its line ends";
        Self::OverLimit { what: "a row", most, unit, remedy }
    }

    pub(crate) fn damaged(format: &'static str, cause: impl fmt::Display) -> Self {
        Self::Damaged { format, cause: shorten(&cause.to_string()) }
    }
}

impl Selection {
    pub(crate) fn plural(self) -> &'static str {
        match self {
            Self::Sheet | Self::MetadataSheet => "sheets",
            Self::Label => "labels",
            Self::Layer => "layers",
        }
    }

    /// The choice called `wanted`, in any letter case if none is called exactly that.
    pub(crate) fn find<'a>(
        self,
        wanted: &str,
        choices: &'a [String],
    ) -> Result<&'a String, Problem> {
        let alike = || {
            choices.iter().find(|name| {
                self != Self::Label && name.trim().to_lowercase() == wanted.trim().to_lowercase()
            })
        };
        choices
            .iter()
            .find(|name| *name == wanted)
            .or_else(alike)
            .ok_or_else(|| self.choose(format!("there is no {wanted:?}"), choices))
    }

    pub(crate) fn choose(self, cause: String, choices: &[String]) -> Problem {
        Problem::Choose {
            cause,
            selection: self,
            choices: if choices.is_empty() { "(none)".into() } else { excerpt(choices, 20) },
        }
    }
}

impl From<std::io::Error> for Problem {
    /// A stream that unpacks has only this way to report its own problems.
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

impl From<DataError> for Problem {
    fn from(error: DataError) -> Self {
        Self::Data(error.into())
    }
}

impl From<DatasetError> for ReadError {
    fn from(DatasetError { origin, line, problem }: DatasetError) -> Self {
        Self { line, ..Self::new(Path::new(&origin), *problem) }
    }
}
