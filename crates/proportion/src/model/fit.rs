//! What a fit of the model tells, besides its covariance.

use ratiomics_core::{CountTable, Matrix, summary};

use super::em::Em;
use crate::features::check_table;
use crate::{GlassoFit, Penalty, ProportionError};

/// The distribution of the samples' depths.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LogNormal {
    /// The mean of the logarithms.
    pub mean: f64,
    /// Their standard deviation.
    pub standard_deviation: f64,
}

/// One fit along a path of penalties.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathPoint {
    /// λ.
    pub penalty: Penalty,
    /// The non-zero pairs of the precision matrix.
    pub edges: usize,
    /// The extended BIC, up to a constant.
    pub ebic: f64,
}

/// The parameters of a converged model, besides its covariance.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelFit {
    /// The mean centred log-ratio of each feature.
    pub mean: Vec<f64>,
    /// The depths.
    pub depth: LogNormal,
    /// The EM iterations, over the whole path.
    pub iterations: usize,
    /// The chosen penalty and its fit, if there was a graphical lasso.
    pub lasso: Option<(Penalty, GlassoFit)>,
    /// Every penalty that was tried.
    pub path: Vec<PathPoint>,
}

impl ModelFit {
    pub(super) fn new(table: &CountTable, em: &Em) -> Self {
        let logs = Vec::from_iter(table.depths().into_iter().map(f64::ln));
        let depth = LogNormal {
            mean: summary::mean(&logs),
            standard_deviation: summary::standard_deviation(&logs),
        };
        Self {
            mean: em.prior.mean.clone(),
            depth,
            iterations: em.iterations,
            lasso: None,
            path: Vec::new(),
        }
    }
}

pub(super) fn check_counts(table: &CountTable) -> Result<&Matrix, ProportionError> {
    check_table(table)?;
    if table.holds_counts() { Ok(table.values()) } else { Err(ProportionError::NeedsCounts) }
}
