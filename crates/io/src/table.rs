//! A count table as it stands in its file.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use ratiomics_core::{CountTable, DataError, Matrix};

use crate::error::shorten;
use crate::number::{Numbers, is_missing};
use crate::sheet::Sheet;
use crate::text::{Row, Rows};
use crate::{Axis, Problem, ReadError, ReadOptions};

/// A table of which it is not yet known whether rows or columns are the samples.
pub(crate) struct RawTable {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    values: Matrix,
}

impl RawTable {
    /// Reads a table, and adds to `notes` what of the file it leaves out.
    pub fn read(
        path: &Path,
        options: &ReadOptions,
        notes: &mut Vec<String>,
    ) -> Result<Self, ReadError> {
        let mut sheet = Sheet::new(Rows::open(path, options)?)?;
        let columns = sheet.header[1..].to_vec();
        check_columns(&columns).map_err(|problem| sheet.error(sheet.header_line, problem))?;

        let mut numbers = Numbers::new(options.decimal_mark, sheet.rows.separator);
        let (mut row, mut rows, mut lines) = (Row::default(), Vec::new(), Vec::new());
        while sheet.read(&mut row)? {
            for (text, column) in row.cells().skip(1).zip(&columns) {
                let value = numbers.push(text, row.line);
                if !value.is_some_and(|value| value >= 0.0) {
                    return Err(sheet.error(row.line, bad_count(row.first(), column, text, value)));
                }
            }
            rows.push(row.first().to_owned());
            lines.push(row.line);
        }
        let values = numbers.finish().map_err(|(line, problem)| sheet.error(line, problem))?;
        let values = Matrix::new(rows.len(), columns.len(), values)
            .map_err(|error| ReadError::new(path, error))?;

        let table = Self { rows, columns, values }.without_totals(notes);
        check_rows(table.rows.iter().map(String::as_str).zip(lines))
            .map_err(|(line, problem)| sheet.error(line, problem))?;
        Ok(table.at_one_rank(notes))
    }

    /// MetaPhlAn lists every clade along with all clades below it, which would count each read once
    /// for each rank. Keeps the species, or else the finest rank above them.
    fn at_one_rank(self, notes: &mut Vec<String>) -> Self {
        let Some((axis, (rank, kept))) = [Axis::Rows, Axis::Columns]
            .into_iter()
            .find_map(|axis| Some((axis, finest_rank(self.ids(axis))?)))
        else {
            return self;
        };
        let left_out = self.ids(axis).len() - kept.len();
        notes.push(format!(
            "kept the {} clades of rank {rank}, and left out {left_out} of other ranks",
            kept.len()
        ));
        let all = |ids: &[String]| Vec::from_iter(0..ids.len());
        match axis {
            Axis::Rows => self.select(&kept, &all(&self.columns)),
            Axis::Columns => self.select(&all(&self.rows), &kept),
        }
    }

    fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        let pick =
            |ids: &[String], kept: &[usize]| kept.iter().map(|&index| ids[index].clone()).collect();
        Self {
            rows: pick(&self.rows, rows),
            columns: pick(&self.columns, columns),
            values: self.values.select(rows, columns),
        }
    }

    /// Leaves out a last row or column that sums up the others, as spreadsheets often have.
    fn without_totals(mut self, notes: &mut Vec<String>) -> Self {
        let (height, width) = (self.rows.len(), self.columns.len());
        if is_total(&self.rows, (0..width).map(|column| self.values.column(column))) {
            notes.extend(
                self.rows.pop().map(|id| format!("left out row {id:?}, which sums the others")),
            );
        }
        if is_total(&self.columns, self.values.rows().map(|row| row.iter().copied())) {
            notes.extend(
                self.columns
                    .pop()
                    .map(|id| format!("left out column {id:?}, which sums the others")),
            );
        }
        if (height, width) != (self.rows.len(), self.columns.len()) {
            self.values =
                Matrix::from_fn(self.rows.len(), self.columns.len(), |i, j| self.values[(i, j)]);
        }
        self
    }

    pub fn ids(&self, axis: Axis) -> &[String] {
        match axis {
            Axis::Rows => &self.rows,
            Axis::Columns => &self.columns,
        }
    }

    pub fn oriented(self, samples_in: Axis) -> Result<CountTable, DataError> {
        match samples_in {
            Axis::Rows => CountTable::new(self.rows, self.columns, self.values),
            Axis::Columns => CountTable::new(self.columns, self.rows, self.values.transposed()),
        }
    }
}

/// If `ids` are lineages that all come with their parents, the finest rank and its positions.
fn finest_rank(ids: &[String]) -> Option<(&'static str, Vec<usize>)> {
    let known: HashSet<&str> = ids.iter().map(String::as_str).collect();
    let mut parents = ids.iter().filter_map(|id| id.rsplit_once('|')).peekable();
    parents.peek()?;
    if !parents.all(|(parent, _)| known.contains(parent)) {
        return None;
    }
    ["s__", "g__", "f__", "o__", "c__", "p__"].into_iter().find_map(|rank| {
        let is_of_rank = |&index: &usize| {
            ids[index].rsplit('|').next().is_some_and(|last| last.starts_with(rank))
        };
        let kept = Vec::from_iter((0..ids.len()).filter(is_of_rank));
        (!kept.is_empty()).then_some((rank, kept))
    })
}

/// Whether the last of `ids` is called a total, and ends each of `lines` with the sum of the rest.
fn is_total(ids: &[String], mut lines: impl Iterator<Item: Iterator<Item = f64>>) -> bool {
    let is_named = |id: &String| {
        id.is_empty() || ["total", "sum"].iter().any(|word| id.to_lowercase().contains(word))
    };
    ids.len() > 2
        && ids.last().is_some_and(is_named)
        && lines.all(|line| {
            let (rest, last) = line.fold((0.0, 0.0), |(rest, last), value| (rest + last, value));
            // Wide enough for percentages that were rounded when saved.
            (rest - last).abs() <= 0.01 * last
        })
}

fn bad_count(row: &str, column: &str, text: &str, value: Option<f64>) -> Problem {
    let [row, column, text] = [row, column, text].map(shorten);
    match value {
        Some(_) => Problem::NegativeCount { row, column, text },
        None if is_missing(&text) => Problem::MissingCount { row, column, text },
        None => Problem::NotACount { row, column, text },
    }
}

fn check_columns(ids: &[String]) -> Result<(), Problem> {
    let mut seen = HashMap::new();
    for (second, id) in (2..).zip(ids) {
        if id.is_empty() {
            return Err(Problem::MissingId(format!("column {second}")));
        }
        if let Some(first) = seen.insert(id, second) {
            return Err(Problem::DuplicateColumn { id: shorten(id), first, second });
        }
    }
    Ok(())
}

/// Checks that rows, given with their lines, each have an ID of their own.
pub(crate) fn check_rows<'a>(
    ids: impl Iterator<Item = (&'a str, u64)>,
) -> Result<(), (u64, Problem)> {
    let mut seen = HashMap::new();
    for (id, line) in ids {
        if id.is_empty() {
            return Err((line, Problem::MissingId("this row".into())));
        }
        if let Some(first) = seen.insert(id, line) {
            return Err((line, Problem::DuplicateRow { id: shorten(id), first }));
        }
    }
    Ok(())
}
