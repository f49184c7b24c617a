//! The flags that say what to read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ratiomics_analysis::dataset::{
    Axis, Condition, Dataset, DatasetOptions, DecimalMark, Labels, Needs, Rank,
};
use ratiomics_io::{Encoding, Inputs, ReadOptions, STANDARD_INPUT};

use crate::messages::bad_usage;
use crate::values::choices;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Counts or proportions: delimited text, .xlsx, BIOM, .qza, .h5ad or a 10x folder, gzipped or not; - is standard input. Repeat it to merge several runs
    #[arg(long, value_name = "FILE", required = true)]
    table: Vec<PathBuf>,

    /// One row for each sample, with its ID, as delimited text or .xlsx; may be repeated [default: any in the table's own file]
    #[arg(long, value_name = "FILE")]
    metadata: Vec<PathBuf>,

    /// Keep the samples that meet this, as in site=gut,skin or 'age>=18'; also !=, <, <= and >; may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,

    /// Newick tree or .qza that holds every feature of the table
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,

    /// Each feature's lineage or gene symbol, to label the results [default: any in the table's own file]
    #[arg(long, value_name = "FILE")]
    taxonomy: Option<PathBuf>,

    /// Add up the features of each taxon of this rank
    #[arg(long, value_name = "RANK", ignore_case = true, value_parser = choices::<Rank>())]
    rank: Option<Rank>,

    /// The rank of each step of lineages that do not mark them, such as domain,supergroup,phylum,…
    #[arg(long, value_name = "RANKS", value_delimiter = ',')]
    ranks: Vec<String>,

    /// The metadata column that holds the sample IDs [default: the one that matches the table]
    #[arg(long, value_name = "COLUMN", requires = "metadata")]
    id_column: Option<String>,

    /// Whether labels that differ only in letter case are the same [default: if they are whole words]
    #[arg(long, value_name = "RULE", value_parser = choices::<Labels>())]
    labels: Option<Labels>,

    /// Exactly these texts, and the empty cell, mean no value in the metadata [default: NA and its like]
    #[arg(long, value_name = "TEXTS", value_delimiter = ',', allow_hyphen_values = true)]
    missing: Option<Vec<String>>,

    /// Read these metadata columns as labels, even if they hold numbers
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    categorical: Vec<String>,

    /// Read these metadata columns as numbers, even if they hold only a few whole ones
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    numeric: Vec<String>,

    /// The sheet of a workbook that holds the table [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The sheet of a workbook that holds the metadata [default: the first]
    #[arg(long, value_name = "NAME", requires = "metadata")]
    metadata_sheet: Option<String>,

    /// The label to read from a mothur file that has several
    #[arg(long, value_name = "LABEL")]
    label: Option<String>,

    /// The matrix of an .h5ad file: X, raw or a layer [default: the usual one that holds counts]
    #[arg(long, value_name = "NAME")]
    layer: Option<String>,

    /// Where the table has its samples [default: where the metadata's IDs are, else as its format has them]
    #[arg(long, value_name = "AXIS", value_parser = choices::<Axis>())]
    samples_in: Option<Axis>,

    /// Encoding of text that is neither UTF-8 nor marked UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,

    /// The decimal mark, where the numbers leave open what 1,234 means
    #[arg(long, value_name = "MARK", value_parser = choices::<DecimalMark>())]
    decimal_mark: Option<DecimalMark>,
}

impl Input {
    /// Reads the study, for an analysis with these `needs`.
    pub fn read(&self, needs: Needs) -> Result<Dataset> {
        let table = self.table.first().context("--table is needed")?;
        Ok(self.inputs(table)?.read(needs, &self.options())?)
    }

    /// [`Input::read`], with a matrix of distances in place of the table.
    pub fn read_distances(&self, matrix: &Path, needs: Needs) -> Result<Dataset> {
        Ok(self.inputs(matrix)?.read_distances(needs, &self.options())?)
    }

    /// Reads another cohort in the same way. What names a column applies only to the first.
    pub fn read_other(&self, table: &Path, metadata: Option<&Path>) -> Result<Dataset> {
        let mut options = self.options();
        let DatasetOptions { conditions, categorical, numeric, id_column, .. } =
            &mut options.dataset;
        (*conditions, *categorical, *numeric, *id_column) = Default::default();
        let (metadata, taxonomy) =
            (Vec::from_iter(metadata.map(Into::into)), self.taxonomy.as_ref().map(Into::into));
        Ok(Inputs { metadata, taxonomy, ..Inputs::new(table) }.read(Needs::default(), &options)?)
    }

    pub fn paths(&self) -> Vec<&Path> {
        let all = self.table.iter().chain(&self.metadata).chain(&self.tree).chain(&self.taxonomy);
        all.map(PathBuf::as_path).collect()
    }

    fn inputs(&self, table: &Path) -> Result<Inputs> {
        let paths = self.paths().into_iter().chain(self.table.is_empty().then_some(table));
        if paths.filter(|&path| path == Path::new(STANDARD_INPUT)).count() > 1 {
            return Err(bad_usage("only one file can be read from standard input"));
        }
        Ok(Inputs {
            table: table.into(),
            more_tables: self.table.iter().skip(1).map(Into::into).collect(),
            metadata: self.metadata.iter().map(Into::into).collect(),
            tree: self.tree.as_ref().map(Into::into),
            taxonomy: self.taxonomy.as_ref().map(Into::into),
        })
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            encoding: self.encoding,
            sheet: self.sheet.clone(),
            metadata_sheet: self.metadata_sheet.clone(),
            label: self.label.clone(),
            layer: self.layer.clone(),
            dataset: DatasetOptions {
                decimal_mark: self.decimal_mark,
                samples_in: self.samples_in,
                rank: self.rank,
                ranks: self.ranks.clone(),
                id_column: self.id_column.clone(),
                labels: self.labels,
                missing: self.missing.clone(),
                categorical: self.categorical.clone(),
                numeric: self.numeric.clone(),
                conditions: self.conditions.clone(),
            },
        }
    }
}

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("expected a name such as windows-1252, macintosh, shift_jis or utf-16le")
}
