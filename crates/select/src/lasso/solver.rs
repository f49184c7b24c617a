//! Newton steps, each solved by coordinate descent on the features that have ever been needed.

use ratiomics_core::{Matrix, summary};

use super::fit::{LassoFit, logistic};
use crate::SelectError;

/// Along a path, a solve ends when no step would lower the objective by about this much.
const PATH_TOLERANCE: f64 = 1e-7;
const MOST_SWEEPS: usize = 1_000_000;
/// Keeps a Newton step finite where the classes are separated.
const LEAST_WEIGHT: f64 = 1e-5;

/// A lasso problem with its latest solution, from which the next solve starts.
pub struct Solver {
    /// One row for each feature, standardised with divisor n.
    features: Matrix,
    /// The mean and the standard deviation that each had.
    scales: Vec<(f64, f64)>,
    outcomes: Vec<f64>,
    intercept: f64,
    /// The features in play, each with its coefficient.
    working: Vec<(usize, f64)>,
    is_working: Vec<bool>,
    log_odds: Vec<f64>,
}

impl Solver {
    pub fn new(values: &Matrix, outcomes: Vec<f64>) -> Self {
        let (mut features, n) = (values.transposed(), outcomes.len() as f64);
        let standardise = |feature| {
            let row = features.row_mut(feature);
            let scale = (summary::mean(row), (summary::sum_of_squares(row) / n).sqrt());
            summary::standardise(row);
            row.iter_mut().for_each(|value| *value *= (n / (n - 1.0)).sqrt());
            scale
        };
        let scales = Vec::from_iter((0..values.column_count()).map(standardise));
        // A training set may hold one class only.
        let proportion = summary::mean(&outcomes).clamp(LEAST_WEIGHT, 1.0 - LEAST_WEIGHT);
        let intercept = (proportion / (1.0 - proportion)).ln();
        let (is_working, log_odds) = (vec![false; scales.len()], vec![intercept; outcomes.len()]);
        Self { features, scales, outcomes, intercept, working: Vec::new(), is_working, log_odds }
    }

    /// Before any solve, the smallest penalty that keeps every coefficient at 0.
    pub fn largest_penalty(&self) -> f64 {
        self.slopes().fold(0.0, f64::max)
    }

    /// Solves at each penalty, until the fit is saturated or has stopped improving.
    pub fn walk(
        mut self,
        penalties: impl Iterator<Item = f64>,
    ) -> Result<Vec<LassoFit>, SelectError> {
        let (mut fits, null_loss, mut before) = (Vec::new(), self.loss(), 1.0);
        for penalty in penalties {
            fits.push(self.solve(penalty, PATH_TOLERANCE)?);
            let left = self.loss() / null_loss;
            let has_stalled = !self.working.is_empty() && fits.len() >= 5 && before - left < 1e-5;
            if left < 1e-3 || has_stalled {
                break;
            }
            before = left;
        }
        Ok(fits)
    }

    pub fn solve(&mut self, penalty: f64, tolerance: f64) -> Result<LassoFit, SelectError> {
        let mut sweeps = 0;
        loop {
            while self.newton_step(penalty, tolerance, &mut sweeps)? > tolerance {}
            let violates = |&(feature, slope): &(usize, f64)| {
                slope > penalty * (1.0 + 1e-10) && !self.is_working[feature]
            };
            let entering = Vec::from_iter(self.slopes().enumerate().filter(violates));
            if entering.is_empty() {
                return Ok(self.fit(penalty));
            }
            for (feature, _) in entering {
                self.is_working[feature] = true;
                self.working.push((feature, 0.0));
            }
        }
    }

    /// Returns the largest squared change of a coefficient, weighted by its curvature.
    fn newton_step(
        &mut self,
        penalty: f64,
        tolerance: f64,
        sweeps: &mut usize,
    ) -> Result<f64, SelectError> {
        let n = self.outcomes.len() as f64;
        let weight =
            |&log_odds: &f64| (logistic(log_odds) * logistic(-log_odds)).max(LEAST_WEIGHT) / n;
        let weights = Vec::from_iter(self.log_odds.iter().map(weight));
        let mut residuals = self.residuals();

        // The intercept is one more coordinate, without a penalty.
        let ones = vec![1.0; weights.len()];
        let slopes = self
            .working
            .iter_mut()
            .map(|(feature, value)| (self.features.row(*feature), value, penalty));
        let mut coordinates = Vec::from_iter(
            slopes.chain([(&ones[..], &mut self.intercept, 0.0)]).map(|(x, value, penalty)| {
                let weighted = Vec::from_iter(x.iter().zip(&weights).map(|(x, weight)| x * weight));
                Coordinate {
                    x,
                    curvature: summary::dot(x, &weighted),
                    weighted,
                    start: *value,
                    value,
                    penalty,
                }
            }),
        );
        while coordinates.iter_mut().map(|one| one.descend(&mut residuals)).fold(0.0, f64::max)
            > tolerance
        {
            *sweeps += 1;
            if *sweeps > MOST_SWEEPS {
                return Err(SelectError::NotConverged(penalty));
            }
        }
        let mut largest = 0.0_f64;
        for Coordinate { x, value, start, curvature, .. } in coordinates {
            let change = *value - start;
            self.log_odds.iter_mut().zip(x).for_each(|(log_odds, x)| *log_odds += change * x);
            largest = largest.max(curvature * change * change);
        }
        Ok(largest)
    }

    /// Divided by n.
    fn residuals(&self) -> Vec<f64> {
        let n = self.outcomes.len() as f64;
        self.outcomes
            .iter()
            .zip(&self.log_odds)
            .map(|(y, &log_odds)| (y - logistic(log_odds)) / n)
            .collect()
    }

    /// How fast the loss falls along each feature.
    fn slopes(&self) -> impl Iterator<Item = f64> {
        let residuals = self.residuals();
        self.features.rows().map(move |x| summary::dot(x, &residuals).abs())
    }

    fn loss(&self) -> f64 {
        self.outcomes
            .iter()
            .zip(&self.log_odds)
            .map(|(y, log_odds)| -logistic((2.0 * y - 1.0) * log_odds).ln())
            .sum()
    }

    fn fit(&self, penalty: f64) -> LassoFit {
        let used = self.working.iter().filter(|(_, value)| *value != 0.0);
        let mut coefficients =
            Vec::from_iter(used.map(|&(j, value)| (j, value / self.scales[j].1)));
        coefficients.sort_by_key(|&(feature, _)| feature);
        let shift: f64 = coefficients.iter().map(|&(j, slope)| slope * self.scales[j].0).sum();
        LassoFit { penalty, intercept: self.intercept - shift, coefficients }
    }
}

/// One coefficient of a weighted least-squares lasso.
struct Coordinate<'a> {
    x: &'a [f64],
    weighted: Vec<f64>,
    curvature: f64,
    penalty: f64,
    value: &'a mut f64,
    start: f64,
}

impl Coordinate<'_> {
    /// Moves to the minimum along this coordinate, and returns the weighted squared change.
    fn descend(&mut self, residuals: &mut [f64]) -> f64 {
        let pull = summary::dot(self.x, residuals) + self.curvature * *self.value;
        let next = pull.signum() * (pull.abs() - self.penalty).max(0.0) / self.curvature;
        let change = next - std::mem::replace(self.value, next);
        if change != 0.0 {
            residuals
                .iter_mut()
                .zip(&self.weighted)
                .for_each(|(residual, x)| *residual -= change * x);
        }
        self.curvature * change * change
    }
}
