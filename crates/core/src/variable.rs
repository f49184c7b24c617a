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

    fn check_finite(&self) -> Result<(), DataError> {
        let Self::Continuous(values) = self else { return Ok(()) };
        // Squares and their sums must be finite too.
        match values.iter().position(|value| !(-1e100..=1e100).contains(value)) {
            Some(index) => Err(DataError::NotFinite { position: index + 1, value: values[index] }),
            None => Ok(()),
        }
    }

    /// Puts samples with equal values in one level.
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
                variable.check_finite()?;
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

/// One or more named variables of the same samples, to be adjusted for.
#[derive(Clone, Debug, PartialEq)]
pub struct Covariates(Vec<(String, Variable)>);

impl Covariates {
    /// Checks that the variables are of one length, and their numbers finite.
    pub fn new(
        named: impl IntoIterator<Item = (impl Into<String>, Variable)>,
    ) -> Result<Self, DataError> {
        let covariates =
            Self(named.into_iter().map(|(name, variable)| (name.into(), variable)).collect());
        DataError::check_shape("or more covariates", 1, covariates.0.len().min(1))?;
        for (_, variable) in covariates.iter() {
            DataError::check_shape(
                "values of each covariate",
                covariates.sample_count(),
                variable.sample_count(),
            )?;
            variable.check_finite()?;
        }
        Ok(covariates)
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.0[0].1.sample_count()
    }

    /// Each name with its variable.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Variable)> {
        self.0.iter().map(|(name, variable)| (name.as_str(), variable))
    }

    /// The covariates of the given samples, in the given order.
    pub fn select(&self, samples: &[usize]) -> Self {
        Self(
            self.0
                .iter()
                .map(|(name, variable)| (name.clone(), variable.select(samples)))
                .collect(),
        )
    }
}

impl From<Groups> for Outcome {
    fn from(groups: Groups) -> Self {
        Self(Variable::Categorical(groups.factor().clone()))
    }
}
