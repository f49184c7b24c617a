pub use encoding_rs::Encoding;

use crate::Rank;

/// One direction of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    /// One in each row.
    Rows,
    /// One in each column.
    Columns,
}

/// The character before the fraction of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// `1.5`, and `1,500` for one and a half thousand.
    Point,
    /// `1,5`, and `1.500` for one and a half thousand.
    Comma,
}

/// One of several tables in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// [`ReadOptions::sheet`].
    Sheet,
    /// [`ReadOptions::metadata_sheet`].
    MetadataSheet,
    /// [`ReadOptions::label`].
    Label,
    /// [`ReadOptions::layer`].
    Layer,
}

/// Whether labels that differ only in letter case are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Labels {
    /// They differ, as the genotypes `Aa` and `aa` do.
    Exact,
    /// They are the same.
    Fold,
}

/// Answers to what a file may leave open.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The encoding of text without a byte-order mark; UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
    /// How to read `1,234` and `1.234` where no other number in the file decides it.
    pub decimal_mark: Option<DecimalMark>,
    /// Where the table has its samples. By default the metadata's IDs decide, then the format, and else columns.
    pub samples_in: Option<Axis>,
    /// The sheet of a workbook that holds the table; the first by default.
    pub sheet: Option<String>,
    /// The sheet of a workbook that holds the metadata; the first by default.
    pub metadata_sheet: Option<String>,
    /// The label to read from a mothur file that has several.
    pub label: Option<String>,
    /// The matrix of an AnnData file: `X`, `raw` or a layer. By default the usual one that holds counts.
    pub layer: Option<String>,
    /// Adds up the features of each taxon of this rank.
    pub rank: Option<Rank>,
    /// The rank of each step of the lineages that do not mark them. A name that is no [`Rank`], such
    /// as `supergroup`, skips its step.
    pub ranks: Vec<String>,
    /// The metadata column that holds the sample IDs. By default, the one that matches the table.
    pub id_column: Option<String>,
    /// By default `Control` and `control` are the same, and `Aa` beside `aa` is refused.
    pub labels: Option<Labels>,
    /// The texts that mean "no value" in the metadata, beside the empty cell. By default, the usual ones.
    pub missing: Option<Vec<String>>,
    /// The metadata columns that hold labels, even if those are numbers.
    pub categorical: Vec<String>,
    /// The metadata columns that hold numbers, however few.
    pub numeric: Vec<String>,
}
