//! The graphical lasso of a covariance that keeps changing a little, as it does during EM.

use ratiomics_core::{Matrix, summary};

use super::fit::GlassoFit;
use super::solver::Solver;
use crate::{ProportionError, symmetric};

/// Each regression is solved to this fraction of the last sweep's change. At 0.3, EM takes ten times as long.
const SLACK: f64 = 0.01;
/// The last fit meets the optimality conditions to this fraction of the mean variance.
const TOLERANCE: f64 = 1e-6;

/// Takes one sweep for each new covariance. Once that has stopped changing, so have the sweeps, and
/// solving each problem in full on the way would be wasted.
#[derive(Default)]
pub(crate) struct Tracker {
    /// With its penalty, and the largest change of its last sweep.
    latest: Option<(Solver, f64, f64)>,
}

impl Tracker {
    /// An estimate of Θ⁻¹ for this S, which includes any penalty on its diagonal.
    pub fn update(&mut self, target: Matrix, penalty: f64) -> Result<Matrix, ProportionError> {
        if let Some(variable) =
            symmetric::diagonal(&target).iter().position(|&variance| variance <= 0.0)
        {
            return Err(ProportionError::NoVariance(variable + 1));
        }
        let follows = self
            .latest
            .as_mut()
            .is_some_and(|(solver, own, _)| *own == penalty && solver.follow(&target));
        let (mut solver, change) = match self.latest.take() {
            Some((solver, _, change)) if follows => (solver, change),
            other => (
                Solver::new(target, penalty, other.map(|(solver, ..)| solver.warm_start())),
                penalty,
            ),
        };
        let change = solver.sweep(SLACK * change.clamp(1e-8 * penalty, 0.1 * penalty));
        Ok(self.latest.insert((solver, penalty, change)).0.covariance().clone())
    }

    /// The whole solution of the latest problem.
    pub fn solve(&mut self) -> Result<GlassoFit, ProportionError> {
        let (solver, ..) = self.latest.as_mut().expect("EM has at least one iteration");
        solver.solve(TOLERANCE * summary::mean(&symmetric::diagonal(solver.covariance())))
    }
}
