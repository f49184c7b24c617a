use ratiomics_core::{
    Covariates, DataError, Design, Generator, Matrix, Outcome, Partition, Relabelling, Variable,
};

use crate::{Blocked, Exchangeable, NullModel, PermuteError, Regressors, Terms};

/// "The outcome is not associated with the data": how to draw outcomes under that hypothesis, and
/// what a statistic is to be given for each.
#[derive(Clone, Debug)]
pub enum NullHypothesis {
    /// The statistic gets the relabelled outcome.
    Exchangeable(Exchangeable, Outcome),
    /// The statistic gets the permuted outcome, centred within strata and subjects.
    Blocked(Blocked),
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
        if *strata == whole && design.subjects().is_none_or(|subjects| subjects.varying == 0) {
            return Ok(Self::Exchangeable(design, outcome.clone()));
        }
        Blocked::new(outcome, strata, subjects).map(Self::Blocked)
    }

    /// For a statistic that adjusts for the covariates itself, by Freedman and Lane's method: each
    /// sample takes another's outcome and covariates together.
    pub fn freedman_lane(
        outcome: &Outcome,
        covariates: &Covariates,
        strata: Option<&Partition>,
        subjects: Option<&Partition>,
    ) -> Result<Self, PermuteError> {
        let (variable, samples) = (outcome.variable(), outcome.variable().sample_count());
        // Whatever leaves no valid null model leaves no valid test here either.
        match NullModel::fit(outcome, covariates, strata, subjects, Terms::Linear) {
            Err(PermuteError::TooManyGroups(_)) => {
                drop(Regressors::new(covariates, strata.unwrap_or(&Partition::whole(samples)), 1)?)
            }
            other => drop(other?),
        }
        let columns = Vec::from_iter(
            covariates
                .iter()
                .map(|(_, covariate)| covariate)
                .chain([variable])
                .map(Variable::partition),
        );
        let rows = Partition::new(
            (0..samples)
                .map(|sample| Vec::from_iter(columns.iter().map(|column| column.parts()[sample]))),
        );
        Ok(Self::Exchangeable(Exchangeable::new(&rows, strata, subjects)?, outcome.clone()))
    }

    /// The hypothesis for independent samples without covariates.
    pub fn free(outcome: &Outcome) -> Result<Self, PermuteError> {
        Self::new(outcome, None, None)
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
            Self::Blocked(blocked) => match <[_; 1]>::try_from(blocked.columns(relabelling)) {
                Ok([numbers]) => NullOutcome::Numbers(numbers),
                Err(indicators) => NullOutcome::Indicators(indicators),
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
            Self::Exchangeable(..) | Self::Blocked(_) => None,
            Self::Refitted(model) | Self::Unrefitted(model) => Some(model),
        }
    }

    /// The strata, and the subjects whose outcome varies: the sets within which samples are compared.
    pub fn blocks(&self) -> Partition {
        match self {
            Self::Exchangeable(..) => Partition::whole(self.sample_count()),
            Self::Blocked(blocked) => blocked.blocks.clone(),
            Self::Refitted(model) | Self::Unrefitted(model) => model.sample_strata.clone(),
        }
    }

    /// Takes what the covariates and the blocks explain out of each column. The means stay.
    pub fn adjust(&self, values: Matrix) -> Result<Matrix, DataError> {
        DataError::check_shape("samples", self.sample_count(), values.row_count())?;
        let values = self.model().map(|model| model.adjust(&values)).unwrap_or(Ok(values))?;
        Ok(self.blocks().align(values))
    }

    fn design(&self) -> &dyn Design {
        match self {
            Self::Exchangeable(design, _) | Self::Blocked(Blocked { design, .. }) => design,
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
