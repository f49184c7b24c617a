use ratiomics_core::{Matrix, pairs, summary};

/// A converged graphical lasso.
#[derive(Clone, Debug, PartialEq)]
pub struct GlassoFit {
    /// Θ, with exact zeros.
    pub precision: Matrix,
    /// The inverse of Θ.
    pub covariance: Matrix,
    pub(super) log_determinant: f64,
}

impl GlassoFit {
    /// The number of pairs with a non-zero entry of Θ.
    pub fn edge_count(&self) -> usize {
        pairs::all(self.precision.row_count()).filter(|&pair| self.precision[pair] != 0.0).count()
    }

    /// The [`extended_bic`] for normal samples with this covariance.
    pub fn extended_bic(&self, sample_covariance: &Matrix, samples: usize) -> f64 {
        let misfit = summary::dot(sample_covariance.values(), self.precision.values());
        let log_likelihood = samples as f64 / 2.0 * (self.log_determinant - misfit);
        extended_bic(log_likelihood, self.edge_count(), samples, self.precision.row_count())
    }
}

/// The extended BIC of a graph (Foygel and Drton 2010) with γ = 0.1. Smaller is better.
pub fn extended_bic(log_likelihood: f64, edges: usize, samples: usize, variables: usize) -> f64 {
    -2.0 * log_likelihood + edges as f64 * ((samples as f64).ln() + 0.4 * (variables as f64).ln())
}
