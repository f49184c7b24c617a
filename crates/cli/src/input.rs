//! The flags that say what to read.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;
use ratiomics_core::{CountTable, Seed, Variable};
use ratiomics_io::{
    Axis, Dataset, DecimalMark, Encoding, Metadata, ReadOptions, Sources, VariableKind,
};
use ratiomics_transform::Prevalence;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct Input {
    /// Counts or proportions, as TSV or CSV
    #[arg(long, value_name = "FILE", required = true)]
    table: Option<PathBuf>,

    /// One row for each sample, with its ID first, as TSV or CSV
    #[arg(long, value_name = "FILE")]
    metadata: Option<PathBuf>,

    /// Newick tree that holds every feature of the table
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,

    /// Where the table has its samples [default: where the metadata's IDs are, else columns]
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
    /// Reads the study, without the samples that lack a value in one of `columns`.
    pub fn load(&self, columns: &[&str]) -> Result<Dataset> {
        self.load_from(
            self.table.as_deref().context("--table is needed")?,
            self.samples_in,
            columns,
        )
    }

    /// [`Input::load`], with a square matrix in place of the table.
    pub fn load_square(&self, matrix: &Path, columns: &[&str]) -> Result<Dataset> {
        self.load_from(matrix, Some(AxisFlag::Columns), columns)
    }

    fn load_from(
        &self,
        table: &Path,
        samples_in: Option<AxisFlag>,
        columns: &[&str],
    ) -> Result<Dataset> {
        let options = ReadOptions {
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
            columns,
        };
        let dataset = ratiomics_io::load(&sources, &options)?;
        dataset.notes.iter().for_each(|note| crate::tell("note", note));
        Ok(dataset)
    }

    pub fn paths(&self) -> Vec<&Path> {
        [self.table.as_deref(), self.metadata.as_deref(), self.tree.as_deref()]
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

/// The metadata, which clap requires along with any flag that names a column.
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

fn parse_encoding(name: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .context("expected a name such as windows-1252, macintosh, shift_jis or utf-16le")
}
