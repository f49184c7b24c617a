//! Conversions between [`Matrix`] and ndarray's arrays.

use ndarray::{Array2, ArrayView2};

use crate::Matrix;

impl From<ArrayView2<'_, f64>> for Matrix {
    /// Copies an array of any memory layout.
    fn from(array: ArrayView2<f64>) -> Self {
        Self::from_fn(array.nrows(), array.ncols(), |row, column| array[(row, column)])
    }
}

impl From<Array2<f64>> for Matrix {
    fn from(array: Array2<f64>) -> Self {
        array.view().into()
    }
}

impl<'a> From<&'a Matrix> for ArrayView2<'a, f64> {
    /// Borrows the values, without a copy.
    fn from(matrix: &'a Matrix) -> Self {
        Self::from_shape((matrix.row_count(), matrix.column_count()), matrix.values())
            .expect("a matrix has a value for each cell")
    }
}

impl From<Matrix> for Array2<f64> {
    fn from(matrix: Matrix) -> Self {
        ArrayView2::from(&matrix).to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_keep_their_places_in_any_layout() {
        let matrix = Matrix::from_fn(2, 3, |row, column| (10 * row + column) as f64);
        let array = Array2::from(matrix.clone());
        assert_eq!(array[(1, 2)], 12.0);
        assert_eq!(Matrix::from(array.t()), matrix.transposed());
        assert_eq!(Matrix::from(array), matrix);
    }
}
