use std::ops::{Index, IndexMut};

use crate::DataError;

/// A dense matrix stored row by row. In data matrices, rows are samples.
///
/// This is only a container: for linear algebra, view [`Matrix::values`] through the library of
/// your choice. Like a slice, it panics on an index out of bounds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    values: Vec<f64>,
}

impl Matrix {
    /// Takes `rows × columns` values, first row first.
    pub fn new(rows: usize, columns: usize, values: Vec<f64>) -> Result<Self, DataError> {
        DataError::check_shape("values", rows.saturating_mul(columns), values.len())?;
        Ok(Self { rows, columns, values })
    }

    /// Copies rows of equal length.
    pub fn from_rows(rows: impl IntoIterator<Item: AsRef<[f64]>>) -> Result<Self, DataError> {
        let mut matrix = Self::default();
        for row in rows {
            let row = row.as_ref();
            if matrix.rows == 0 {
                matrix.columns = row.len();
            }
            DataError::check_shape("values in each row", matrix.columns, row.len())?;
            matrix.push_row(row);
        }
        Ok(matrix)
    }

    /// Calls `value(row, column)` for each cell, row by row.
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut value: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(row, column)));
        }
        Self { rows, columns, values }
    }

    /// A matrix of zeros.
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    /// Adds a row at the end. Panics unless it has a value for each column.
    pub fn push_row(&mut self, row: &[f64]) {
        assert_eq!(row.len(), self.columns, "one value for each column");
        self.values.extend_from_slice(row);
        self.rows += 1;
    }

    /// The number of rows.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn column_count(&self) -> usize {
        self.columns
    }

    /// Every value, first row first.
    #[inline]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Every value, first row first.
    #[inline]
    pub fn values_mut(&mut self) -> &mut [f64] {
        &mut self.values
    }

    /// One row.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.columns..][..self.columns]
    }

    /// One row.
    #[inline]
    pub fn row_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.columns..][..self.columns]
    }

    /// The rows in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        (0..self.rows).map(|row| self.row(row))
    }

    /// The values of one column.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        (0..self.rows).map(move |row| self[(row, column)])
    }

    /// A copy with rows and columns exchanged.
    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        self.transpose_from(0, &mut transposed);
        transposed
    }

    /// [`Matrix::transposed`], but giving up its own memory as it fills the new one's. The system
    /// lends zeroed pages only once they are written, so a large matrix is never held twice.
    pub fn into_transposed(mut self) -> Self {
        let (mut transposed, strip) =
            (Self::zeros(self.columns, self.rows), self.rows.div_ceil(64).max(256));
        while self.rows > 0 {
            let first = self.rows.saturating_sub(strip);
            self.transpose_from(first, &mut transposed);
            self.rows = first;
            self.values.truncate(first * self.columns);
            self.values.shrink_to_fit();
        }
        transposed
    }

    /// Writes the rows from `start` on into their columns of `transposed`.
    fn transpose_from(&self, start: usize, transposed: &mut Self) {
        // In tiles, so that both the reads and the writes stay in cache.
        const TILE: usize = 64;
        for left in (0..self.columns).step_by(TILE) {
            for top in (start..self.rows).step_by(TILE) {
                let rows = top..self.rows.min(top + TILE);
                for column in left..self.columns.min(left + TILE) {
                    let values =
                        self.values[top * self.columns + column..].iter().step_by(self.columns);
                    transposed.row_mut(column)[rows.clone()]
                        .iter_mut()
                        .zip(values)
                        .for_each(|(to, from)| *to = *from);
                }
            }
        }
    }

    /// Keeps the rows and the columns that are marked, without a copy. Panics unless each has a mark.
    pub fn retain(&mut self, rows: &[bool], columns: &[bool]) {
        assert_eq!(
            (rows.len(), columns.len()),
            (self.rows, self.columns),
            "one mark for each row and column"
        );
        let [height, width] =
            [rows, columns].map(|marks| marks.iter().filter(|&&is_kept| is_kept).count());
        if (height, width) != (self.rows, self.columns) {
            let mut marks =
                rows.iter().flat_map(|&row| columns.iter().map(move |&column| row && column));
            self.values.retain(|_| marks.next() == Some(true));
            self.values.shrink_to_fit();
            (self.rows, self.columns) = (height, width);
        }
    }

    /// A copy of the given rows and columns, in the given order.
    pub fn select(&self, rows: &[usize], columns: &[usize]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * columns.len());
        for row in rows.iter().map(|&row| self.row(row)) {
            values.extend(columns.iter().map(|&column| row[column]));
        }
        Self { rows: rows.len(), columns: columns.len(), values }
    }

    /// Checks that no value is infinite or NaN.
    pub fn check_finite(&self) -> Result<(), DataError> {
        let Some((row, column)) = self.find(|value| !value.is_finite()) else { return Ok(()) };
        Err(DataError::NotFiniteCell {
            row: row + 1,
            column: column + 1,
            value: self[(row, column)],
        })
    }

    /// The given rows, in the given order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        self.select(rows, &Vec::from_iter(0..self.columns))
    }

    /// The given columns, in the given order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        self.select(&Vec::from_iter(0..self.rows), columns)
    }

    /// Builds a matrix of `columns` columns by letting `fill` turn each row into a new one, which
    /// starts as zeros.
    pub fn map_rows(&self, columns: usize, mut fill: impl FnMut(&[f64], &mut [f64])) -> Self {
        let mut mapped = Self::zeros(self.rows, columns);
        for (index, row) in self.rows().enumerate() {
            fill(row, mapped.row_mut(index));
        }
        mapped
    }

    /// Applies `function` to every value.
    pub fn map(mut self, mut function: impl FnMut(f64) -> f64) -> Self {
        for value in &mut self.values {
            *value = function(*value);
        }
        self
    }

    /// The row and column of the first value that satisfies `predicate`.
    pub fn find(&self, predicate: impl Fn(f64) -> bool) -> Option<(usize, usize)> {
        let position = self.values.iter().position(|&value| predicate(value))?;
        Some((position / self.columns, position % self.columns))
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.row(row)[column]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.row_mut(row)[column]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn transposes_across_tiles() {
        let matrix = Matrix::from_fn(70, 3, |row, column| (3 * row + column) as f64);
        let expected = Matrix::from_fn(3, 70, |row, column| (3 * column + row) as f64);
        assert_eq!(matrix.transposed(), expected);
    }

    #[test]
    fn refuses_a_wrong_shape() {
        assert!(Matrix::new(2, 2, vec![0.0; 3]).is_err());
        assert!(Matrix::from_rows([vec![1.0], vec![1.0, 2.0]]).is_err());
    }
}
