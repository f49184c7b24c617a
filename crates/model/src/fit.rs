//! Linear and logistic regression.

use crate::ModelMatrix;

/// Where groups are separated the likelihood has no maximum. By now the fit is at its limit.
const MOST_STEPS: usize = 40;
const MOST_HALVINGS: i32 = 20;

/// A fitted regression.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The fitted means.
    pub fitted: Vec<f64>,
    /// The same on the scale of the link: for a logistic fit, the log-odds.
    pub linear_predictor: Vec<f64>,
    /// The residual sum of squares, or the binomial deviance.
    pub deviance: f64,
}

impl ModelMatrix<'_> {
    /// Least squares.
    pub fn linear(&self, values: &[f64]) -> Fit {
        let fitted = self.project(values);
        let deviance = values.iter().zip(&fitted).map(|(value, fit)| (value - fit).powi(2)).sum();
        Fit { linear_predictor: fitted.clone(), fitted, deviance }
    }

    /// Logistic maximum likelihood for values of 0 and 1, by Newton's method with step halving.
    pub fn logistic(&self, values: &[f64]) -> Fit {
        let mut logits = vec![0.0; values.len()];
        let mut deviance = binomial_deviance(values, &logits);
        for _ in 0..MOST_STEPS {
            let step = self.newton_step(values, &probabilities(&logits));
            let mut trials = (0..MOST_HALVINGS).map(|halvings| {
                let length = 0.5_f64.powi(halvings);
                let moved =
                    Vec::from_iter(logits.iter().zip(&step).map(|(x, step)| x + length * step));
                (binomial_deviance(values, &moved), moved)
            });
            let Some(better) = trials.find(|trial| trial.0 <= deviance + 1e-12) else { break };
            let gain = deviance - better.0;
            (deviance, logits) = better;
            if gain < 1e-10 {
                break;
            }
        }
        Fit { fitted: probabilities(&logits), linear_predictor: logits, deviance }
    }

    /// The change in the log-odds that one step of Newton's method makes from these `means`.
    pub(crate) fn newton_step(&self, values: &[f64], means: &[f64]) -> Vec<f64> {
        let weights = Vec::from_iter(means.iter().map(|mean| (mean * (1.0 - mean)).max(1e-12)));
        let working = Vec::from_iter(
            values.iter().zip(means).zip(&weights).map(|((y, mean), w)| (y - mean) / w),
        );
        self.weighted(weights).project(&working)
    }

    fn project(&self, values: &[f64]) -> Vec<f64> {
        let mut residuals = values.to_vec();
        self.residualise(&mut residuals);
        values.iter().zip(residuals).map(|(value, residual)| value - residual).collect()
    }
}

fn probabilities(logits: &[f64]) -> Vec<f64> {
    logits.iter().map(|logit| (1.0 + (-logit).exp()).recip()).collect()
}

fn binomial_deviance(values: &[f64], logits: &[f64]) -> f64 {
    let against = values.iter().zip(logits).map(|(value, logit)| (1.0 - 2.0 * value) * logit);
    2.0 * against.map(|logit| logit.max(0.0) + (-logit.abs()).exp().ln_1p()).sum::<f64>()
}
