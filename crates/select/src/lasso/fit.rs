/// The log-odds of the second class at one penalty, on the features' own scales.
#[derive(Clone, Debug, PartialEq)]
pub struct LassoFit {
    /// λ.
    pub penalty: f64,
    /// The intercept, which is not penalised.
    pub intercept: f64,
    /// Each feature whose coefficient is not 0, in rising order, with that coefficient.
    pub coefficients: Vec<(usize, f64)>,
}

impl LassoFit {
    /// The probability of the second class, given a value for every feature.
    pub fn probability(&self, values: &[f64]) -> f64 {
        logistic(
            self.intercept
                + self.coefficients.iter().map(|&(j, slope)| slope * values[j]).sum::<f64>(),
        )
    }
}

pub fn logistic(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}
