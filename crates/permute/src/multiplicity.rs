use ratiomics_core::summary;

use crate::PermuteError;
use crate::p_value::check_probability;

/// A correction for making several tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Adjustment {
    /// Controls the false discovery rate of independent or positively dependent tests.
    BenjaminiHochberg,
    /// Controls the chance of any false rejection, whatever the dependence.
    Holm,
}

impl Adjustment {
    /// The adjusted p-values, in the order given.
    pub fn apply(self, p_values: &[f64]) -> Result<Vec<f64>, PermuteError> {
        p_values.iter().try_for_each(|&p| check_probability(p))?;
        let tests = p_values.len() as f64;
        let ranked = summary::argsort(p_values).into_iter().enumerate();
        let mut adjusted = vec![0.0; p_values.len()];
        match self {
            Self::BenjaminiHochberg => {
                let mut bound = 1.0_f64;
                for (rank, test) in ranked.rev() {
                    bound = bound.min(p_values[test] * tests / (rank + 1) as f64);
                    adjusted[test] = bound;
                }
            }
            Self::Holm => {
                let mut bound = 0.0_f64;
                for (rank, test) in ranked {
                    bound = bound.max(p_values[test] * (tests - rank as f64));
                    adjusted[test] = bound.min(1.0);
                }
            }
        }
        Ok(adjusted)
    }
}
