//! The flags that say what to read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ratiomics_core::{CountTable, Seed, Variable};
use ratiomics_io::{
    Axis, Dataset, DecimalMark, Encoding, Metadata, Rank, ReadOptions, Sources, VariableKind,
};
use ratiomics_transform::Prevalence;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Counts or proportions: delimited text, .xlsx, BIOM, .qza, .h5ad or a 10x folder, gzipped or not
    #[arg(long, value_name = "FILE", required = true)]
    table: Option<PathBuf>,

    /// One row for each sample, with its ID first, as delimited text or .xlsx [default: any in the table's own file]
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,

    /// Newick tree or .qza that holds every feature of the table
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,

    /// Each feature's lineage or gene symbol, to label the results [default: any in the table's own file]
    #[arg(long, value_name = "FILE")]
    taxonomy: Option<PathBuf>,

    /// Add up the features of each taxon of this rank
    #[arg(long, value_name = "RANK", ignore_case = true, value_parser = rank_parser())]
    rank: Option<Rank>,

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
    #[arg(long, value_name = "AXIS")]
    samples_in: Option<AxisFlag>,

    /// Encoding of text that is neither UTF-8 nor marked UTF-16, such as windows-1252
    #[arg(long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,

    /// The decimal mark, where the numbers leave open what 1,234 means
    #[arg(long, value_name = "MARK")]
    decimal_mark: Option<MarkFlag>,
}

#[derive(Clone, Copy, ValueEnum)]
enum AxisFlag {
    Rows,
    Columns,
}

#[derive(Clone, Copy, ValueEnum)]
enum MarkFlag {
    Point,
    Comma,
}

impl Input {
    /// Reads the study, without the samples that lack a value in one of `columns`. A large sparse
    /// table also loses the features that `filter` would drop.
    pub fn load(&self, columns: &[&str], filter: Prevalence) -> Result<Dataset> {
        self.load_from(
            self.table.as_deref().context("--table is needed")?,
            self.samples_in,
            columns,
            filter,
        )
    }

    /// [`Input::load`], with a square matrix in place of the table.
    pub fn load_square(&self, matrix: &Path, columns: &[&str]) -> Result<Dataset> {
        self.load_from(matrix, Some(AxisFlag::Columns), columns, Prevalence::ANY)
    }

    fn load_from(
        &self,
        table: &Path,
        samples_in: Option<AxisFlag>,
        columns: &[&str],
        filter: Prevalence,
    ) -> Result<Dataset> {
        let options = ReadOptions {
            rank: self.rank,
            sheet: self.sheet.clone(),
            metadata_sheet: self.metadata_sheet.clone(),
            label: self.label.clone(),
            layer: self.layer.clone(),
            encoding: self.encoding,
            decimal_mark: self.decimal_mark.map(|mark| match mark {
                MarkFlag::Point => DecimalMark::Point,
                MarkFlag::Comma => DecimalMark::Comma,
            }),
            samples_in: samples_in.map(|axis| match axis {
                AxisFlag::Rows => Axis::Rows,
                AxisFlag::Columns => Axis::Columns,
            }),
        };
        let sources = Sources {
            table,
            metadata: self.metadata.as_deref(),
            tree: self.tree.as_deref(),
            taxonomy: self.taxonomy.as_deref(),
            columns,
            min_prevalence: filter,
        };
        let dataset = ratiomics_io::load(&sources, &options)?;
        dataset.notes.iter().for_each(|note| crate::tell("note", note));
        Ok(dataset)
    }

    pub fn paths(&self) -> Vec<&Path> {
        [
            self.table.as_deref(),
            self.metadata.as_deref(),
            self.tree.as_deref(),
            self.taxonomy.as_deref(),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum OutcomeType {
    Categorical,
    Continuous,
}

/// The metadata, which a dataset has if any column was asked of it.
pub fn metadata(dataset: &Dataset) -> Result<&Metadata> {
    dataset.metadata.as_ref().context("naming a column needs --metadata")
}

pub fn outcome(dataset: &Dataset, column: &str, kind: Option<OutcomeType>) -> Result<Variable> {
    let kind = kind.map(|kind| match kind {
        OutcomeType::Categorical => VariableKind::Categorical,
        OutcomeType::Continuous => VariableKind::Continuous,
    });
    Ok(metadata(dataset)?.variable(column, kind)?)
}

#[derive(clap::Args)]
pub struct SeedFlag {
    /// Seed of all random draws
    #[arg(long, value_name = "N", default_value_t = Seed::DEFAULT.get())]
    seed: u64,
}

impl SeedFlag {
    pub fn get(&self) -> Seed {
        Seed::new(self.seed)
    }
}

/// Refuses a `--reference` that would have no effect.
pub fn check_reference(reference: Option<&str>, is_alr: bool) -> Result<()> {
    if reference.is_some() && !is_alr {
        return Err(crate::bad_usage("--reference needs --transform alr"));
    }
    Ok(())
}

/// The position of the feature that `--reference` names.
pub fn find_reference(filtered: &CountTable, name: &str) -> Result<usize> {
    filtered.features().iter().position(|feature| feature == name).with_context(|| {
        format!("--reference {name:?} is not among the features that pass the filter; check its spelling, or lower --min-prevalence")
    })
}

pub fn parse_prevalence(text: &str) -> Result<Prevalence> {
    Ok(Prevalence::new(text.parse().context("expected a share such as 0.1")?)?)
}

fn rank_parser() -> impl TypedValueParser<Value = Rank> {
    PossibleValuesParser::new(Rank::ALL.map(Rank::name))
        .try_map(|name| Rank::named(&name).ok_or("not a rank"))
}

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("expected a name such as windows-1252, macintosh, shift_jis or utf-16le")
}
