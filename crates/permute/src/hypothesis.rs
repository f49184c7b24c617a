use ratiomics_core::{
    Covariates, DataError, Design, Groups, Matrix, Outcome, Partition, Relabelling, Seed,
    Statistic, Variable,
};
use ratiomics_model::{ModelMatrix, Term};

use crate::blocked::Blocked;
use crate::flips::Flips;
use crate::{
    Draw, Exchangeable, NullModel, NullOutcome, PermutationTest, PermuteError, SubjectCounts, Terms,
};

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
    /// The statistic gets [`NullOutcome::Columns`].
    Flips(Flips),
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

    /// The hypothesis given the covariates. Its null outcomes come from a [`NullModel`], or where the
    /// outcome varies within subjects, from [`NullHypothesis::of_term`].
    pub fn adjusted(
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
        terms: Terms,
    ) -> Result<Self, PermuteError> {
        let model = match (NullModel::fit(outcome, covariates, strata, subjects, terms), subjects) {
            (Err(PermuteError::VariesWithinSubject), Some(units)) => {
                let within = Self::new(outcome, strata, subjects)?;
                // Comparisons within subjects are already free of whatever is constant in them.
                let is_constant = |(_, covariate): (_, &Variable)| {
                    covariate.partition().is_constant_within(units)
                };
                if within.subjects().constant == 0 && covariates.iter().all(is_constant) {
                    return Ok(within);
                }
                let term = Term::new("outcome", outcome.variable());
                return Self::of_term(outcome, &term, Some(covariates), strata, subjects, terms);
            }
            (model, _) => model?,
        };
        Ok(Self { outcome: outcome.clone(), scheme: Scheme::Refitted(model) })
    }

    /// The hypothesis that a `term` of the `outcome`, such as an interaction, adds nothing to the covariates.
    ///
    /// It flips the signs of the term's residuals, for whole subjects where there are any. That allows
    /// for unequal dispersion, but is valid only for statistics that are linear in the data.
    pub fn of_term(
        outcome: &Outcome,
        term: &Term,
        covariates: Option<&Covariates>,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
        terms: Terms,
    ) -> Result<Self, PermuteError> {
        let samples = outcome.variable().sample_count();
        let (whole, each) = (Partition::whole(samples), Partition::new(0..samples));
        let flips = Flips::new(
            term,
            covariates,
            strata.unwrap_or(&whole),
            subjects.unwrap_or(&each),
            terms,
        )?;
        Ok(Self { outcome: outcome.clone(), scheme: Scheme::Flips(flips) })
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
            Scheme::Blocked(blocked) => NullOutcome::of_columns(blocked.columns(permutation)),
            Scheme::Refitted(model) => {
                NullOutcome::of_columns(model.refitted_residuals(permutation))
            }
            Scheme::Unrefitted(model) => match self.outcome.variable() {
                Variable::Categorical(factor) => {
                    NullOutcome::Groups(factor.partition().permuted(&permutation.sources))
                }
                Variable::Continuous(_) => NullOutcome::Numbers(model.drawn(permutation)),
            },
            Scheme::Flips(flips) => NullOutcome::Columns(flips.columns(permutation)),
        }
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.outcome.variable().sample_count()
    }

    /// The outcome as it was given.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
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
            Scheme::Exchangeable(_) | Scheme::Blocked(_) | Scheme::Flips(_) => None,
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => Some(model),
        }
    }

    /// Whether only statistics that are linear in the data may use it, such as those of distances and kernels.
    ///
    /// A forest is not. Where a covariate has been regressed out of a sparse table, its zeros still give it away.
    pub fn is_for_linear_statistics(&self) -> bool {
        matches!(self.scheme, Scheme::Flips(_))
    }

    /// The degree of the polynomial in each numeric covariate, if it models any covariates.
    pub fn degree(&self) -> Option<usize> {
        match &self.scheme {
            Scheme::Flips(flips) => Some(flips.degree),
            _ => self.model().map(NullModel::degree),
        }
    }

    /// The model of the samples that every null outcome is a least-squares residual of, if there is one.
    pub fn nuisance(&self) -> Option<&ModelMatrix<'static>> {
        match &self.scheme {
            Scheme::Flips(flips) => Some(&flips.nuisance),
            Scheme::Refitted(model) => model.of_samples.as_ref(),
            _ => None,
        }
    }

    /// Whether Freedman and Lane's method fits the design. It moves the covariates with the outcome, so
    /// none of them may vary within a subject.
    pub fn allows_freedman_lane(&self) -> bool {
        self.model().is_some() && self.nuisance().is_none()
    }

    /// How the subjects are permuted. Without subjects, each sample is its own.
    pub fn subjects(&self) -> SubjectCounts {
        let constant = |constant| SubjectCounts { constant, varying: 0 };
        match &self.scheme {
            Scheme::Exchangeable(design) | Scheme::Blocked(Blocked { design, .. }) => {
                design.subjects().unwrap_or(constant(self.sample_count()))
            }
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => constant(model.unit_count()),
            Scheme::Flips(flips) => flips.subjects,
        }
    }

    /// The strata, and the subjects whose outcome varies: the sets within which samples are compared.
    pub fn blocks(&self) -> Partition {
        match &self.scheme {
            Scheme::Exchangeable(_) => Partition::whole(self.sample_count()),
            Scheme::Blocked(blocked) => blocked.blocks.clone(),
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => model.sample_strata.clone(),
            Scheme::Flips(flips) => flips.nuisance.strata().clone(),
        }
    }

    /// Takes what the covariates and the blocks explain out of each column. The means stay.
    pub fn adjust(&self, values: Matrix) -> Result<Matrix, DataError> {
        DataError::check_shape("samples", self.sample_count(), values.row_count())?;
        if let Scheme::Flips(flips) = &self.scheme {
            return Ok(flips.nuisance.adjusted(&values));
        }
        let values = self.model().map(|model| model.adjust(&values)).unwrap_or(Ok(values))?;
        Ok(self.blocks().align(values))
    }

    pub(crate) fn design(&self) -> &dyn Design {
        match &self.scheme {
            Scheme::Exchangeable(design) | Scheme::Blocked(Blocked { design, .. }) => design,
            Scheme::Refitted(model) | Scheme::Unrefitted(model) => model,
            Scheme::Flips(flips) => flips,
        }
    }
}
