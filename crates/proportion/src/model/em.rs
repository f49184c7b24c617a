//! The loop that both estimators share: improve the posterior, then refit the prior to it.

use ratiomics_core::{Matrix, Progress, summary};

use super::momentum::Momentum;
use super::posterior::{Posterior, Prior};
use crate::error::check_cancelled;
use crate::{ProportionError, symmetric};

const TOLERANCE: f64 = 5e-4;
/// The prior's variances are widened by this fraction of the posterior's. A feature that varies only
/// by counting would otherwise approach a variance of 0 ever more slowly.
pub(super) const WIDENING: f64 = 0.05;
/// With momentum their rate is not known, and the changes still to come can be this many times the latest.
const ITERATIONS_AHEAD: f64 = 100.0;
const MOST_ITERATIONS: usize = 5000;
/// Refitting the prior is wasted on a posterior that still moves by this much.
const ROUGH: f64 = 0.2;
const MOST_NEWTON_STEPS: usize = 30;
/// The prior's largest variance: a standard deviation of 150-fold. A feature with many reads in a few
/// samples and none in the rest fits ever better as its variance grows, and would never converge.
const MOST_VARIANCE: f64 = 25.0;

#[derive(Clone, Debug)]
pub(super) struct Em {
    pub posterior: Posterior,
    pub prior: Prior,
    pub iterations: usize,
    samples: usize,
    pub is_variational: bool,
}

/// What the posterior says of the covariance of the centred log-ratios.
pub(super) struct Moments {
    /// The covariance of the posterior means, plus their own variances.
    pub covariance: Matrix,
    /// Those variances.
    pub uncertainties: Vec<f64>,
}

impl Em {
    /// Variational EM, starting from independent features.
    pub fn variational(counts: &Matrix) -> Result<Self, ProportionError> {
        let posterior = Posterior::new(counts, 0.5, true);
        let (mean, moments) = moments(&posterior, true);
        let start = symmetric::add_to_diagonal(
            Matrix::zeros(mean.len(), mean.len()),
            symmetric::diagonal(&moments.covariance),
        );
        let prior = Prior::new(mean, symmetric::centred(start))?;
        Ok(Self {
            posterior,
            prior,
            iterations: 0,
            samples: counts.row_count(),
            is_variational: true,
        })
    }

    /// The authors' algorithm, which takes the posterior modes for the truth.
    pub fn of_modes(counts: &Matrix, start: Matrix) -> Result<Self, ProportionError> {
        let posterior = Posterior::new(counts, 0.1, false);
        let prior = Prior::new(moments(&posterior, false).0, start)?;
        Ok(Self {
            posterior,
            prior,
            iterations: 0,
            samples: counts.row_count(),
            is_variational: false,
        })
    }

    pub fn moments(&self) -> Moments {
        moments(&self.posterior, self.is_variational).1
    }

    /// Iterates until all further changes together, in any log-ratio, correlation or relative
    /// variance, would be within [`TOLERANCE`]. `regularise` turns the moments into the prior's
    /// covariance.
    pub fn converge(
        &mut self,
        mut momentum: Option<Momentum>,
        progress: &dyn Progress,
        mut regularise: impl FnMut(Moments) -> Result<Matrix, ProportionError>,
    ) -> Result<(), ProportionError> {
        let mut before = f64::NAN;
        for _ in 0..MOST_ITERATIONS {
            // The number of iterations is not known beforehand, so they count for no step.
            check_cancelled(progress, 0)?;
            self.iterations += 1;
            let mut steps = (0..MOST_NEWTON_STEPS).map(|_| self.posterior.improve(&self.prior));
            let step = steps
                .find(|&step| step < ROUGH)
                .unwrap_or(ROUGH)
                .max(self.posterior.match_totals());
            let pushed = momentum.as_mut().map(|momentum| momentum.push(&mut self.posterior));
            let (mean, moments) = moments(&self.posterior, self.is_variational);
            if moments.covariance.find(|value| !value.is_finite()).is_some() {
                break;
            }
            let prior = Prior::new(mean, regularise(moments)?)?;
            let change = relative_change(&self.prior.covariance, &prior.covariance).max(step);
            self.prior = prior;
            // EM converges geometrically, and where it is slow a small change says little.
            let rate = (change / std::mem::replace(&mut before, change)).min(0.995);
            let remaining =
                pushed.map_or(change / (1.0 - rate), |pushed| ITERATIONS_AHEAD * (change + pushed));
            if remaining <= TOLERANCE {
                return Ok(());
            }
        }
        Err(ProportionError::NotConverged {
            what: "the logit-normal model",
            iterations: self.iterations,
        })
    }

    /// The variational bound on the log-likelihood, or the joint one at the modes, up to a constant.
    pub fn log_likelihood(&self) -> f64 {
        let divisor = self.samples - usize::from(!self.is_variational);
        let misfit =
            summary::dot(self.moments().covariance.values(), self.prior.precision.values());
        self.posterior.data_terms()
            - (self.samples as f64 * self.prior.log_determinant + divisor as f64 * misfit) / 2.0
    }
}

fn moments(posterior: &Posterior, is_variational: bool) -> (Vec<f64>, Moments) {
    let (mut means, uncertainties) = (posterior.means(), posterior.mean_variances());
    let mean = means.centre_columns();
    let divisor = means.row_count() - usize::from(!is_variational);
    let moments = symmetric::add_to_diagonal(
        means.column_products((divisor as f64).recip()),
        uncertainties.iter().copied(),
    );
    let covariance = symmetric::centred(moments);
    let covariance = if is_variational { capped(covariance) } else { covariance };
    (mean, Moments { covariance, uncertainties })
}

/// Lowers the variances above [`MOST_VARIANCE`], and keeps the correlations.
fn capped(covariance: Matrix) -> Matrix {
    let variances = symmetric::diagonal(&covariance);
    if variances.iter().all(|&variance| variance <= MOST_VARIANCE) {
        return covariance;
    }
    let factor = |variance: f64| (MOST_VARIANCE / variance).min(1.0).sqrt();
    symmetric::centred(symmetric::scaled(
        covariance,
        &Vec::from_iter(variances.into_iter().map(factor)),
    ))
}

fn relative_change(before: &Matrix, after: &Matrix) -> f64 {
    let scales = Vec::from_iter(
        symmetric::diagonal(after).into_iter().map(|variance| variance.sqrt().recip()),
    );
    let mut largest = 0.0;
    for ((before, after), own) in before.rows().zip(after.rows()).zip(&scales) {
        let changes = before
            .iter()
            .zip(after)
            .zip(&scales)
            .map(|((x, y), other)| (x - y).abs() * own * other);
        largest = changes.fold(largest, f64::max);
    }
    largest
}
