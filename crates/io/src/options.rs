pub use encoding_rs::Encoding;

use crate::{Problem, Rank, excerpt};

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
}
