//! A feature's fold change: the one whose undoing leaves nothing for the test to find.

use std::f64::consts::LN_2;

use faer::Side;
use faer::linalg::solvers::Solve;
use ratiomics_core::{Matrix, Partition, summary};
use ratiomics_model::ModelMatrix;
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::detection::{Detection, undoing};
use crate::factors::Factors;

const MOST_STEPS: usize = 20;
const LONGEST_STEP: f64 = 2.0;
/// In log abundance. Newton's last step leaves far less than this.
const TOLERANCE: f64 = 0.02;

/// The change in a feature's abundance with one column of a term, against the majority of the features.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    /// The estimate.
    pub log2_fold_change: f64,
    /// Its 95% confidence interval.
    pub interval: (f64, f64),
}

/// The regression of a feature's values on some columns, after the nuisance and the factors.
pub(crate) struct Regression<'a> {
    pub columns: &'a [Vec<f64>],
    nuisance: &'a ModelMatrix<'a>,
    factors: &'a Factors,
    units: &'a Partition,
    /// For each column, the weights of the whitened values in its coefficient.
    weights: Matrix,
    /// For each column, what turns a standard error into half of an interval.
    reaches: Vec<f64>,
}

impl<'a> Regression<'a> {
    /// The `columns` must be independent of each other and of the nuisance.
    pub fn new(
        columns: &'a [Vec<f64>],
        nuisance: &'a ModelMatrix,
        factors: &'a Factors,
        units: &'a Partition,
    ) -> Option<Self> {
        let mut regression = Self {
            columns,
            nuisance,
            factors,
            units,
            weights: Matrix::zeros(0, 0),
            reaches: Vec::new(),
        };
        let whitened =
            Matrix::from_rows(columns.iter().map(|column| regression.whitened(column.clone())))
                .ok()?;
        let products = whitened.times(whitened.view().transpose());
        regression.weights = Matrix::from_view(
            products.view().llt(Side::Lower).ok()?.solve(whitened.view()).as_ref(),
        );
        let reach = |weights: &[f64]| {
            // The effective number of units, which is small if a few of them carry most of the weight.
            let loads = units.sums(weights.iter().map(|weight| weight * weight));
            let count = (loads.iter().sum::<f64>().powi(2) / summary::dot(&loads, &loads)).max(3.0);
            let quantile = StudentsT::new(0.0, 1.0, count - 2.0)
                .expect("at least one degree of freedom")
                .inverse_cdf(0.975);
            quantile
                * ((count + (columns.len() + nuisance.columns().len()) as f64) / (count - 1.0))
                    .sqrt()
        };
        regression.reaches = regression.weights.rows().map(reach).collect();
        Some(regression)
    }

    pub fn whitened(&self, mut values: Vec<f64>) -> Vec<f64> {
        self.nuisance.residualise(&mut values);
        self.factors.whiten(&mut values);
        values
    }

    /// The coefficient of each column in some [`Regression::whitened`] values, with its variance.
    pub fn coefficients(&self, values: &[f64]) -> Vec<(f64, f64)> {
        let pooled = summary::dot(values, values)
            / (values.len() + 1).saturating_sub(self.nuisance.rank()).max(1) as f64;
        let coefficient = |weights: &[f64]| {
            let of_units =
                self.units.sums(weights.iter().zip(values).map(|(weight, value)| weight * value));
            (
                of_units.iter().sum(),
                summary::dot(&of_units, &of_units).max(pooled * summary::dot(weights, weights)),
            )
        };
        self.weights.rows().map(coefficient).collect()
    }

    /// Whether every coefficient lies within this many standard `errors` of 0.
    pub fn is_within(&self, values: &[f64], errors: f64) -> bool {
        // The variance is that about 0. With few units, most of it can be the coefficient itself.
        let units = self.units.level_count() as f64;
        self.coefficients(values).iter().all(|(coefficient, variance)| {
            coefficient.powi(2) < errors * errors * (variance - coefficient.powi(2) / units)
        })
    }

    /// The log fold changes and their variances, by Newton's method from `start`. The feature first
    /// keeps only the `base` proportions of its reads.
    pub fn solve(&self, feature: &Detection, base: &[f64], start: &[f64]) -> Vec<(f64, f64)> {
        let (mut changes, mut variances) = (start.to_vec(), vec![0.0; start.len()]);
        let samples = base.len() as f64;
        for _ in 0..MOST_STEPS {
            let kept = Vec::from_iter(
                undoing(self.columns, &changes).iter().zip(base).map(|(own, base)| own * base),
            );
            let (mut values, mut slope) = feature.values(&kept);
            // One read more, spread over all samples, keeps the change finite where a group has none.
            let units = Vec::from_iter(
                kept.iter().enumerate().map(|(sample, kept)| kept * feature.of_one_read(sample)),
            );
            values.iter_mut().zip(&units).for_each(|(value, unit)| *value += unit / samples);
            slope += summary::mean(&units) / samples;

            let mut longest = 0.0_f64;
            for (column, (coefficient, variance)) in
                self.coefficients(&self.whitened(values)).into_iter().enumerate()
            {
                // The noise of counting, which the residuals of a group without reads do not show.
                let counting: f64 = self
                    .weights
                    .row(column)
                    .iter()
                    .zip(&units)
                    .map(|(weight, unit)| weight * weight * unit * slope)
                    .sum();
                let counting = if feature.reads.len() < base.len() / 2 { counting } else { 0.0 };
                let step = (coefficient / slope).clamp(-LONGEST_STEP, LONGEST_STEP);
                (changes[column], variances[column]) =
                    (changes[column] + step, variance.max(counting) / (slope * slope));
                longest = longest.max(step.abs());
            }
            if longest < TOLERANCE {
                break;
            }
        }
        changes.into_iter().zip(variances).collect()
    }

    /// The effect of a `column` that was divided by `scale`.
    pub fn effect(&self, column: usize, change: f64, variance: f64, scale: f64) -> Effect {
        let (estimate, reach) =
            (change / LN_2 / scale, self.reaches[column] * variance.sqrt() / LN_2 / scale);
        Effect { log2_fold_change: estimate, interval: (estimate - reach, estimate + reach) }
    }
}
