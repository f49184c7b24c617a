//! What is recorded about each sample, and how its text becomes variables.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ratiomics_core::{Factor, Partition, Variable};
use unicode_normalization::UnicodeNormalization;

use crate::number::{Numbers, is_missing};
use crate::raw::check_rows;
use crate::sheet::Sheet;
use crate::text::{Row, Rows};
use crate::{DecimalMark, Part, Problem, ReadError, ReadOptions, excerpt};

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
/// Column names and labels that differ only in letter case, or in how an accent is encoded, are
/// the same.
#[derive(Clone, Debug)]
pub struct Metadata {
    path: PathBuf,
    header: Vec<String>,
    rows: Vec<Record>,
    id_column: usize,
    separator: u8,
    decimal_mark: Option<DecimalMark>,
    /// The columns that the file declares to hold labels, even if those are numbers.
    pub(crate) categorical: Vec<String>,
}

#[derive(Clone, Debug)]
struct Record {
    line: u64,
    cells: Vec<String>,
}

impl Metadata {
    pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Self, ReadError> {
        let wanted = options.metadata_sheet.as_deref();
        let rows = Rows::open(path, &["metadata.tsv"], (wanted, Part::MetadataSheet), options)?;
        let sheets = if wanted.is_none() { rows.sheets().to_vec() } else { Vec::new() };
        Self::from_rows(rows, options)
            .map_err(|error| error.among_sheets(Part::MetadataSheet, &sheets))
    }

    /// The named `columns` that a table's own file has for its `samples`, if there are any.
    pub(crate) fn embedded(
        path: &Path,
        samples: &[String],
        mut columns: Vec<(String, Vec<String>)>,
    ) -> Option<Self> {
        columns.retain(|(_, cells)| cells.len() == samples.len());
        let record = |(sample, id): (usize, &String)| {
            let cells = columns.iter().map(|(_, cells)| cells[sample].trim().to_owned());
            Record { line: 0, cells: [id.clone()].into_iter().chain(cells).collect() }
        };
        (!columns.is_empty()).then(|| Self {
            path: path.into(),
            header: [String::new()]
                .into_iter()
                .chain(columns.iter().map(|(name, _)| name.clone()))
                .collect(),
            rows: samples.iter().enumerate().map(record).collect(),
            id_column: 0,
            separator: b',',
            decimal_mark: Some(DecimalMark::Point),
            categorical: Vec::new(),
        })
    }

    fn from_rows(rows: Rows, options: &ReadOptions) -> Result<Self, ReadError> {
        let mut sheet = Sheet::new(rows)?;
        let (mut row, mut rows) = (Row::default(), Vec::new());
        while sheet.read(&mut row)? {
            rows.push(Record { line: row.line, cells: row.cells().map(String::from).collect() });
        }
        let (header, separator) = (sheet.header, sheet.rows.separator);
        Ok(Self {
            path: sheet.rows.path,
            header,
            rows,
            id_column: 0,
            separator,
            decimal_mark: options.decimal_mark,
            categorical: sheet.categorical,
        })
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.header
    }

    /// The sample IDs.
    pub fn samples(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.cells(self.id_column)
    }

    /// A column as labels, each spelled as it most often is.
    pub fn factor(&self, name: &str) -> Result<Factor, ReadError> {
        let column = self.complete_column(name)?;
        Ok(self.spelled(column, &Partition::new(self.cells(column).map(fold_label))))
    }

    /// Puts samples that agree in all of the named columns in one part.
    pub fn partition(&self, names: &[impl AsRef<str>]) -> Result<Partition, ReadError> {
        let factors: Vec<_> =
            names.iter().map(|name| self.factor(name.as_ref())).collect::<Result<_, _>>()?;
        let labels = |sample| Vec::from_iter(factors.iter().map(|factor| factor.label(sample)));
        Ok(Partition::new((0..self.rows.len()).map(labels)))
    }

