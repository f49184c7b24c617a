use std::fmt;
use std::path::{Path, PathBuf};

use ratiomics_core::DataError;
use ratiomics_phylo::{NewickError, TreeError};
use ratiomics_transform::TransformError;

use crate::limits::{MOST_CELLS, MOST_EXPANSION};
use crate::{DropReason, Part};

/// The path that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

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
        Self { line: Some(line).filter(|&line| line > 0), ..Self::new(path, problem) }
    }

    /// Names the other sheets of a workbook whose first one could not be read.
    pub(crate) fn among_sheets(self, part: Part, sheets: &[String]) -> Self {
        let [first, _, ..] = sheets else { return self };
        let cause =
            format!("in the first sheet, {first:?}: {}. If that is the wrong sheet", self.problem);
        Self { problem: Box::new(part.choose(cause, sheets)), ..self }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(", line {line}")).unwrap_or_default();
        let is_piped = self.path == Path::new(STANDARD_INPUT);
        let file = if is_piped { Path::new("standard input") } else { &self.path };
        write!(formatter, "{}{line}: {}", file.display(), self.problem)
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
        "a table of {rows} by {columns} does not fit in memory, or in the limit of {MOST_CELLS} cells; \
         drop its rare features or some of its samples"
    )]
    TooLarge { rows: usize, columns: usize },
    #[error(
        "this QIIME 2 artifact holds {found}, but {wanted} is needed here; check which file is which"
    )]
    WrongArtifact { wanted: String, found: String },
    #[error("{cause}; choose one of the {} {choices}", part.plural())]
    Choose { cause: String, part: Part, choices: String },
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
    #[error("an entry lies outside the matrix of {rows} by {columns}; export the file again")]
    OutsideMatrix { rows: usize, columns: usize },
    #[error(
        "cannot tell whether the IDs are the numbers in column {0:?} or the text in column {1:?}; put them first, and call that column id"
    )]
    AmbiguousIds(String, String),
    #[error("no column holds abundances; give the table of counts, and not that of taxa")]
    NoAbundances,
    #[error("the file holds no sample metadata, so no column can be named; give a metadata file")]
    NoMetadata,
    #[error(
        "none of the columns {0} is called Taxon, Taxonomy, Symbol or after a rank; rename the one that is"
    )]
    NoTaxonColumn(String),
    #[error(
        "no feature of the table is here. This file has {own}; the table has {table}. Make the IDs the same in both"
    )]
    NoSharedFeatures { own: String, table: String },
    #[error(
        "no feature has a known {0}; give a taxonomy that has this rank, or choose a wider one"
    )]
    NoRank(&'static str),
    #[error(
        "the features were added up by rank, but the tree's tips are not those taxa; leave out the rank or the tree"
    )]
    RankWithTree,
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
    #[error(
        "there is no column {name:?}; {}hoose one of {available}",
        similar.as_ref().map_or("c".into(), |similar| format!("did you mean {similar:?}? C"))
    )]
    UnknownColumn { name: String, similar: Option<String>, available: String },
    #[error("more than one column is called {0:?}; rename all but one")]
    AmbiguousColumn(String),
    #[error("sample {sample:?} has no value in column {column:?}; fill it in or remove the sample")]
    MissingValue { sample: String, column: String },
    #[error(
        "column {column:?} holds numbers, but also {words}; \
         correct those, say that they mean no value, or say that the column holds labels"
    )]
    StrayWords { column: String, words: String },
    #[error(
        "column {column:?} holds {mark:?}, which may be a label or may mean no value; say which texts mean no value"
    )]
    MaybeMissing { column: String, mark: String },
    #[error(
        "column {column:?} holds {spellings}, which differ only in letter case; say whether they are the same"
    )]
    AmbiguousLabels { column: String, spellings: String },
    #[error("column {0:?} is said to hold both labels and numbers; choose one")]
    ConflictingKinds(String),
    #[error("cannot tell which column holds the sample IDs: {0}; name the one that does")]
    AmbiguousIdColumn(String),
    #[error(
        "every row has one cell more than the header, and it is empty, so {0:?} may name the first \
         column or the second; give every column a name, or name the column of the IDs"
    )]
    ShortHeader(String),
    #[error(
        "the header seems to be missing, since the first row is {0:?} and numbers; add a row of \
         sample IDs, or if this is that row, call its first cell id"
    )]
    NoHeader(String),
    #[error("this is a matrix of distances between samples, not a table of abundances")]
    Distances,
    #[error(
        "the lineages do not mark their ranks, and {0:?} does not run kingdom, phylum, class, order, \
         family, genus, species; name the rank of each step"
    )]
    UnknownRanks(String),
    #[error(
        "the tips are numbered as in MetaPhlAn 4's trees, but the table has no t__SGB rows; \
         give the profiles with all their ranks"
    )]
    NoGenomeBins,
    #[error("{what} has over {most} {unit}, which no real study needs; {remedy}")]
    OverLimit { what: &'static str, most: u64, unit: &'static str, remedy: &'static str },
    #[error("no sample is left: the first, {sample:?}, {reason}, and all others were dropped too")]
    NoSampleLeft { sample: String, reason: DropReason },
    #[error(transparent)]
    Newick(#[from] NewickError),
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Values(#[from] TransformError),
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

impl Part {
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
            part: self,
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
