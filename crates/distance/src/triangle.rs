//! A value for each pair of samples, multiplied with a whole batch of permutations at once.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};
use ratiomics_core::{Matrix, pairs, simd, summary};

use crate::subsets::Subsets;

/// A batch of this many keeps the product fast, and still shares 999 among four threads.
pub(crate) const BATCH_SIZE: usize = 250;
/// Rows are unpacked this many at a time, so the square matrix is never held.
const STRIP: usize = 48;

/// The strict upper triangle U of a symmetric matrix, in condensed order.
#[derive(Clone, Debug)]
pub(crate) struct Triangle {
    pub samples: usize,
    pub values: Vec<f64>,
}

impl Triangle {
    /// U v for each row v of `vectors`. The sum over pairs of Uᵢₖ vᵢ vₖ is then v · U v.
    pub fn times(&self, vectors: &Matrix) -> Matrix {
        // Tables pay off only when they are shared by many vectors.
        let subsets = (vectors.row_count() >= 64).then(|| Subsets::new(vectors)).flatten();
        subsets.map_or_else(
            || self.times_any(vectors),
            |subsets| subsets.multiply(self.samples, &self.values, simd::level()),
        )
    }

    pub fn times_any(&self, vectors: &Matrix) -> Matrix {
        self.multiply(vectors, false)
    }

    /// (U + Uᵀ) v for each row v of `vectors`.
    pub fn symmetric_times(&self, vectors: &Matrix) -> Matrix {
        self.multiply(vectors, true)
    }

    fn multiply(&self, vectors: &Matrix, is_mirrored: bool) -> Matrix {
        let (samples, count) = (self.samples, vectors.row_count());
        let (mut products, mut panel) = (Matrix::zeros(count, samples), vec![0.0; STRIP * samples]);
        for first in (0..samples.saturating_sub(1)).step_by(STRIP) {
            let (height, width) = (STRIP.min(samples - 1 - first), samples - 1 - first);
            for (row, line) in panel.chunks_exact_mut(width).take(height).enumerate() {
                let start = pairs::index(samples, first + row, first + row + 1);
                line[..row].fill(0.0);
                line[row..].copy_from_slice(&self.values[start..start + width - row]);
            }
            let mut add = |panel: MatRef<f64>, from: usize, to: usize| {
                let product =
                    MatMut::from_row_major_slice_mut(products.values_mut(), count, samples);
                let factor = vectors.view().subcols(from, panel.nrows());
                matmul(
                    product.subcols_mut(to, panel.ncols()),
                    Accum::Add,
                    factor,
                    panel,
                    1.0,
                    Par::Seq,
                );
            };
            let panel = MatRef::from_row_major_slice(&panel[..height * width], height, width);
            add(panel.transpose(), first + 1, first);
            if is_mirrored {
                add(panel, first, first + 1);
            }
        }
        products
    }

    pub fn total(&self) -> f64 {
        summary::sum_by(&self.values, |value| value)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Level;
    use proptest::prelude::*;
    use ratiomics_testkit::{assert_all_close, matrices, seeded};

    use super::*;

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn tables_and_products_equal_the_plain_sums(vectors in matrices(1..5usize, 1..110usize, prop_oneof![Just(-0.3), Just(2.0)])) {
            let samples = vectors.column_count();
            let triangle = Triangle { samples, values: (0..pairs::count(samples)).map(|pair| (pair as f64).sin()).collect() };
            let term = |vector, i, k| triangle.values[pairs::index(samples, i, k)] * vectors[(vector, k)];
            let plain = Matrix::from_fn(vectors.row_count(), samples, |vector, i| (i + 1..samples).map(|k| term(vector, i, k)).sum());
            assert_all_close(triangle.times_any(&vectors).values(), plain.values(), 1e-12);
            for level in [simd::level(), Level::baseline()] {
                assert_all_close(Subsets::new(&vectors).unwrap().multiply(samples, &triangle.values, level).values(), plain.values(), 1e-12);
            }
        }
    }

    #[test]
    fn declines_a_third_value() {
        assert!(Subsets::new(&Matrix::from_rows([[1.0, 2.0, 3.0]]).unwrap()).is_none());
    }
}
