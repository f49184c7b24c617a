//! A table's numbers, kept sparse where its file is.

use ratiomics_core::{Matrix, is_count};

use crate::DataProblem;
use crate::limits::MOST_CELLS;

/// One cell of a sparse table.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    /// Its row, from 0.
    pub row: u32,
    /// Its column, from 0.
    pub column: u32,
    /// Its value.
    pub value: f64,
}

/// The numbers of a table.
#[derive(Clone, Debug)]
pub enum Values {
    /// Every cell.
    Dense(Matrix),
    /// Every entry lies within the shape. Entries of one cell add up.
    Sparse {
        /// The numbers of rows and of columns.
        shape: (usize, usize),
        /// The cells that are not 0.
        entries: Vec<Entry>,
    },
}

/// The totals of a table, before any filter of its features.
#[derive(Clone, Debug, PartialEq)]
pub struct Totals {
    /// The total of each sample.
    pub depths: Vec<f64>,
    /// For each feature, the number of samples that have it.
    pub occurrences: Vec<usize>,
    /// Whether every value is a whole number.
    pub holds_counts: bool,
}

impl Totals {
    pub(crate) fn of(matrix: &Matrix) -> Self {
        Self {
            depths: matrix.row_sums(),
            occurrences: matrix.column_occurrences(),
            holds_counts: matrix.holds_counts(),
        }
    }
}

impl Values {
    /// Collects entries, with rows and columns from 0, and leaves out the zeros.
    pub fn sparse(
        shape: (usize, usize),
        cells: impl IntoIterator<Item = (u64, u64, f64)>,
    ) -> Result<Self, DataProblem> {
        let mut values = Self::Sparse { shape, entries: Vec::new() };
        cells.into_iter().try_for_each(|(row, column, value)| values.push(row, column, value))?;
        Ok(values)
    }

    /// Adds to a cell.
    pub fn push(&mut self, row: u64, column: u64, value: f64) -> Result<(), DataProblem> {
        let (rows, columns) = self.shape();
        let within =
            |index: u64, count: usize| u32::try_from(index).ok().filter(|_| index < count as u64);
        let (row, column) = within(row, rows)
            .zip(within(column, columns))
            .ok_or(DataProblem::OutsideMatrix { rows, columns })?;
        match self {
            Self::Dense(matrix) => matrix[(row as usize, column as usize)] += value,
            Self::Sparse { entries, .. } => {
                entries.try_reserve(1).map_err(|_| DataProblem::TooLarge { rows, columns })?;
                entries.extend((value != 0.0).then_some(Entry { row, column, value }));
            }
        }
        Ok(())
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> (usize, usize) {
        match self {
            Self::Dense(matrix) => (matrix.row_count(), matrix.column_count()),
            Self::Sparse { shape, .. } => *shape,
        }
    }

    /// Visits every cell that may not be 0.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, usize, f64)) {
        match self {
            Self::Dense(matrix) => {
                for (row, values) in matrix.rows().enumerate() {
                    values
                        .iter()
                        .enumerate()
                        .for_each(|(column, &value)| visit(row, column, value));
                }
            }
            Self::Sparse { entries, .. } => {
                entries.iter().for_each(|entry| {
                    visit(entry.row as usize, entry.column as usize, entry.value)
                });
            }
        }
    }

    /// With samples in rows.
    pub fn totals(&self) -> Totals {
        if let Self::Dense(matrix) = self {
            return Totals::of(matrix);
        }
        let mut totals = Totals {
            depths: vec![0.0; self.shape().0],
            occurrences: vec![0; self.shape().1],
            holds_counts: true,
        };
        self.for_each(|sample, feature, value| {
            totals.depths[sample] += value;
            totals.occurrences[feature] += 1;
            totals.holds_counts &= is_count(value);
        });
        totals
    }

    /// With rows and columns exchanged.
    pub fn transposed(self) -> Self {
        match self {
            Self::Dense(matrix) => Self::Dense(matrix.into_transposed()),
            Self::Sparse { shape, mut entries } => {
                entries
                    .iter_mut()
                    .for_each(|entry| (entry.row, entry.column) = (entry.column, entry.row));
                Self::Sparse { shape: (shape.1, shape.0), entries }
            }
        }
    }

    /// Keeps the rows and the columns that are marked.
    pub fn retain(&mut self, rows: &[bool], columns: &[bool]) {
        match self {
            Self::Dense(matrix) => matrix.retain(rows, columns),
            Self::Sparse { shape, entries } => {
                let [(row_places, height), (column_places, width)] = [rows, columns].map(places);
                entries.retain(|entry| rows[entry.row as usize] && columns[entry.column as usize]);
                for entry in entries {
                    (entry.row, entry.column) =
                        (row_places[entry.row as usize], column_places[entry.column as usize]);
                }
                *shape = (height, width);
            }
        }
    }

    /// Adds up the columns that have the same target, among `width` targets.
    pub fn merged(&self, targets: &[u32], width: usize) -> Result<Self, DataProblem> {
        let mut merged = zeros(self.shape().0, width)?;
        self.for_each(|row, column, value| merged[(row, targets[column] as usize)] += value);
        Ok(Self::Dense(merged))
    }

    /// Some columns, each as a row.
    pub fn columns(&self, wanted: &[usize]) -> Result<Matrix, DataProblem> {
        let (height, width) = self.shape();
        let (mut columns, mut places) = (zeros(wanted.len(), height)?, vec![None; width]);
        wanted.iter().enumerate().for_each(|(place, &column)| places[column] = Some(place));
        if !wanted.is_empty() {
            self.for_each(|row, column, value| {
                places[column].inspect(|&place| columns[(place, row)] += value);
            });
        }
        Ok(columns)
    }

    /// Every cell, if that many fit in memory.
    pub fn into_dense(self) -> Result<Matrix, DataProblem> {
        if let Self::Dense(matrix) = self {
            return Ok(matrix);
        }
        let mut matrix = zeros(self.shape().0, self.shape().1)?;
        self.for_each(|row, column, value| matrix[(row, column)] += value);
        Ok(matrix)
    }
}

/// The new place of each marked item, and their number.
fn places(marks: &[bool]) -> (Vec<u32>, usize) {
    let mut count = 0;
    let place = |&is_kept: &bool| {
        count += u32::from(is_kept);
        count.saturating_sub(1)
    };
    (marks.iter().map(place).collect(), count as usize)
}

/// Checks that a dense table of this shape is allowed.
pub fn check_cells(rows: usize, columns: usize) -> Result<usize, DataProblem> {
    rows.checked_mul(columns)
        .filter(|&cells| cells <= MOST_CELLS)
        .ok_or(DataProblem::TooLarge { rows, columns })
}

/// Refuses a matrix that is past the limit, or that the system has no memory for.
pub fn zeros(rows: usize, columns: usize) -> Result<Matrix, DataProblem> {
    let (cells, mut values) = (check_cells(rows, columns)?, Vec::new());
    values.try_reserve_exact(cells).map_err(|_| DataProblem::TooLarge { rows, columns })?;
    values.resize(cells, 0.0);
    Ok(Matrix::new(rows, columns, values)?)
}
