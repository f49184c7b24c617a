use ratiomics_core::{
    Covariates, DataError, Design, Groups, Matrix, Outcome, Partition, Relabelling, Seed,
    Statistic, Variable,
};

use crate::blocked::Blocked;
use crate::{Exchangeable, NullModel, PermutationTest, PermuteError, SubjectCounts, Terms};

/// "The outcome is not associated with the data": how to draw outcomes under that hypothesis, and
/// what a statistic is given for each.
#[derive(Clone, Debug)]
pub struct NullHypothesis {
    pub(crate) outcome: Outcome,
    pub(crate) scheme: Scheme,
}

#[derive(Clone, Debug)]
pub(crate) enum Scheme {
    /// The statistic gets the permuted outcome.
    Exchangeable(Exchangeable),
    /// The statistic gets the permuted outcome, centred within strata and subjects.
    Blocked(Blocked),
    /// The statistic gets [`NullModel::refitted_residuals`].
    Refitted(NullModel),
    /// The statistic gets the drawn groups or the shuffled residuals.
    Unrefitted(NullModel),
}

/// What a statistic of null outcomes is given for one permutation.
#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    /// The outcome of every sample.
    pub outcome: NullOutcome,
    /// The stream of this permutation, for statistics that are random.
    pub seed: Seed,
    /// Whether every sample has its own outcome.
    pub is_observed: bool,
}

/// The outcome of every sample under one permutation.
#[derive(Clone, Debug, PartialEq)]
pub enum NullOutcome {
    /// Groups.
    Groups(Partition),
    /// An indicator of each observed group, centred within [`NullHypothesis::blocks`].
    Indicators(Vec<Vec<f64>>),
    /// Numbers.
    Numbers(Vec<f64>),
}

impl NullOutcome {
    /// Its columns in a linear model that has an intercept.
    pub fn columns(self) -> Vec<Vec<f64>> {
        match self {
            Self::Groups(groups) => groups.indicators(),
            Self::Indicators(mut columns) => columns.split_off(1),
            Self::Numbers(values) => vec![values],
        }
    }
}

impl NullHypothesis {
    /// The hypothesis for any strata and subjects, without covariates.
    pub fn new(
        outcome: &Outcome,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
    ) -> Result<Self, PermuteError> {
        let design = Exchangeable::new(&outcome.variable().partition(), strata, subjects)?;
        let whole = Partition::whole(design.sample_count());
        let strata = strata.unwrap_or(&whole);
        let is_within_subjects = design.subjects().is_some_and(|subjects| subjects.varying > 0);
        let scheme = match *strata != whole || is_within_subjects {
            true => Scheme::Blocked(Blocked::new(outcome, strata, subjects)?),
            false => Scheme::Exchangeable(design),
        };
        Ok(Self { outcome: outcome.clone(), scheme })
    }

    /// The hypothesis for independent samples without covariates.
    pub fn free(outcome: &Outcome) -> Result<Self, PermuteError> {
        Self::new(outcome, None, None)
    }

    /// The hypothesis given the covariates. Its null outcomes come from a [`NullModel`].
    pub fn adjusted(
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
        terms: Terms,
    ) -> Result<Self, PermuteError> {
        let model = NullModel::fit(outcome, covariates, strata, subjects, terms)?;
        Ok(Self { outcome: outcome.clone(), scheme: Scheme::Refitted(model) })
    }

    /// The hypothesis that `design` permutes these `groups`, which it must have been made from.
    pub fn of_groups(groups: &Groups, design: Exchangeable) -> Result<Self, PermuteError> {
        if design.outcome != *groups.partition() {
            return Err(PermuteError::OtherGroups);
        }
        Ok(Self { outcome: groups.clone().into(), scheme: Scheme::Exchangeable(design) })
    }

    /// Does not fit the covariates again to each null outcome, as in the RFtest paper. That is
    /// conservative, and loses most power where a covariate is associated with the data.
    pub fn unrefitted(self) -> Self {
        match self.scheme {
            Scheme::Refitted(model) => Self { scheme: Scheme::Unrefitted(model), ..self },
            _ => self,
        }
    }

