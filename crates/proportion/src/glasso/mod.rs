//! The graphical lasso (Friedman, Hastie and Tibshirani 2008), by block coordinate descent.

mod fit;
mod solver;
mod tracker;

use ratiomics_core::{DataError, Matrix, summary};

pub use self::fit::{GlassoFit, extended_bic};
use self::solver::Solver;
pub(crate) use self::tracker::Tracker;
use crate::{ProportionError, symmetric};

/// The weight λ of the ℓ₁ penalty.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Penalty(f64);

impl Penalty {
    /// Takes a finite value above 0.
    pub fn new(value: f64) -> Result<Self, ProportionError> {
        if value > 0.0 && value.is_finite() {
            Ok(Self(value))
        } else {
            Err(ProportionError::InvalidPenalty(value))
        }
    }

    /// The value.
    pub fn get(self) -> f64 {
        self.0
    }
}

/// `count` penalties that fall in equal ratios from `largest` to `smallest_fraction` of it.
pub fn penalty_path(
    largest: f64,
    smallest_fraction: f64,
    count: usize,
) -> Result<Vec<Penalty>, ProportionError> {
    let fraction =
        |step: usize| smallest_fraction.powf(step as f64 / count.saturating_sub(1).max(1) as f64);
    (0..count).map(|step| Penalty::new(largest * fraction(step))).collect()
}

/// Finds the precision matrix Θ that maximises ln det Θ − tr(SΘ) − λ‖Θ‖₁.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphicalLasso {
    /// Whether the norm includes the diagonal, which adds λ to every variance. Not by default.
    pub penalises_diagonal: bool,
    /// The largest violation of the optimality conditions that a fit may have, as a fraction of the
    /// mean variance; 10⁻⁶ by default.
    pub tolerance: f64,
}

impl Default for GraphicalLasso {
    fn default() -> Self {
        Self { penalises_diagonal: false, tolerance: 1e-6 }
    }
}

impl GraphicalLasso {
    /// Fits a positive semi-definite S with a positive diagonal. A `warm` start is a fit of a
    /// similar S or λ, and changes only the time taken.
    pub fn fit(
        &self,
        sample: &Matrix,
        penalty: Penalty,
        warm: Option<&GlassoFit>,
    ) -> Result<GlassoFit, ProportionError> {
        symmetric::check(sample)?;
        let (size, penalty) = (sample.row_count(), penalty.get());
        DataError::check_shape(
            "variables in the warm start",
            size,
            warm.map_or(size, |fit| fit.precision.row_count()),
        )?;
        let ridge = if self.penalises_diagonal { penalty } else { 0.0 };
        let target = symmetric::add_to_diagonal(sample.clone(), vec![ridge; size]);
        let variances = symmetric::diagonal(&target);
        if let Some(variable) = variances.iter().position(|&variance| variance <= 0.0) {
            return Err(ProportionError::NoVariance(variable + 1));
        }

        let mut whole = GlassoFit {
            precision: Matrix::zeros(size, size),
            covariance: Matrix::zeros(size, size),
            log_determinant: 0.0,
        };
        for members in components(sample, penalty) {
            let block = |matrix: &Matrix| matrix.select(&members, &members);
            let mut solver = Solver::new(
                block(&target),
                penalty,
                warm.map(|fit| (block(&fit.covariance), block(&fit.precision))),
            );
            let fit = solver.solve(self.tolerance * summary::mean(&variances))?;
            whole.log_determinant += fit.log_determinant;
            for (j, k) in (0..members.len()).flat_map(|j| (0..members.len()).map(move |k| (j, k))) {
                whole.precision[(members[j], members[k])] = fit.precision[(j, k)];
                whole.covariance[(members[j], members[k])] = fit.covariance[(j, k)];
            }
        }
        Ok(whole)
    }

    /// Fits each penalty, starting from the one before. Give the largest first.
    pub fn path(
        &self,
        sample: &Matrix,
        penalties: &[Penalty],
    ) -> Result<Vec<GlassoFit>, ProportionError> {
        let mut fits = Vec::new();
        for &penalty in penalties {
            fits.push(self.fit(sample, penalty, fits.last())?);
        }
        Ok(fits)
    }
}

/// The sets of variables linked by covariances above the penalty. Θ has no entry between two sets.
fn components(sample: &Matrix, penalty: f64) -> Vec<Vec<usize>> {
    let (mut unseen, mut components) = (Vec::from_iter(0..sample.row_count()), Vec::new());
    while let Some(first) = unseen.pop() {
        let (mut members, mut visited) = (vec![first], 0);
        while let Some(&member) = members.get(visited) {
            members.extend(
                unseen.extract_if(.., |&mut other| sample[(member, other)].abs() > penalty),
            );
            visited += 1;
        }
        members.sort_unstable();
        components.push(members);
    }
    components
}
