//! Cox's proportional hazards, with Efron's rule for ties.

use faer::linalg::solvers::Solve;
use faer::{Col, Side};
use ratiomics_core::Matrix;

use crate::ModelMatrix;

/// Where a covariate orders the events perfectly the likelihood has no maximum. By now the fit is at its limit.
const MOST_STEPS: usize = 30;
const MOST_HALVINGS: i32 = 20;

/// A fitted Cox model.
#[derive(Clone, Debug, PartialEq)]
pub struct CoxFit {
    /// The log of each sample's relative hazard, centred within its stratum.
    pub linear_predictor: Vec<f64>,
    /// The log of the partial likelihood.
    pub log_likelihood: f64,
    /// For each sample, its event less the number that the model expects by its time.
    pub martingale_residuals: Vec<f64>,
}

impl ModelMatrix<'_> {
    /// Fits the `times` to an event, or to censoring, with a baseline hazard for each stratum.
    pub fn cox(&self, times: &[f64], events: &[bool]) -> CoxFit {
        let size = self.columns().len();
        let (mut fit, mut derivatives) = self.cox_at(vec![0.0; times.len()], times, events);
        for _ in 0..MOST_STEPS {
            let information = Matrix::from_fn(size, size, |j, k| {
                derivatives[(j + 1, k + 1)] + f64::from(j == k) * 1e-12
            });
            let Ok(factor) = information.view().llt(Side::Lower) else { break };
            let slopes = factor.solve(Col::from_fn(size, |j| derivatives[(0, j + 1)]));
            let step = |sample: usize| {
                self.columns()
                    .iter()
                    .zip(slopes.iter())
                    .map(|(column, slope)| column[sample] * slope)
                    .sum::<f64>()
            };
            let mut trials = (0..MOST_HALVINGS).map(|halvings| {
                let moved = fit
                    .linear_predictor
                    .iter()
                    .enumerate()
                    .map(|(sample, own)| own + 0.5_f64.powi(halvings) * step(sample));
                self.cox_at(moved.collect(), times, events)
            });
            let Some(better) =
                trials.find(|(trial, _)| trial.log_likelihood >= fit.log_likelihood - 1e-12)
            else {
                break;
            };
            let gain = better.0.log_likelihood - fit.log_likelihood;
            (fit, derivatives) = better;
            if gain < 1e-12 {
                break;
            }
        }
        fit
    }

    /// The fit at one linear predictor, and a matrix with the gradient in its first row and the information below.
    fn cox_at(
        &self,
        linear_predictor: Vec<f64>,
        times: &[f64],
        events: &[bool],
    ) -> (CoxFit, Matrix) {
        let size = self.columns().len() + 1;
        let value =
            |sample: usize, j: usize| j.checked_sub(1).map_or(1.0, |j| self.columns()[j][sample]);
        // Sums, weighted by risk, of the products of 1 and the columns with each other.
        let add = |sums: &mut Matrix, sample: usize| {
            let risk = linear_predictor[sample].exp();
            *sums = Matrix::from_fn(size, size, |j, k| {
                sums[(j, k)] + risk * value(sample, j) * value(sample, k)
            });
        };
        let (mut log_likelihood, mut derivatives) = (0.0, Matrix::zeros(size, size));
        let mut residuals = Vec::from_iter(events.iter().map(|&event| f64::from(event)));
        for mut members in self.strata().members() {
            members.sort_by(|&one, &other| times[other].total_cmp(&times[one]));
            let (mut at_risk, mut hazards) = (Matrix::zeros(size, size), Vec::new());
            for tied in members.chunk_by(|&one, &other| times[one] == times[other]) {
                let (mut failing, mut count) = (Matrix::zeros(size, size), 0_u32);
                for &sample in tied {
                    add(&mut at_risk, sample);
                    if events[sample] {
                        add(&mut failing, sample);
                        (count, log_likelihood) =
                            (count + 1, log_likelihood + linear_predictor[sample]);
                        (1..size).for_each(|j| derivatives[(0, j)] += value(sample, j));
                    }
                }
                // Efron's rule: the tied events leave the set at risk in equal steps.
                let (mut hazard, mut of_failing) = (0.0, 0.0);
                for gone in (0..count).map(|step| f64::from(step) / f64::from(count)) {
                    let left = |j, k| at_risk[(j, k)] - gone * failing[(j, k)];
                    let total = left(0, 0);
                    log_likelihood -= total.ln();
                    (hazard, of_failing) =
                        (hazard + 1.0 / total, of_failing + (1.0 - gone) / total);
                    for j in 1..size {
                        derivatives[(0, j)] -= left(0, j) / total;
                        (1..size).for_each(|k| {
                            derivatives[(j, k)] +=
                                (left(j, k) - left(0, j) * left(0, k) / total) / total
                        });
                    }
                }
                hazards.push((tied, hazard, of_failing));
            }
            let mut so_far = 0.0;
            for (tied, hazard, of_failing) in hazards.into_iter().rev() {
                for &sample in tied {
                    residuals[sample] -= linear_predictor[sample].exp()
                        * (so_far + if events[sample] { of_failing } else { hazard });
                }
                so_far += hazard;
            }
        }
        (CoxFit { linear_predictor, log_likelihood, martingale_residuals: residuals }, derivatives)
    }
}