    /// The test of a statistic that takes any [`NullOutcome`].
    pub fn test_outcomes<'a>(
        &'a self,
        statistic: impl Statistic<Input = Draw> + 'a,
    ) -> Result<PermutationTest<'a>, PermuteError> {
        PermutationTest::feeding(statistic, self.design(), |permutation| Draw {
            outcome: self.null_outcome(&permutation),
            seed: permutation.seed,
            is_observed: permutation.is_observed(),
        })
    }

    /// The observed outcome, in the form that a statistic is given it.
    pub fn observed(&self) -> NullOutcome {
        self.null_outcome(&Relabelling::observed(self.sample_count(), Seed::DEFAULT))
    }

    fn null_outcome(&self, permutation: &Relabelling) -> NullOutcome {
        match &self.scheme {
            Scheme::Exchangeable(_) => match self.outcome.variable() {
                Variable::Categorical(factor) => {
                    NullOutcome::Groups(factor.partition().permuted(&permutation.sources))
                }
                Variable::Continuous(values) => {
                    NullOutcome::Numbers(permutation.apply(values).collect())
                }
            },
            Scheme::Blocked(blocked) => match <[_; 1]>::try_from(blocked.columns(permutation)) {
                Ok([numbers]) => NullOutcome::Numbers(numbers),
                Err(indicators) => NullOutcome::Indicators(indicators),
            },
            Scheme::Refitted(model) => NullOutcome::Numbers(model.refitted_residuals(permutation)),
            Scheme::Unrefitted(model) if model.is_binary() => NullOutcome::Groups(Partition::new(
                model.drawn(permutation).iter().map(|&group| group > 0.0),
            )),
            Scheme::Unrefitted(model) => NullOutcome::Numbers(model.drawn(permutation)),
        }
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.outcome.variable().sample_count()
    }

    /// The groups, if the outcome is categorical.
    pub fn groups(&self) -> Option<Groups> {
        self.outcome.groups()
    }

    /// Whether a statistic gets the outcome as it is, neither centred within blocks nor as residuals.
    pub fn is_unadjusted(&self) -> bool {
        matches!(self.scheme, Scheme::Exchangeable(_))
    }

    /// The fit on the covariates, if there are any.
    pub fn model(&self) -> Option<&NullModel> {
        match &self.scheme {
            Scheme::Exchangeable(_) | Scheme::Blocked(_) => None,
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => Some(model),
        }
    }

    /// How the subjects are permuted. Without subjects, each sample is its own.
    pub fn subjects(&self) -> SubjectCounts {
        let constant = |constant| SubjectCounts { constant, varying: 0 };
        match &self.scheme {
            Scheme::Exchangeable(design) | Scheme::Blocked(Blocked { design, .. }) => {
                design.subjects().unwrap_or(constant(self.sample_count()))
            }
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => constant(model.unit_count()),
        }
    }

    /// The strata, and the subjects whose outcome varies: the sets within which samples are compared.
    pub fn blocks(&self) -> Partition {
        match &self.scheme {
            Scheme::Exchangeable(_) => Partition::whole(self.sample_count()),
            Scheme::Blocked(blocked) => blocked.blocks.clone(),
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => model.sample_strata.clone(),
        }
    }

    /// Takes what the covariates and the blocks explain out of each column. The means stay.
    pub fn adjust(&self, values: Matrix) -> Result<Matrix, DataError> {
        DataError::check_shape("samples", self.sample_count(), values.row_count())?;
        let values = self.model().map(|model| model.adjust(&values)).unwrap_or(Ok(values))?;
        Ok(self.blocks().align(values))
    }

    pub(crate) fn design(&self) -> &dyn Design {
        match &self.scheme {
            Scheme::Exchangeable(design) | Scheme::Blocked(Blocked { design, .. }) => design,
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => model,
        }
    }
}
