//! One lasso regression for each variable, over and over.

use faer::linalg::solvers::Solve;
use faer::{Col, Side};
use fearless_simd::dispatch;
use ratiomics_core::{Matrix, pairs, simd, summary};

use super::fit::GlassoFit;
use crate::{ProportionError, symmetric};

const MOST_SWEEPS: usize = 2000;
const MOST_PASSES: usize = 200;
const PASSES_BETWEEN_JUMPS: usize = 4;

/// The problem of one component.
pub(crate) struct Solver {
    /// S, with any penalty on its diagonal.
    target: Matrix,
    penalty: f64,
    /// The estimate W, always positive definite and within λ of S.
    covariance: Matrix,
    /// Row j holds the lasso regression of variable j on the others.
    slopes: Matrix,
}

impl Solver {
    /// Starts from the warm covariance, or the diagonal, brought within λ of S: entry by entry if
    /// that leaves it positive definite, and else along the line to S, which always does.
    pub fn new(target: Matrix, penalty: f64, warm: Option<(Matrix, Matrix)>) -> Self {
        let size = target.row_count();
        let identity = || Matrix::from_fn(size, size, |j, k| f64::from(j == k));
        let (covariance, precision) = warm.unwrap_or_else(|| (identity(), identity()));
        let deviations = Vec::from_iter(symmetric::diagonal(&target).into_iter().map(f64::sqrt));
        let start = symmetric::scaled(symmetric::correlation(covariance).0, &deviations);
        let gap =
            pairs::all(size).map(|pair| (start[pair] - target[pair]).abs()).fold(penalty, f64::max);
        let moved = |step: &dyn Fn(f64) -> f64| {
            Matrix::from_fn(size, size, |j, k| {
                target[(j, k)] + step(start[(j, k)] - target[(j, k)])
            })
        };
        let clipped = Some(moved(&|step| step.clamp(-penalty, penalty)))
            .filter(|clipped| clipped.view().llt(Side::Lower).is_ok());
        Self {
            covariance: clipped.unwrap_or_else(|| moved(&|step| step * penalty / gap)),
            slopes: Matrix::from_fn(size, size, |j, k| {
                if j == k { 0.0 } else { -precision[(j, k)] / precision[(j, j)] }
            }),
            target,
            penalty,
        }
    }

    /// Takes a slightly different S, and moves W along with it. Says whether W could follow.
    pub fn follow(&mut self, target: &Matrix) -> bool {
        let size = target.row_count();
        let moved = Matrix::from_fn(size, size, |j, k| {
            self.covariance[(j, k)] - self.target[(j, k)] + target[(j, k)]
        });
        let is_definite = moved.view().transpose().llt(Side::Lower).is_ok();
        if is_definite {
            (self.covariance, self.target) = (moved, target.clone());
        }
        is_definite
    }

    /// Solves each regression once, to within `slack`, and returns the largest change in W.
    pub fn sweep(&mut self, slack: f64) -> f64 {
        let (level, mut fitted) = (simd::level(), vec![0.0; self.target.row_count()]);
        let changes = (0..fitted.len())
            .map(|variable| dispatch!(level, _ => self.regress(variable, slack, &mut fitted)));
        changes.fold(0.0, f64::max)
    }

    pub fn covariance(&self) -> &Matrix {
        &self.covariance
    }

    /// W and Θ as they stand, to start another solver from.
    pub fn warm_start(&self) -> (Matrix, Matrix) {
        (self.covariance.clone(), self.precision())
    }

    pub fn solve(&mut self, tolerance: f64) -> Result<GlassoFit, ProportionError> {
        let (mut wanted_change, mut last_change) = (tolerance, 0.1 * self.penalty);
        for _ in 0..MOST_SWEEPS {
            // Each regression needs to be only a little more exact than the sweep as a whole.
            last_change = self.sweep(0.01 * last_change.min(0.1 * self.penalty).max(wanted_change));
            if last_change <= wanted_change {
                match self.fit().ok().filter(|fit| self.violation(fit) <= tolerance) {
                    Some(fit) => return Ok(fit),
                    None => wanted_change /= 4.0,
                }
            }
        }
        Err(ProportionError::NotConverged { what: "the graphical lasso", iterations: MOST_SWEEPS })
    }

