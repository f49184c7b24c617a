//! A table as it was given, before it is oriented and joined.

use std::collections::HashSet;

use ratiomics_core::{CountTable, DataError, pairs};

use crate::excerpt::shorten;
use crate::missing::is_missing;
use crate::values::Values;
use crate::{Axis, DataProblem, Metadata, Taxonomy, excerpt};

/// A table of which it may not yet be known whether rows or columns are the samples.
#[derive(Clone, Debug)]
pub struct RawTable {
    /// What errors call it.
    pub origin: String,
    /// The ID of each row.
    pub rows: Vec<String>,
    /// The ID of each column.
    pub columns: Vec<String>,
    /// The numbers.
    pub values: Values,
    /// Where its format has the samples, if it has a convention.
    pub samples_in: Option<Axis>,
    /// What the file says of its features.
    pub taxonomy: Taxonomy,
    /// What the file says of its samples.
    pub metadata: Option<Metadata>,
    /// Whether MetaPhlAn wrote it.
    pub is_metaphlan: bool,
    /// The line and first cell of a header that could as well be a row of counts.
    pub doubtful_header: Option<(u64, String)>,
}

impl From<CountTable> for RawTable {
    fn from(table: CountTable) -> Self {
        let (samples, features, values) = table.into_inner();
        Self::new(samples, features, Values::Dense(values), Some(Axis::Rows))
            .expect("a table has an ID for each row and column")
    }
}

impl RawTable {
    /// Checks that there is an ID for each row and column.
    pub fn new(
        rows: Vec<String>,
        columns: Vec<String>,
        values: Values,
        samples_in: Option<Axis>,
    ) -> Result<Self, DataProblem> {
        DataError::check_shape("row IDs", values.shape().0, rows.len())?;
        DataError::check_shape("column IDs", values.shape().1, columns.len())?;
        Ok(Self {
            origin: "the table".into(),
            rows,
            columns,
            values,
            samples_in,
            taxonomy: Taxonomy::default(),
            metadata: None,
            is_metaphlan: false,
            doubtful_header: None,
        })
    }

    /// [`RawTable::new`] for a format whose reader has no lines to report on, and so checks nothing.
    pub fn checked(
        rows: Vec<String>,
        columns: Vec<String>,
        values: Values,
        samples_in: Axis,
    ) -> Result<Self, DataProblem> {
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

    /// The IDs along one axis.
    pub fn ids(&self, axis: Axis) -> &[String] {
        match axis {
            Axis::Rows => &self.rows,
            Axis::Columns => &self.columns,
        }
    }

    /// Whether it has the same IDs on both sides, and is symmetric about a diagonal of zeros.
    pub(crate) fn holds_distances(&self) -> bool {
        let Values::Dense(matrix) = &self.values else { return false };
        let is_mirrored = |(i, k)| (matrix[(i, k)] - matrix[(k, i)]).abs() <= 1e-6 * matrix[(i, k)];
        self.rows.len() > 1
            && self.rows == self.columns
            && (0..self.rows.len()).all(|i| matrix[(i, i)] == 0.0)
            && pairs::all(self.rows.len()).all(is_mirrored)
    }

    /// With rows and columns exchanged.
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

    /// Leaves out the rows or columns that are marked, with a note that says `what` they are.
    pub(crate) fn leave_out(
        &mut self,
        axis: Axis,
        marks: &[bool],
        what: &str,
        notes: &mut Vec<String>,
    ) {
        if marks.contains(&true) {
            let ids = self.ids(axis).iter().zip(marks).filter(|(_, is_marked)| **is_marked);
            notes.push(format!("left out {what}: {}", excerpt(ids.map(|(id, _)| id), 5)));
            self.retain(axis, |place| !marks[place]);
        }
    }
}

/// What is wrong with a cell that is not an abundance, and has this `value` if it has any.
pub fn bad_count(row: &str, column: &str, text: &str, value: Option<f64>) -> DataProblem {
    let [row, column, text] = [row, column, text].map(shorten);
    match value {
        Some(_) => DataProblem::NegativeCount { row, column, text },
        None if is_missing(&text) => DataProblem::MissingCount { row, column, text },
        None => DataProblem::NotACount { row, column, text },
    }
}
