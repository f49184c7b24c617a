//! The metadata as columns of text.

use ratiomics_core::{DataError, Variable};

use super::labels::fold;
use crate::ids::check_rows;
use crate::missing::is_missing;
use crate::record::Record;
use crate::{
    DataProblem, DatasetError, DatasetOptions, DecimalMark, Labels, VariableKind, excerpt,
};

/// Columns of text, with one row for each sample.
///
/// A column is found by its name in any letter case, unless another is called exactly that.
#[derive(Clone, Debug, PartialEq)]
pub struct Metadata {
    /// What errors call its source.
    origin: String,
    header: Vec<String>,
    pub(super) rows: Vec<Record>,
    pub(crate) id_column: usize,
    /// Whether that column is known, and need not be found from the table.
    pub(crate) has_known_ids: bool,
    pub(super) separator: u8,
    pub(super) decimal_mark: Option<DecimalMark>,
    pub(super) labels: Option<Labels>,
    /// For each column, what the file or the options say that it holds.
    pub(super) kinds: Vec<Option<VariableKind>>,
    /// For each column, the texts that mean "no value", if they are not the usual ones.
    pub(super) missing: Vec<Option<Vec<String>>>,
}

impl Metadata {
    /// Starts with the sample IDs, in any order.
    pub fn new(samples: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let rows = samples.into_iter().map(|id| Record::new(0, [id.as_ref()])).collect();
        Self {
            has_known_ids: true,
            decimal_mark: Some(DecimalMark::Point),
            ..Self::of_records("the metadata", vec![String::new()], rows, b',')
        }
    }

    /// Adds a column of texts or numbers, with one for each sample. It is read as that of a file would
    /// be, so `NA`, NaN and the empty text are missing values.
    pub fn with_column(
        mut self,
        name: &str,
        cells: impl IntoIterator<Item: ToString>,
    ) -> Result<Self, DatasetError> {
        let cells = Vec::from_iter(cells.into_iter().map(|cell| cell.to_string()));
        DataError::check_shape("values in each column", self.rows.len(), cells.len())
            .map_err(|error| self.error(0, error.into()))?;
        for (row, cell) in self.rows.iter_mut().zip(cells) {
            row.pad(self.header.len());
            row.push(&cell);
        }
        self.header.push(name.into());
        self.kinds.push(None);
        self.missing.push(None);
        Ok(self)
    }

    /// Adds a column that is known to hold labels, or to hold numbers.
    pub fn with_variable(self, name: &str, variable: &Variable) -> Result<Self, DatasetError> {
        let (mut metadata, kind) = match variable {
            Variable::Categorical(factor) => {
                let labels = (0..variable.sample_count()).map(|sample| factor.label(sample));
                (self.with_column(name, labels)?, VariableKind::Categorical)
            }
            Variable::Continuous(values) => {
                (self.with_column(name, values)?, VariableKind::Continuous)
            }
        };
        metadata.declare(metadata.header.len() - 1, kind);
        Ok(metadata)
    }

    /// The rows of a file, whose column of IDs is still to be found. `separator` is that between its
    /// cells, which bears on how numbers are written.
    pub fn of_records(origin: &str, header: Vec<String>, rows: Vec<Record>, separator: u8) -> Self {
        let (kinds, missing) = (vec![None; header.len()], vec![None; header.len()]);
        Self {
            origin: origin.into(),
            header,
            rows,
            id_column: 0,
            has_known_ids: false,
            separator,
            decimal_mark: None,
            labels: None,
            kinds,
            missing,
        }
    }

    /// The named `columns` that a table's own file has for its `samples`, if there are any.
    pub fn embedded(
        origin: &str,
        samples: &[String],
        columns: Vec<(String, Vec<String>)>,
    ) -> Option<Self> {
        let mut metadata = Self { origin: origin.into(), ..Self::new(samples) };
        for (name, cells) in columns.into_iter().filter(|(_, cells)| cells.len() == samples.len()) {
            metadata = metadata.with_column(&name, cells).ok()?;
        }
        (metadata.header.len() > 1).then_some(metadata)
    }

    /// Says what the column at this position holds.
    pub fn declare(&mut self, column: usize, kind: VariableKind) {
        self.kinds[column] = Some(kind);
    }

    /// Says that only empty cells are missing in the column at this position.
    pub fn declare_no_missing_codes(&mut self, column: usize) {
        self.missing[column] = Some(Vec::new());
    }

    /// Takes what the `options` say of its columns, in place of what its source said.
    pub(crate) fn with_options(mut self, options: &DatasetOptions) -> Result<Self, DatasetError> {
        self.decimal_mark = self.decimal_mark.or(options.decimal_mark);
        self.labels = options.labels;
        if let Some(texts) = &options.missing {
            self.missing.fill(Some(texts.iter().map(|text| text.trim().into()).collect()));
        }
        let find = |names: &[String]| Result::from_iter(names.iter().map(|name| self.column(name)));
        let (categorical, numeric): (Vec<_>, Vec<_>) =
            (find(&options.categorical)?, find(&options.numeric)?);
        if let Some(&both) = categorical.iter().find(|column| numeric.contains(column)) {
            return Err(self.error(0, DataProblem::ConflictingKinds(self.header[both].clone())));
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

    /// The cells of the column called `name`, as text.
    pub fn text(&self, name: &str) -> Result<Vec<&str>, DatasetError> {
        Ok(self.cells(self.column(name)?).collect())
    }

    /// The position of the column called `name`.
    pub(crate) fn column(&self, name: &str) -> Result<usize, DatasetError> {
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
                DataProblem::UnknownColumn {
                    name: name.into(),
                    similar,
                    available: excerpt(named, 30),
                }
            }
            _ => DataProblem::AmbiguousColumn(name.into()),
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
    pub(crate) fn identify_by(&mut self, column: usize) -> Result<(), DatasetError> {
        self.id_column = column;
        check_rows(self.samples().zip(self.rows.iter().map(|row| row.line)))
            .map_err(|(line, problem)| self.error(line, problem))
    }

    /// The given rows, in the given order.
    pub(crate) fn select(self, rows: &[usize]) -> Self {
        Self {
            rows: rows.iter().map(|&row| self.rows[row].clone()).collect(),
            has_known_ids: true,
            ..self
        }
    }

    pub(crate) fn error(&self, line: u64, problem: DataProblem) -> DatasetError {
        DatasetError::at(&self.origin, line, problem)
    }
}
