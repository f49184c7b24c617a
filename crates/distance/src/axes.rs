//! The first principal coordinates, in quadratic time where all of them would take cubic.

use faer::Side;
use rand::RngExt;
use ratiomics_core::{Matrix, Partition, Seed, summary};
use ratiomics_model::ModelMatrix;

use crate::ordination::NEGLIGIBLE;
use crate::{DistanceError, Kernel};

/// An axis v has converged when |Gv − λv| is below this fraction of the largest λ.
const TOLERANCE: f64 = 1e-7;
const ROUNDS_BETWEEN_CHECKS: usize = 4;

/// The longest axes of an [`crate::Ordination`].
#[derive(Clone, Debug, PartialEq)]
pub struct LeadingAxes {
    /// One row for each sample, and one column for each axis. Its largest coordinate is positive.
    pub coordinates: Matrix,
    /// Each axis's proportion of the total sum of squares, on the same scale as PERMANOVA's R².
    pub proportions: Vec<f64>,
}

impl Kernel {
    /// At most `count` real axes, by block Lanczos iteration.
    pub fn leading_axes(&self, count: usize) -> Result<LeadingAxes, DistanceError> {
        let (samples, mut generator) = (self.sample_count(), Seed::DEFAULT.generator());
        let (whole, count) = (Partition::whole(samples), count.min(samples));
        let mut block = Matrix::from_fn(count, samples, |_, _| generator.random());
        let (mut basis, mut images) = (ModelMatrix::new(&whole), Matrix::zeros(0, samples));
        loop {
            for _ in 0..ROUNDS_BETWEEN_CHECKS {
                block.rows().for_each(|vector| _ = basis.push(vector.to_vec()));
                block = self.images(&stacked(&basis.columns()[images.row_count()..], samples));
                block.rows().for_each(|image| images.push_row(image));
            }
            let (axes, error) = best_within(&stacked(basis.columns(), samples), &images, count)?;
            // With nothing new to add, the basis holds the axes exactly.
            if error <= TOLERANCE || block.row_count() == 0 {
                let total = self.within(&whole);
                let proportions =
                    axes.rows().map(|axis| summary::dot(axis, axis) / total).collect();
                return Ok(LeadingAxes { coordinates: axes.transposed(), proportions });
            }
        }
    }
}

fn stacked(vectors: &[Vec<f64>], samples: usize) -> Matrix {
    Matrix::from_fn(vectors.len(), samples, |vector, sample| vectors[vector][sample])
}

/// The longest axes that orthonormal rows can make up, one in each row, and their largest error.
fn best_within(
    basis: &Matrix,
    images: &Matrix,
    count: usize,
) -> Result<(Matrix, f64), DistanceError> {
    let (mut axes, mut error) = (Matrix::zeros(0, basis.column_count()), 0.0_f64);
    if basis.row_count() == 0 {
        return Ok((axes, error));
    }
    let projected = basis.times(images.view().transpose());
    let eigen = projected
        .view()
        .self_adjoint_eigen(Side::Lower)
        .map_err(|_| DistanceError::NoConvergence)?;
    let (rising, largest) = (eigen.S().column_vector(), eigen.S()[basis.row_count() - 1]);
    for place in
        (0..rising.nrows()).rev().take(count).filter(|&place| rising[place] > NEGLIGIBLE * largest)
    {
        let weights = Matrix::from_view(eigen.U().col(place).transpose().as_mat());
        let [vector, image] = [basis, images].map(|rows| weights.times(rows.view()));
        let gaps = image
            .values()
            .iter()
            .zip(vector.values())
            .map(|(image, x)| (image - rising[place] * x).powi(2));
        error = error.max(gaps.sum::<f64>().sqrt() / largest);
        let length = rising[place].sqrt() * summary::dominant_sign(vector.values().iter().copied());
        axes.push_row(vector.map(|x| x * length).values());
    }
    Ok((axes, error))
}
