//! Draws from the multivariate distributions that the scenarios share.

use faer::{Mat, MatRef, Side};
use rand::RngExt;
use rand_distr::{Binomial, Distribution, Gamma, Open01, StandardNormal};
use ratiomics_core::{Generator, Matrix};
use ratiomics_phylo::{Node, Tree};
use ratiomics_transform::Composition;

pub(crate) fn normal(generator: &mut Generator) -> f64 {
    generator.sample(StandardNormal)
}

/// The proportions that have these logarithms, up to a constant in each row.
pub(crate) fn proportions(logs: &Matrix) -> Matrix {
    Composition::from_clr(logs).expect("generators draw finite logarithms").proportions()
}

/// The logarithm of a gamma variate. Closing the exponentials of such gives a Dirichlet draw.
///
/// For small shapes the variate itself underflows, so this uses Γ(a) = Γ(a + 1) × U^(1/a).
pub(crate) fn log_gamma(shape: f64, generator: &mut Generator) -> f64 {
    let boosted: f64 = Gamma::new(shape + 1.0, 1.0).expect("shapes are positive").sample(generator);
    boosted.ln() + generator.sample::<f64, _>(Open01).ln() / shape
}

/// Spreads `depth` reads over `counts` by the multinomial distribution.
pub(crate) fn multinomial(
    proportions: &[f64],
    mut depth: u64,
    counts: &mut [f64],
    generator: &mut Generator,
) {
    // Summed from the end, so that the last chance is exactly 1.
    let mut remaining = 0.0;
    for (count, proportion) in counts.iter_mut().zip(proportions).rev() {
        remaining += proportion;
        *count = if remaining > 0.0 { proportion / remaining } else { 0.0 };
    }
    for count in counts {
        let reads =
            Binomial::new(depth, *count).expect("chances are within [0, 1]").sample(generator);
        (*count, depth) = (reads as f64, depth - reads);
    }
}

/// A tree that joins random pairs of `tips`, with uniform branch lengths.
pub(crate) fn coalescent(tips: &[String], generator: &mut Generator) -> Tree {
    let mut nodes =
        Vec::from_iter(tips.iter().map(|label| Node { label: label.clone(), ..Node::default() }));
    let mut open = Vec::from_iter(0..nodes.len());
    while open.len() > 1 {
        for _ in 0..2 {
            let child = open.swap_remove(generator.random_range(0..open.len()));
            (nodes[child].parent, nodes[child].length) =
                (Some(nodes.len()), Some(generator.random()));
        }
        open.push(nodes.len());
        nodes.push(Node::default());
    }
    Tree::new(nodes).expect("the tips differ, and all are joined")
}

/// A multivariate normal distribution with mean zero, held as its eigendecomposition.
#[derive(Clone, Debug)]
pub(crate) struct Gaussian {
    axes: Mat<f64>,
    /// The variance along each axis, in rising order.
    variances: Vec<f64>,
}

impl Gaussian {
    /// Takes the nearest covariance matrix to a symmetric one, by zeroing negative eigenvalues.
    pub fn nearest(symmetric: MatRef<f64>) -> Self {
        let eigen = symmetric.self_adjoint_eigen(Side::Lower).expect("the matrix is finite");
        let variances = eigen.S().column_vector().iter().map(|value| value.max(0.0)).collect();
        Self { axes: eigen.U().to_owned(), variances }
    }

    /// The distributions with covariances `base` and `base` + `noise`, made symmetric and positive
    /// semidefinite. One ridge then keeps both away from singular.
    pub fn plain_and_noisy(base: &Matrix, noise: &Matrix) -> [Self; 2] {
        let size = base.row_count();
        let noisy = Matrix::from_fn(size, size, |j, k| {
            base[(j, k)] + noise[(j, k)].midpoint(noise[(k, j)])
        });
        let mut both = [base, &noisy].map(|covariance| Self::nearest(covariance.view()));
        let ridge = both[0].variances[0].min(both[1].variances[0]) + 0.05;
        both.iter_mut().flat_map(|one| &mut one.variances).for_each(|variance| *variance += ridge);
        both
    }

    /// One row for each sample.
    pub fn draw(&self, samples: usize, generator: &mut Generator) -> Matrix {
        let dimensions = self.variances.len();
        let scores = Matrix::from_fn(samples, dimensions, |_, axis| {
            self.variances[axis].sqrt() * normal(generator)
        });
        scores.times(self.axes.transpose())
    }
}
