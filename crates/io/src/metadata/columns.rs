//! The metadata as columns of text.

use std::path::{Path, PathBuf};

use super::labels::fold;
use crate::ids::check_rows;
use crate::missing::is_missing;
use crate::row::Row;
use crate::{DecimalMark, Labels, Problem, ReadError, ReadOptions, excerpt};

/// How to read a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    /// As labels.
    Categorical,
    /// As numbers.
    Continuous,
}

/// Columns of text, with one row for each sample.
///
/// A column is found by its name in any letter case, unless another is called exactly that.
#[derive(Clone, Debug)]
pub struct Metadata {
    /// What errors call its source.
    path: PathBuf,
    header: Vec<String>,
    pub(super) rows: Vec<Row>,
    pub(super) id_column: usize,
    pub(super) separator: u8,
    pub(super) decimal_mark: Option<DecimalMark>,
    pub(super) labels: Option<Labels>,
    /// For each column, what the file or the options say that it holds.
    pub(crate) kinds: Vec<Option<VariableKind>>,
    /// For each column, the texts that mean "no value", if they are not the usual ones.
    pub(crate) missing: Vec<Option<Vec<String>>>,
}

impl Metadata {
    /// Takes named columns of text, each with a cell for each of the `samples`.
    pub fn new<'a>(
        samples: &[String],
        columns: impl IntoIterator<Item = (&'a str, Vec<String>)>,
    ) -> Result<Self, ReadError> {
        let path = Path::new("the metadata");
        let columns = columns.into_iter().map(|(name, cells)| (name.into(), cells)).collect();
        Self::embedded(path, samples, columns).ok_or(ReadError::new(path, Problem::NoMetadata))
    }

    /// `separator` is that between the cells of its source, which bears on how numbers are written.
    pub(crate) fn of_rows(path: &Path, header: Vec<String>, rows: Vec<Row>, separator: u8) -> Self {
        let (kinds, missing) = (vec![None; header.len()], vec![None; header.len()]);
        Self {
            path: path.into(),
            header,
            rows,
            id_column: 0,
            separator,
            decimal_mark: None,
            labels: None,
            kinds,
            missing,
        }
    }

    /// The named `columns` that a table's own file has for its `samples`, if there are any.
    pub(crate) fn embedded(
        path: &Path,
        samples: &[String],
        mut columns: Vec<(String, Vec<String>)>,
    ) -> Option<Self> {
        columns.retain(|(_, cells)| cells.len() == samples.len());
        let row = |(sample, id): (usize, &String)| {
            let cells = columns.iter().map(|(_, cells)| cells[sample].as_str());
            Row::new(0, [id.as_str()].into_iter().chain(cells))
        };
        let header =
            [String::new()].into_iter().chain(columns.iter().map(|(name, _)| name.clone()));
        (!columns.is_empty()).then(|| Self {
            decimal_mark: Some(DecimalMark::Point),
            ..Self::of_rows(
                path,
                header.collect(),
                samples.iter().enumerate().map(row).collect(),
                b',',
            )
        })
    }

    /// Takes what the `options` say of its columns, in place of what its source said.
    pub(crate) fn with_options(mut self, options: &ReadOptions) -> Result<Self, ReadError> {
        self.decimal_mark = self.decimal_mark.or(options.decimal_mark);
        self.labels = options.labels;
        if let Some(texts) = &options.missing {
            self.missing.fill(Some(texts.iter().map(|text| text.trim().into()).collect()));
        }
        let find = |names: &[String]| Result::from_iter(names.iter().map(|name| self.column(name)));
        let (categorical, numeric): (Vec<_>, Vec<_>) =
            (find(&options.categorical)?, find(&options.numeric)?);
        if let Some(&both) = categorical.iter().find(|column| numeric.contains(column)) {
            return Err(self.error(0, Problem::ConflictingKinds(self.header[both].clone())));
        }
        categorical.iter().for_each(|&column| self.kinds[column] = Some(VariableKind::Categorical));
        numeric.iter().for_each(|&column| self.kinds[column] = Some(VariableKind::Continuous));
        Ok(self)
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.header
    }

    /// The sample IDs.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells(self.id_column)
    }

    /// The position of the column called `name`.
    pub(crate) fn column(&self, name: &str) -> Result<usize, ReadError> {
        let called = |is_it: &dyn Fn(&str) -> bool| {
            Vec::from_iter((0..self.header.len()).filter(|&i| is_it(&self.header[i])))
        };
        let mut matches = called(&|header| header == name);
        if matches.is_empty() {
            matches = called(&|header| fold(header) == fold(name.trim()));
        }
        let problem = match matches[..] {
            [column] => return Ok(column),
            [] => {
                let named = self.header.iter().filter(|header| !header.is_empty());
                let likeness = |header: &&String| strsim::jaro_winkler(&fold(header), &fold(name));
                let similar =
                    named.clone().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
                let similar = similar.filter(|header| likeness(header) > 0.8).cloned();
                Problem::UnknownColumn { name: name.into(), similar, available: excerpt(named, 30) }
            }
            _ => Problem::AmbiguousColumn(name.into()),
        };
        Err(self.error(0, problem))
    }

    pub(crate) fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cell(column))
    }

    pub(crate) fn is_missing(&self, row: usize, column: usize) -> bool {
        let cell = self.rows[row].cell(column);
        match &self.missing[column] {
            Some(texts) => cell.is_empty() || texts.iter().any(|text| text == cell),
            None => is_missing(cell),
        }
    }

    /// Takes the sample IDs from `column`.
    pub(crate) fn identify_by(&mut self, column: usize) -> Result<(), ReadError> {
        self.id_column = column;
        check_rows(self.samples().zip(self.rows.iter().map(|row| row.line)))
            .map_err(|(line, problem)| self.error(line, problem))
    }

    /// The given rows, in the given order.
    pub(crate) fn select(self, rows: &[usize]) -> Self {
        Self { rows: rows.iter().map(|&row| self.rows[row].clone()).collect(), ..self }
    }

    pub(crate) fn error(&self, line: u64, problem: Problem) -> ReadError {
        ReadError::at(&self.path, line, problem)
    }
}
