use ratiomics_core::DataError;
use ratiomics_phylo::TreeError;
use ratiomics_transform::TransformError;

use crate::DropReason;
use crate::limits::MOST_CELLS;

/// A [`DataProblem`] and its place.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{origin}{}: {problem}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct DatasetError {
    /// The name of the file, or of the table or metadata in memory.
    pub origin: String,
    /// The line, from 1, if the problem has one.
    pub line: Option<u64>,
    /// What is wrong.
    pub problem: Box<DataProblem>,
}

impl DatasetError {
    /// Line 0 stands for none.
    pub(crate) fn at(origin: &str, line: u64, problem: impl Into<DataProblem>) -> Self {
        Self {
            origin: origin.into(),
            line: (line > 0).then_some(line),
            problem: Box::new(problem.into()),
        }
    }
}

/// What is wrong with the tables of a study, whatever their format.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe each variant and field")]
pub enum DataProblem {
    #[error(
        "a table of {rows} by {columns} does not fit in memory, or in the limit of {MOST_CELLS} cells; \
         drop its rare features or some of its samples"
    )]
    TooLarge { rows: usize, columns: usize },
    #[error("an entry lies outside the matrix of {rows} by {columns}; export the file again")]
    OutsideMatrix { rows: usize, columns: usize },
    #[error("no column holds abundances; give the table of counts, and not that of taxa")]
    NoAbundances,
    #[error("it holds no sample metadata, so no column can be named; give the metadata too")]
    NoMetadata,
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
    #[error("{0} has values but no ID; name it or remove it")]
    MissingId(String),
    #[error("ID {id:?} is on line {first} too; rename, merge or remove one of the rows")]
    DuplicateRow { id: String, first: u64 },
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
    #[error("no sample is left: the first, {sample:?}, {reason}, and all others were dropped too")]
    NoSampleLeft { sample: String, reason: DropReason },
    #[error("cannot tell which of {labels} in column {column:?} marks an event; name that label")]
    UnknownEvent { column: String, labels: String },
    #[error("no sample has {value:?} in column {column:?}; choose among {available}")]
    UnknownValue { column: String, value: String, available: String },
    #[error(
        "sample {sample:?} has {other:?} in column {column:?}, but {one:?} in an earlier file; correct one, or rename the column"
    )]
    Disagreement { sample: String, column: String, one: String, other: String },
    #[error("cannot be merged with {other}, because {reason}")]
    Unmergeable { other: String, reason: String },
    #[error("outcome {column:?}: {cause}")]
    Untestable { column: String, cause: DataError },
    #[error(transparent)]
    Tree(#[from] TreeError),
    #[error(transparent)]
    Data(#[from] DataError),
    #[error(transparent)]
    Values(#[from] TransformError),
}
