//! The graphical lasso (Friedman, Hastie and Tibshirani 2008), by block coordinate descent.

use faer::linalg::solvers::Solve;
use faer::{Col, Side};
use fearless_simd::dispatch;
use ratiomics_core::{DataError, Matrix, pairs, simd, summary};

use crate::{ProportionError, symmetric};

const MOST_SWEEPS: usize = 2000;
const MOST_PASSES: usize = 200;
const PASSES_BETWEEN_JUMPS: usize = 4;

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

/// `count` penalties that fall in equal ratios from `largest` to `smallest_share` of it.
pub fn penalty_path(
    largest: f64,
    smallest_share: f64,
    count: usize,
) -> Result<Vec<Penalty>, ProportionError> {
    let share =
        |step: usize| smallest_share.powf(step as f64 / count.saturating_sub(1).max(1) as f64);
    (0..count).map(|step| Penalty::new(largest * share(step))).collect()
}

/// The extended BIC of a graph (Foygel and Drton 2010) with γ = 0.1. Smaller is better.
pub fn extended_bic(log_likelihood: f64, edges: usize, samples: usize, variables: usize) -> f64 {
    -2.0 * log_likelihood + edges as f64 * ((samples as f64).ln() + 0.4 * (variables as f64).ln())
}

/// Finds the precision matrix Θ that maximises ln det Θ − tr(SΘ) − λ‖Θ‖₁.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphicalLasso {
    /// Whether the norm includes the diagonal, which adds λ to every variance. Not by default.
    pub penalises_diagonal: bool,
    /// The largest violation of the optimality conditions that a fit may have, as a share of the
    /// mean variance; 10⁻⁶ by default.
    pub tolerance: f64,
}

impl Default for GraphicalLasso {
    fn default() -> Self {
        Self { penalises_diagonal: false, tolerance: 1e-6 }
    }
}

/// A converged graphical lasso.
#[derive(Clone, Debug, PartialEq)]
pub struct GlassoFit {
    /// Θ, with exact zeros.
    pub precision: Matrix,
    /// The inverse of Θ.
    pub covariance: Matrix,
    log_determinant: f64,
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
            let part = |matrix: &Matrix| matrix.select(&members, &members);
            let mut solver = Solver::new(
                part(&target),
                penalty,
                warm.map(|fit| (part(&fit.covariance), part(&fit.precision))),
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

/// The problem of one component.
struct Solver {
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
    fn new(target: Matrix, penalty: f64, warm: Option<(Matrix, Matrix)>) -> Self {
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

    fn solve(&mut self, tolerance: f64) -> Result<GlassoFit, ProportionError> {
        let (level, mut fitted) = (simd::level(), vec![0.0; self.target.row_count()]);
        let (mut wanted_change, mut last_change) = (tolerance, 0.1 * self.penalty);
        for _ in 0..MOST_SWEEPS {
            // Each regression needs to be only a little more exact than the sweep as a whole.
            let slack = 0.01 * last_change.min(0.1 * self.penalty).max(wanted_change);
            last_change = 0.0;
            for variable in 0..fitted.len() {
                last_change = last_change
                    .max(dispatch!(level, _ => self.regress(variable, slack, &mut fitted)));
            }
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

    /// Θ from the regressions, with its own inverse.
    fn fit(&self) -> Result<GlassoFit, ProportionError> {
        let unexplained = |j: usize| {
            self.covariance[(j, j)] - summary::dot(self.covariance.row(j), self.slopes.row(j))
        };
        let unexplained = Vec::from_iter((0..self.target.row_count()).map(unexplained));
        let entry = |j, k| (f64::from(j == k) - self.slopes[(j, k)]) / unexplained[j];
        let precision =
            symmetric::from_fn(unexplained.len(), |j, k| entry(j, k).midpoint(entry(k, j)));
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
    let share = to_zero.filter(|&share| share > 0.0).fold(1.0, f64::min);
    for (&j, step) in active.iter().zip(steps.iter()) {
        slopes[j] += share * step;
        add_multiple(fitted, share * step, covariance.row(j));
    }
}

#[inline(always)]
fn add_multiple(sums: &mut [f64], factor: f64, values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += factor * value;
    }
}
