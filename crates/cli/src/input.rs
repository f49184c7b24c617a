//! The flags that say what to read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ratiomics_core::{CountTable, Partition, Seed, Variable};
use ratiomics_io::{
    Axis, Covariate, Dataset, DecimalMark, Encoding, Labels, Metadata, Rank, ReadOptions,
    STANDARD_INPUT, Sources, VariableKind,
};
use ratiomics_transform::Prevalence;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Counts or proportions: delimited text, .xlsx, BIOM, .qza, .h5ad or a 10x folder, gzipped or not; - is standard input
    #[arg(long, value_name = "FILE", required = true)]
    table: Option<PathBuf>,

    /// One row for each sample, with its ID, as delimited text or .xlsx [default: any in the table's own file]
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

    /// The rank of each step of lineages that do not mark them, such as domain,supergroup,phylum,…
    #[arg(long, value_name = "RANKS", value_delimiter = ',')]
    ranks: Vec<String>,

    /// The metadata column that holds the sample IDs [default: the one that matches the table]
    #[arg(long, value_name = "COLUMN", requires = "metadata")]
    id_column: Option<String>,

    /// Whether labels that differ only in letter case are the same [default: if they are whole words]
    #[arg(long, value_name = "RULE")]
    labels: Option<LabelsFlag>,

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
enum LabelsFlag {
    /// They differ, as the genotypes Aa and aa do
    Exact,
    /// They are the same
    Fold,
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
        let table = self.table.as_deref().context("--table is needed")?;
        let sources = Sources { min_prevalence: filter, ..self.sources(table, columns)? };
        Ok(noted(ratiomics_io::load(&sources, &self.options())?))
    }

    /// [`Input::load`], with a matrix of distances in place of the table.
    pub fn load_square(&self, matrix: &Path, columns: &[&str]) -> Result<Dataset> {
        Ok(noted(ratiomics_io::load_distances(&self.sources(matrix, columns)?, &self.options())?))
    }

    fn sources<'a>(&'a self, table: &'a Path, columns: &'a [&'a str]) -> Result<Sources<'a>> {
        let [metadata, tree, taxonomy] =
            [&self.metadata, &self.tree, &self.taxonomy].map(Option::as_deref);
        let paths = [Some(table), metadata, tree, taxonomy].into_iter().flatten();
        if paths.filter(|&path| path == Path::new(STANDARD_INPUT)).count() > 1 {
            return Err(crate::bad_usage("only one file can be read from standard input"));
        }
        Ok(Sources { metadata, tree, taxonomy, columns, ..Sources::new(table) })
    }

    fn options(&self) -> ReadOptions {
        ReadOptions {
            ranks: self.ranks.clone(),
            id_column: self.id_column.clone(),
            labels: self.labels.map(|rule| match rule {
                LabelsFlag::Exact => Labels::Exact,
                LabelsFlag::Fold => Labels::Fold,
            }),
            missing: self.missing.clone(),
            categorical: self.categorical.clone(),
            numeric: self.numeric.clone(),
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
            samples_in: self.samples_in.map(|axis| match axis {
                AxisFlag::Rows => Axis::Rows,
                AxisFlag::Columns => Axis::Columns,
            }),
        }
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

fn noted(dataset: Dataset) -> Dataset {
    dataset.notes.iter().for_each(|note| crate::tell("note", note));
    dataset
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

/// A column to adjust for. Says how it was read, if its numbers could be codes or amounts.
pub fn covariate(
    dataset: &Dataset,
    column: &str,
    subjects: Option<&Partition>,
) -> Result<Variable> {
    let Covariate { variable, note } = metadata(dataset)?.covariate(column, subjects)?;
    if let Some(note) = note {
        let other = if matches!(variable, Variable::Categorical(_)) {
            "--numeric"
        } else {
            "--categorical"
        };
        crate::tell("note", format_args!("{note}; {other} changes that"));
    }
    Ok(variable)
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
    Ok(Prevalence::new(text.parse().context("expected a proportion such as 0.1")?)?)
}

fn rank_parser() -> impl TypedValueParser<Value = Rank> {
    PossibleValuesParser::new(Rank::ALL.map(Rank::name))
        .try_map(|name| Rank::named(&name).ok_or("not a rank"))
}

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("expected a name such as windows-1252, macintosh, shift_jis or utf-16le")
}
