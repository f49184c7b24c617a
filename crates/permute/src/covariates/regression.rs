use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};
use ratiomics_core::{Basis, Covariates, DataError, Matrix, Partition, Variable, summary};

use crate::PermuteError;

/// Where groups are separated the likelihood has no maximum. By now the fit is at its limit.
const MOST_STEPS: usize = 40;

/// The columns that an outcome is regressed on, besides one intercept for each stratum.
///
/// The fits panic unless they get one value for each row.
#[derive(Clone, Debug)]
pub struct Regressors {
    /// One row for each column of the model. They are orthonormal, and sum to 0 in each stratum.
    basis: Matrix,
    strata: Partition,
}

/// A fitted regression.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The fitted means.
    pub fitted: Vec<f64>,
    /// The residual sum of squares, or the binomial deviance.
    pub deviance: f64,
    pub(super) slopes: Vec<f64>,
}

impl Regressors {
    /// Takes an indicator for each further level of a factor, and the powers of a number up to
    /// `degree`. A column that the strata already account for is left out.
    pub fn new(
        covariates: &Covariates,
        strata: &Partition,
        degree: usize,
    ) -> Result<Self, PermuteError> {
        let rows = covariates.sample_count();
        DataError::check_shape("stratum labels", rows, strata.sample_count())?;
        let mut basis = Basis::new(strata);

        for (name, variable) in covariates.iter() {
            if variable.partition().part_count() < 2 {
                return Err(PermuteError::ConstantCovariate(name.into()));
            }
            let added = variable
                .columns()
                .into_iter()
                .map(|column| basis.push(column))
                .filter(|&is_new| is_new)
                .count();
            if added == 0 && !variable.partition().is_constant_within(strata) {
                return Err(PermuteError::Collinear(name.into()));
            }
        }
        for power in 2..=degree {
            for (_, variable) in covariates.iter() {
                if let Variable::Continuous(mut values) = variable.clone() {
                    summary::standardise(&mut values);
                    basis.push(values.into_iter().map(|value| value.powi(power as i32)).collect());
                }
            }
        }
        Ok(Self {
            basis: Matrix::new(basis.columns().len(), rows, basis.columns().concat())?,
            strata: strata.clone(),
        })
    }

    /// The number of columns, without the intercepts.
    pub fn column_count(&self) -> usize {
        self.basis.row_count()
    }

    /// The number of columns, with the intercepts.
    pub fn rank(&self) -> usize {
        self.column_count() + self.strata.part_count()
    }

    /// The same model on the given rows, which may repeat.
    pub(super) fn select(&self, rows: &[usize]) -> Self {
        let basis = self.basis.select(&Vec::from_iter(0..self.column_count()), rows);
        Self { basis, strata: self.strata.select(rows) }
    }

    /// Least squares.
    pub fn linear(&self, values: &[f64]) -> Fit {
        let (slopes, fitted) = self.weighted_least_squares(values, &vec![1.0; values.len()]);
        let deviance = values.iter().zip(&fitted).map(|(value, fit)| (value - fit).powi(2)).sum();
        Fit { fitted, deviance, slopes }
    }

    /// Logistic maximum likelihood for values of 0 and 1, by Newton's method with step halving.
    pub fn logistic(&self, values: &[f64]) -> Fit {
        let deviance_at = |logits: &[f64]| {
            let against =
                values.iter().zip(logits).map(|(value, logit)| (1.0 - 2.0 * value) * logit);
            2.0 * against.map(|logit| logit.max(0.0) + (-logit.abs()).exp().ln_1p()).sum::<f64>()
        };
        let means = |logits: &[f64]| {
            Vec::from_iter(logits.iter().map(|logit| (1.0 + (-logit).exp()).recip()))
        };
        let (mut slopes, mut logits) = (vec![0.0; self.column_count()], vec![0.0; values.len()]);
        let mut deviance = deviance_at(&logits);
        for _ in 0..MOST_STEPS {
            let means = means(&logits);
            let weights = Vec::from_iter(means.iter().map(|mean| (mean * (1.0 - mean)).max(1e-12)));
            let working = values
                .iter()
                .zip(&means)
                .zip(&weights)
                .map(|((y, mean), weight)| (y - mean) / weight);
            let (slope_steps, logit_steps) =
                self.weighted_least_squares(&Vec::from_iter(working), &weights);

            let along = |from: &[f64], steps: &[f64], share: f64| {
                Vec::from_iter(from.iter().zip(steps).map(|(x, step)| x + share * step))
            };
            let mut shares = (0..20).map(|halvings| 0.5_f64.powi(halvings));
            let Some(share) = shares.find(|&share| {
                deviance_at(&along(&logits, &logit_steps, share)) <= deviance + 1e-12
            }) else {
                break;
            };
            (slopes, logits) =
                (along(&slopes, &slope_steps, share), along(&logits, &logit_steps, share));
            let before = std::mem::replace(&mut deviance, deviance_at(&logits));
            if before - deviance < 1e-10 {
                break;
            }
        }
        Fit { fitted: means(&logits), deviance, slopes }
    }

    /// For each row, the sum of its columns times `slopes`.
    pub(super) fn effects(&self, slopes: &[f64]) -> Vec<f64> {
        let effect =
            |row| self.basis.column(row).zip(slopes).map(|(value, slope)| value * slope).sum();
        (0..self.strata.sample_count()).map(effect).collect()
    }

    /// The slopes and the fitted values. Centring within strata stands in for their intercepts, so
    /// that thousands of them cost nothing.
    fn weighted_least_squares(&self, values: &[f64], weights: &[f64]) -> (Vec<f64>, Vec<f64>) {
        assert_eq!(values.len(), self.strata.sample_count(), "one value for each row");
        let centred = self.basis.map_rows(values.len(), |column, centred| {
            centred.copy_from_slice(column);
            centre_within(&self.strata, weights, centred);
        });
        let product = |one: &[f64], other: &[f64]| {
            one.iter().zip(other).zip(weights).map(|((x, y), w)| x * y * w).sum::<f64>()
        };
        let columns = self.column_count();
        let gram = Mat::from_fn(columns, columns, |j, k| {
            if j < k { 0.0 } else { product(centred.row(j), centred.row(k)) }
        });
        let moments = Col::from_fn(columns, |j| product(centred.row(j), values));
        let slopes = match gram.llt(Side::Lower) {
            Ok(factor) => factor.solve(moments).iter().copied().collect(),
            // Separation has taken all weight off some direction, so there is nothing left to fit.
            Err(_) => vec![0.0; columns],
        };

        let mut residuals = Vec::from_iter(
            values.iter().zip(self.effects(&slopes)).map(|(value, effect)| value - effect),
        );
        centre_within(&self.strata, weights, &mut residuals);
        (slopes, values.iter().zip(residuals).map(|(value, residual)| value - residual).collect())
    }
}

fn centre_within(strata: &Partition, weights: &[f64], values: &mut [f64]) {
    let sums = strata.sums(values.iter().zip(weights).map(|(value, weight)| value * weight));
    let totals = strata.sums(weights.iter().copied());
    for (value, &stratum) in values.iter_mut().zip(strata.parts()) {
        *value -= sums[stratum as usize] / totals[stratum as usize];
    }
}
