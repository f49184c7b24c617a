use faer::{Mat, Side};
use ratiomics_core::{Matrix, Partition, summary};

use crate::{DistanceError, DistanceMatrix};

/// Axes whose eigenvalue is below this fraction of the largest are rounding.
pub(crate) const NEGLIGIBLE: f64 = 1.5e-8;

/// Samples as points, placed so as to reproduce their distances.
///
/// A distance that is not Euclidean also needs *imaginary* axes: its square is the squared distance
/// along the real axes less that along the imaginary ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Ordination {
    real: Matrix,
    imaginary: Matrix,
}

impl Ordination {
    /// Takes points (rows) that already lie in Euclidean space.
    pub fn of_points(points: Matrix) -> Self {
        Self { imaginary: Matrix::zeros(points.row_count(), 0), real: points }
    }

    /// All principal coordinates (PCoA), longest axis first. For a few, see [`crate::Kernel::leading_axes`].
    pub fn principal(distances: &DistanceMatrix) -> Result<Self, DistanceError> {
        let samples = distances.sample_count();
        if samples > 10_000 {
            return Err(DistanceError::TooManySamples(samples));
        }
        let halves = Matrix::from_fn(samples, samples, |i, k| -0.5 * distances.get(i, k).powi(2));
        let means = Vec::from_iter(halves.rows().map(summary::mean));
        let grand_mean = summary::mean(&means);
        let gower = Mat::from_fn(samples, samples, |i, k| {
            halves[(k, i)] - means[i] - means[k] + grand_mean
        });
        let eigen =
            gower.self_adjoint_eigen(Side::Lower).map_err(|_| DistanceError::NoConvergence)?;

        let rising = Vec::from_iter(eigen.S().column_vector().iter().copied());
        let least = NEGLIGIBLE * rising.last().unwrap_or(&0.0);
        let coordinates = |axes: Vec<usize>| {
            Matrix::from_fn(samples, axes.len(), |sample, axis| {
                eigen.U()[(sample, axes[axis])] * rising[axes[axis]].abs().sqrt()
            })
        };
        Ok(Self {
            real: coordinates((0..samples).rev().filter(|&axis| rising[axis] > least).collect()),
            imaginary: coordinates((0..samples).filter(|&axis| rising[axis] < -least).collect()),
        })
    }

    /// The points of the given samples, in the given order.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self {
            real: self.real.select_rows(samples),
            imaginary: self.imaginary.select_rows(samples),
        }
    }

    /// The points once the centroids of all `strata` are moved to one place.
    pub fn aligned(self, strata: &Partition) -> Self {
        Self { real: strata.align(self.real), imaginary: strata.align(self.imaginary) }
    }

    /// The coordinates on the real axes, one row for each sample.
    pub fn real(&self) -> &Matrix {
        &self.real
    }

    /// The coordinates on the imaginary axes, one row for each sample.
    pub fn imaginary(&self) -> &Matrix {
        &self.imaginary
    }
}
