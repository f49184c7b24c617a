use ratiomics_core::{Design, Generator, Outcome, Partition, Relabelling, Variable};

use crate::{Exchangeable, NullModel, PermuteError};

/// "The outcome is not associated with the data": how to draw outcomes under that hypothesis, and
/// what a statistic is to be given for each.
#[derive(Clone, Debug)]
pub enum NullHypothesis {
    /// There are no covariates, and the statistic gets the relabelled outcome.
    Exchangeable(Exchangeable, Outcome),
    /// The statistic gets [`NullModel::refitted_residuals`].
    Refitted(NullModel),
    /// The statistic gets the drawn groups or the shuffled residuals, as in the RFtest paper. That
    /// is conservative, and loses most power where a covariate is tied to the data.
    Unrefitted(NullModel),
}

/// The outcome of every sample under one relabelling.
#[derive(Clone, Debug, PartialEq)]
pub enum NullOutcome {
    /// Groups.
    Groups(Partition),
    /// Numbers.
    Numbers(Vec<f64>),
}

impl NullHypothesis {
    /// The hypothesis for independent samples without covariates.
    pub fn free(outcome: &Outcome) -> Result<Self, PermuteError> {
        Ok(Self::Exchangeable(
            Exchangeable::free(&outcome.variable().partition())?,
            outcome.clone(),
        ))
    }

    /// What a statistic is to be given for `relabelling`.
    pub fn outcome(&self, relabelling: &Relabelling) -> NullOutcome {
        match self {
            Self::Exchangeable(_, outcome) => match outcome.variable() {
                Variable::Categorical(factor) => {
                    NullOutcome::Groups(factor.partition().relabelled(&relabelling.sources))
                }
                Variable::Continuous(values) => {
                    NullOutcome::Numbers(relabelling.apply(values).collect())
                }
            },
            Self::Refitted(model) => NullOutcome::Numbers(model.refitted_residuals(relabelling)),
            Self::Unrefitted(model) if model.is_binary() => NullOutcome::Groups(Partition::new(
                model.drawn(relabelling).iter().map(|&group| group > 0.0),
            )),
            Self::Unrefitted(model) => NullOutcome::Numbers(model.drawn(relabelling)),
        }
    }

    /// The fit on the covariates, if there are any.
    pub fn model(&self) -> Option<&NullModel> {
        match self {
            Self::Exchangeable(..) => None,
            Self::Refitted(model) | Self::Unrefitted(model) => Some(model),
        }
    }

    fn design(&self) -> &dyn Design {
        match self {
            Self::Exchangeable(design, _) => design,
            Self::Refitted(model) | Self::Unrefitted(model) => model,
        }
    }
}

impl Design for NullHypothesis {
    fn sample_count(&self) -> usize {
        self.design().sample_count()
    }

    fn draw(&self, generator: &mut Generator) -> Vec<u32> {
        self.design().draw(generator)
    }

    fn enumerate(&self, at_most: usize) -> Option<Vec<Vec<u32>>> {
        self.design().enumerate(at_most)
    }
}