    /// Solves one variable's lasso, updates its row and column of W, and returns the largest change.
    #[inline(always)]
    fn regress(&mut self, variable: usize, slack: f64, fitted: &mut [f64]) -> f64 {
        let (slopes, target) = (self.slopes.row_mut(variable), self.target.row(variable));
        fitted.fill(0.0);
        for (other, &slope) in slopes.iter().enumerate().filter(|&(_, &slope)| slope != 0.0) {
            add_multiple(fitted, slope, self.covariance.row(other));
        }
        for pass in 1..=MOST_PASSES {
            let mut largest = 0.0_f64;
            for (other, slope) in slopes.iter_mut().enumerate() {
                let gradient = target[other] - fitted[other];
                if other == variable || *slope == 0.0 && gradient.abs() <= self.penalty {
                    continue;
                }
                let row = self.covariance.row(other);
                let pull = gradient + row[other] * *slope;
                let next = (pull - pull.clamp(-self.penalty, self.penalty)) / row[other];
                add_multiple(fitted, next - *slope, row);
                largest = largest.max((next - *slope).abs() * row[other]);
                *slope = next;
            }
            if largest <= slack {
                break;
            }
            if pass % PASSES_BETWEEN_JUMPS == 0 {
                jump(&self.covariance, target, self.penalty, slopes, fitted);
            }
        }

        fitted[variable] = target[variable];
        let changes =
            fitted.iter().zip(self.covariance.row(variable)).map(|(new, old)| (new - old).abs());
        let change = changes.fold(0.0, f64::max);
        self.covariance.row_mut(variable).copy_from_slice(fitted);
        fitted
            .iter()
            .enumerate()
            .for_each(|(other, &value)| self.covariance[(other, variable)] = value);
        change
    }

    /// Θ from the regressions.
    fn precision(&self) -> Matrix {
        let unexplained = |j: usize| {
            self.covariance[(j, j)] - summary::dot(self.covariance.row(j), self.slopes.row(j))
        };
        let unexplained = Vec::from_iter((0..self.target.row_count()).map(unexplained));
        let entry = |j, k| (f64::from(j == k) - self.slopes[(j, k)]) / unexplained[j];
        symmetric::from_fn(unexplained.len(), |j, k| entry(j, k).midpoint(entry(k, j)))
    }

    /// That Θ, with its own inverse.
    fn fit(&self) -> Result<GlassoFit, ProportionError> {
        let precision = self.precision();
        let (covariance, log_determinant) = symmetric::inverse(&precision)?;
        Ok(GlassoFit { precision, covariance, log_determinant })
    }

    /// At the optimum, Θ⁻¹ − S is λ sign(Θ) where Θ is not 0, and within λ where it is.
    fn violation(&self, fit: &GlassoFit) -> f64 {
        let size = self.target.row_count();
        let violation = |cell: (usize, usize)| match fit.covariance[cell] - self.target[cell] {
            gap if cell.0 == cell.1 => gap.abs(),
            gap if fit.precision[cell] == 0.0 => gap.abs() - self.penalty,
            gap => (gap - self.penalty.copysign(fit.precision[cell])).abs(),
        };
        pairs::all(size).chain((0..size).map(|j| (j, j))).map(violation).fold(0.0, f64::max)
    }
}

/// Solves for the non-zero slopes all at once, and moves towards that until one would change sign.
///
/// Coordinate descent crawls where variables are strongly correlated, as log-ratios with a common
/// reference are.
#[inline(always)]
fn jump(covariance: &Matrix, target: &[f64], penalty: f64, slopes: &mut [f64], fitted: &mut [f64]) {
    let active = Vec::from_iter((0..slopes.len()).filter(|&j| slopes[j] != 0.0));
    let Ok(factor) = covariance.select(&active, &active).view().transpose().llt(Side::Lower) else {
        return;
    };
    let gradient = |j: usize| target[j] - fitted[j] - penalty.copysign(slopes[j]);
    let steps = factor.solve(Col::from_fn(active.len(), |place| gradient(active[place])));
    let to_zero = active.iter().zip(steps.iter()).map(|(&j, step)| -slopes[j] / step);
    let fraction = to_zero.filter(|&fraction| fraction > 0.0).fold(1.0, f64::min);
    for (&j, step) in active.iter().zip(steps.iter()) {
        slopes[j] += fraction * step;
        add_multiple(fitted, fraction * step, covariance.row(j));
    }
}

#[inline(always)]
fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