    /// A column as labels or numbers. Unless `kind` or the file says, numbers with more than two distinct values
    /// are continuous, anything else is categorical, and numbers with a few stray words are refused.
    pub fn variable(&self, name: &str, kind: Option<VariableKind>) -> Result<Variable, ReadError> {
        let column = self.complete_column(name)?;
        let kind = kind.or(self
            .categorical
            .contains(&self.header[column])
            .then_some(VariableKind::Categorical));
        let mut numbers = Numbers::new(self.decimal_mark, self.separator);
        let is_word = |row: &&Record| numbers.push(&row.cells[column], row.line).is_none();
        let words = Vec::from_iter(self.rows.iter().filter(is_word));

        if let Some(first) = words.first() {
            let (samples, distinct) =
                (self.rows.len(), Partition::new(self.cells(column)).part_count());
            let are_stray =
                5 * words.len() <= samples || 2 * words.len() < samples && distinct > 10;
            if kind.map_or(!are_stray, |kind| kind == VariableKind::Categorical) {
                return self.factor(name).map(Variable::Categorical);
            }
            let words = excerpt(BTreeSet::from_iter(words.iter().map(|row| &row.cells[column])), 5);
            return Err(ReadError::at(
                &self.path,
                first.line,
                Problem::StrayWords { column: name.into(), words },
            ));
        }
        if kind == Some(VariableKind::Categorical) {
            return self.factor(name).map(Variable::Categorical);
        }
        let values =
            numbers.finish().map_err(|(line, problem)| ReadError::at(&self.path, line, problem))?;
        let values = Variable::Continuous(values);
        Ok(match values.partition() {
            // By value, so that 1 and 1.0 are one group.
            groups if kind.is_none() && groups.part_count() <= 2 => {
                Variable::Categorical(self.spelled(column, &groups))
            }
            _ => values,
        })
    }

    /// Names each part after its most frequent spelling in `column`.
    fn spelled(&self, column: usize, parts: &Partition) -> Factor {
        let name = |members: &Vec<usize>| {
            let spellings = Factor::new(
                members.iter().map(|&row| String::from_iter(self.rows[row].cells[column].nfc())),
            );
            let counted = spellings.partition().sizes().iter().map(Reverse).zip(spellings.levels());
            counted.min().map(|(_, spelling)| spelling.clone()).unwrap_or_default()
        };
        let names = Vec::from_iter(parts.members().iter().map(name));
        Factor::new(parts.parts().iter().map(|&part| &names[part as usize]))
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
        Err(ReadError::new(&self.path, problem))
    }

    fn complete_column(&self, name: &str) -> Result<usize, ReadError> {
        let column = self.column(name)?;
        let Some(row) = self.rows.iter().find(|row| is_missing(&row.cells[column])) else {
            return Ok(column);
        };
        let problem = Problem::MissingValue {
            sample: row.cells[self.id_column].clone(),
            column: name.into(),
        };
        Err(ReadError::at(&self.path, row.line, problem))
    }

    pub(crate) fn cells(&self, column: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rows.iter().map(move |row| row.cells[column].as_str())
    }

    pub(crate) fn is_missing(&self, row: usize, column: usize) -> bool {
        is_missing(&self.rows[row].cells[column])
    }

    /// Takes the sample IDs from `column`.
    pub(crate) fn identify_by(&mut self, column: usize) -> Result<(), ReadError> {
        self.id_column = column;
        check_rows(self.samples().zip(self.rows.iter().map(|row| row.line)))
            .map_err(|(line, problem)| ReadError::at(&self.path, line, problem))
    }

    /// The given rows, in the given order.
    pub(crate) fn select(self, rows: &[usize]) -> Self {
        Self { rows: rows.iter().map(|&row| self.rows[row].clone()).collect(), ..self }
    }
}

/// A full stop after a word is a slip of typing, or of autocorrection.
fn fold_label(text: &str) -> String {
    fold(text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(text))
}

/// The form in which names and labels are compared.
fn fold(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace());
    String::from_iter(words.join(" ").nfkc()).to_lowercase()
}
