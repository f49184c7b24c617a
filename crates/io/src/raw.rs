//! A table as it stands in its file.

use std::collections::{HashMap, HashSet};

use ratiomics_core::DataError;

use crate::error::shorten;
use crate::number::is_missing;
use crate::values::Values;
use crate::{Axis, Metadata, Problem, Taxonomy};

/// A table of which it may not yet be known whether rows or columns are the samples.
pub(crate) struct RawTable {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub values: Values,
    /// Where its format has the samples, if it has a convention.
    pub samples_in: Option<Axis>,
    /// What the file says of its features.
    pub taxonomy: Taxonomy,
    /// What the file says of its samples.
    pub metadata: Option<Metadata>,
}

impl RawTable {
    pub fn new(
        rows: Vec<String>,
        columns: Vec<String>,
        values: Values,
        samples_in: Option<Axis>,
    ) -> Result<Self, Problem> {
        DataError::check_shape("row IDs", values.shape().0, rows.len())?;
        DataError::check_shape("column IDs", values.shape().1, columns.len())?;
        Ok(Self {
            rows,
            columns,
            values,
            samples_in,
            taxonomy: Taxonomy::default(),
            metadata: None,
        })
    }

    /// [`RawTable::new`] for a format whose reader has no lines to report on, and so checks nothing.
    pub fn checked(
        rows: Vec<String>,
        columns: Vec<String>,
        values: Values,
        samples_in: Axis,
    ) -> Result<Self, Problem> {
        let trimmed = |ids: Vec<String>| Vec::from_iter(ids.iter().map(|id| id.trim().to_owned()));
        let table = Self::new(trimmed(rows), trimmed(columns), values, Some(samples_in))?;
        for axis in [Axis::Rows, Axis::Columns] {
            let (mut seen, name) =
                (HashSet::new(), if axis == samples_in { "sample" } else { "feature" });
            if let Some(id) = table.ids(axis).iter().find(|id| !seen.insert(*id)) {
                return Err(DataError::DuplicateId { axis: name, id: shorten(id) }.into());
            }
        }
        let mut flawed = None;
        table.values.for_each(|row, column, value| {
            if !(0.0..=f64::MAX).contains(&value) {
                flawed.get_or_insert((row, column, value));
            }
        });
        let Some((row, column, value)) = flawed else { return Ok(table) };
        Err(bad_count(
            &table.rows[row],
            &table.columns[column],
            &value.to_string(),
            Some(value).filter(|value| value.is_finite()),
        ))
    }

    pub fn ids(&self, axis: Axis) -> &[String] {
        match axis {
            Axis::Rows => &self.rows,
            Axis::Columns => &self.columns,
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            values: self.values.transposed(),
            samples_in: None,
            ..self
        }
    }

    /// Keeps the rows or the columns whose positions pass `is_kept`.
    pub fn retain(&mut self, axis: Axis, is_kept: impl Fn(usize) -> bool) {
        let [rows, columns] = [Axis::Rows, Axis::Columns].map(|own| {
            Vec::from_iter((0..self.ids(own).len()).map(|place| own != axis || is_kept(place)))
        });
        self.values.retain(&rows, &columns);
        for (ids, marks) in [(&mut self.rows, rows), (&mut self.columns, columns)] {
            let mut marks = marks.into_iter();
            ids.retain(|_| marks.next() == Some(true));
        }
    }

    /// Leaves out a last row or column that sums up the others, as spreadsheets often have.
    pub fn drop_totals(&mut self, notes: &mut Vec<String>) {
        for (axis, name) in [(Axis::Rows, "row"), (Axis::Columns, "column")] {
            let [_, _, .., id] = self.ids(axis) else { continue };
            if !id.is_empty()
                && !["total", "sum"].iter().any(|word| id.to_lowercase().contains(word))
            {
                continue;
            }
            // For each line across, the sum of the rest and the last value.
            let (last, mut sums) =
                (self.ids(axis).len() - 1, vec![[0.0; 2]; self.rows.len().max(self.columns.len())]);
            self.values.for_each(|row, column, value| {
                let (along, across) =
                    if axis == Axis::Rows { (row, column) } else { (column, row) };
                sums[across][usize::from(along == last)] += value;
            });
            // Wide enough for percentages that were rounded when saved.
            if sums.iter().all(|[rest, last]| (rest - last).abs() <= 0.01 * last) {
                notes.push(format!("left out {name} {id:?}, which sums the others"));
                self.retain(axis, |place| place != last);
            }
        }
    }
}

pub(crate) fn bad_count(row: &str, column: &str, text: &str, value: Option<f64>) -> Problem {
    let [row, column, text] = [row, column, text].map(shorten);
    match value {
        Some(_) => Problem::NegativeCount { row, column, text },
        None if is_missing(&text) => Problem::MissingCount { row, column, text },
        None => Problem::NotACount { row, column, text },
    }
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
