//! Answers to what a study's tables may leave open.

use ratiomics_core::choice;
use ratiomics_transform::Prevalence;
use serde::{Deserialize, Serialize};

use crate::{Condition, Rank};

choice! {
    /// One direction of a table.
    pub enum Axis {
        /// One in each row.
        Rows = "rows",
        /// One in each column.
        Columns = "columns",
    }
}

choice! {
    /// The character before the fraction of a number.
    pub enum DecimalMark {
        /// 1.5, and 1,500 for one and a half thousand.
        Point = "point",
        /// 1,5, and 1.500 for one and a half thousand.
        Comma = "comma",
    }
}

choice! {
    /// Whether labels that differ only in letter case are the same.
    pub enum Labels {
        /// They differ, as the genotypes Aa and aa do.
        Exact = "exact",
        /// They are the same.
        Fold = "fold",
    }
}

choice! {
    /// How to read a column of the metadata.
    pub enum VariableKind {
        /// As labels.
        Categorical = "categorical",
        /// As numbers.
        Continuous = "continuous",
    }
}

/// How to interpret a study's tables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DatasetOptions {
    /// How to read `1,234` and `1.234` where no other number in the file decides it.
    pub decimal_mark: Option<DecimalMark>,
    /// Where the table has its samples. By default the metadata's IDs decide, then the format, and else columns.
    pub samples_in: Option<Axis>,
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
    /// Keeps only the samples that meet all of these.
    #[serde(rename = "where")]
    pub conditions: Vec<Condition>,
}

/// What an analysis needs of a data set. Knowing it beforehand keeps a large sparse table small.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Needs {
    /// The metadata columns that it uses. Samples that lack a value in one are dropped.
    pub columns: Vec<String>,
    /// It drops the features that are rarer than this. A sparse table of over
    /// [`FILTERED_ABOVE`](crate::limits::FILTERED_ABOVE) cells loses them before it is made dense.
    pub min_prevalence: Prevalence,
}
