pub use encoding_rs::Encoding;
use ratiomics_dataset::DatasetOptions;

/// The option that selects one of several tables in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// [`ReadOptions::sheet`].
    Sheet,
    /// [`ReadOptions::metadata_sheet`].
    MetadataSheet,
    /// [`ReadOptions::label`].
    Label,
    /// [`ReadOptions::layer`].
    Layer,
}

/// Answers to what a file may leave open.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The encoding of text without a byte-order mark; UTF-8 by default.
    pub encoding: Option<&'static Encoding>,
    /// The sheet of a workbook that holds the table; the first by default.
    pub sheet: Option<String>,
    /// The sheet of a workbook that holds the metadata; the first by default.
    pub metadata_sheet: Option<String>,
    /// The label to read from a mothur file that has several.
    pub label: Option<String>,
    /// The matrix of an AnnData file: `X`, `raw` or a layer. By default the usual one that holds counts.
    pub layer: Option<String>,
    /// What does not depend on the format.
    pub dataset: DatasetOptions,
}
