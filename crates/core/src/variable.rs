use crate::{DataError, Factor, Groups, Partition};

/// Something recorded about each sample.
#[derive(Clone, Debug, PartialEq)]
pub enum Variable {
    /// Labels.
    Categorical(Factor),
    /// Numbers.
    Continuous(Vec<f64>),
}

impl Variable {
    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        match self {
            Self::Categorical(factor) => factor.partition().sample_count(),
            Self::Continuous(values) => values.len(),
        }
    }

    /// The variable of the given samples, in the given order.
    pub fn select(&self, samples: &[usize]) -> Self {
        match self {
            Self::Categorical(factor) => Self::Categorical(factor.select(samples)),
            Self::Continuous(values) => {
                Self::Continuous(samples.iter().map(|&sample| values[sample]).collect())
            }
        }
    }

    /// Puts samples with equal values in one part.
    pub fn partition(&self) -> Partition {
        match self {
            Self::Categorical(factor) => factor.partition().clone(),
            // Adding zero turns -0 into 0.
            Self::Continuous(values) => Partition::new(values.iter().map(|x| (x + 0.0).to_bits())),
        }
    }
}

/// A [`Variable`] that can be tested: comparable [`Groups`], or finite numbers that vary.
#[derive(Clone, Debug, PartialEq)]
pub struct Outcome(Variable);

impl Outcome {
    /// Checks the variable.
    pub fn new(variable: Variable) -> Result<Self, DataError> {
        match &variable {
            Variable::Categorical(factor) => return Groups::new(factor.clone()).map(Self::from),
            Variable::Continuous(values) => {
                if let Some(index) = values.iter().position(|value| !value.is_finite()) {
                    return Err(DataError::NotFinite { position: index + 1, value: values[index] });
                }
                if values.iter().all(|&value| value == values[0]) {
                    return Err(DataError::ConstantOutcome);
                }
            }
        }
        Ok(Self(variable))
    }

    /// The labels or numbers.
    pub fn variable(&self) -> &Variable {
        &self.0
    }

    /// The groups, if the outcome is categorical.
    pub fn groups(&self) -> Option<Groups> {
        match &self.0 {
            Variable::Categorical(factor) => Groups::new(factor.clone()).ok(),
            Variable::Continuous(_) => None,
        }
    }
}

impl From<Groups> for Outcome {
    fn from(groups: Groups) -> Self {
        Self(Variable::Categorical(groups.factor().clone()))
    }
}
