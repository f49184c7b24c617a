//! The meeting point of [`Matrix`] and faer.
//!
//! faer's own threads would change the last bits of a result with their number. Work is split here
//! instead, into pieces of a fixed size.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use rayon::prelude::*;

use crate::Matrix;

const STRIP: usize = 192;

impl Matrix {
    /// A view for faer.
    pub fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(self.values(), self.row_count(), self.column_count())
    }

    /// A copy of one of faer's matrices.
    pub fn from_view(view: MatRef<f64>) -> Self {
        Self::from_fn(view.nrows(), view.ncols(), |row, column| view[(row, column)])
    }

    /// Overwrites `product` with this matrix times `other`, on the calling thread.
    pub fn multiply_into(&self, other: MatRef<f64>, product: &mut Self) {
        let (rows, columns) = (product.row_count(), product.column_count());
        let product = MatMut::from_row_major_slice_mut(product.values_mut(), rows, columns);
        matmul(product, Accum::Replace, self.view(), other, 1.0, Par::Seq);
    }

    /// This matrix times `other`, on the calling thread.
    pub fn times(&self, other: MatRef<f64>) -> Self {
        let mut product = Self::zeros(self.row_count(), other.ncols());
        self.multiply_into(other, &mut product);
        product
    }

    /// `scale` times the products of all pairs of columns, exactly symmetric.
    pub fn column_products(&self, scale: f64) -> Self {
        let size = self.column_count();
        let mut products = Self::zeros(size, size);
        products.values_mut().par_chunks_mut((STRIP * size).max(1)).enumerate().for_each(
            |(strip, values)| {
                let (first, rows) = (strip * STRIP, values.len() / size);
                let lower = MatMut::from_row_major_slice_mut(values, rows, size)
                    .subcols_mut(0, first + rows);
                let (own, earlier) =
                    (self.view().subcols(first, rows), self.view().subcols(0, first + rows));
                matmul(lower, Accum::Replace, own.transpose(), earlier, scale, Par::Seq);
            },
        );
        // In tiles, so that both the reads and the writes stay in cache.
        let values = products.values_mut();
        for first in (0..size).step_by(32) {
            for column in 0..size.min(first + 32) {
                for row in first.max(column + 1)..size.min(first + 32) {
                    values[column * size + row] = values[row * size + column];
                }
            }
        }
        products
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn column_products_span_strips() {
        let matrix = Matrix::from_fn(3, 450, |row, column| ((row + 2) * column % 11) as f64);
        let product = |j, k| matrix.column(j).zip(matrix.column(k)).map(|(x, y)| 2.0 * x * y).sum();
        assert!(matrix.column_products(2.0) == Matrix::from_fn(450, 450, product));
    }

    /// Any dependency could turn faer's threads back on.
    #[test]
    fn faer_runs_on_the_calling_thread() {
        assert!(matches!(faer::get_global_parallelism(), Par::Seq));
    }
}
