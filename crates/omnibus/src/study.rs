use std::borrow::Cow;

use ratiomics_core::{CountTable, Covariates, DataError, Groups, Matrix, Outcome, Partition};
use ratiomics_model::Term;
use ratiomics_permute::{NullHypothesis, PermuteError, Terms};
use ratiomics_phylo::{Tree, TreeError};

use crate::{AnalysisError, survival};

/// A table with everything known about its samples that a test must take into account.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    table: CountTable,
    outcome: Outcome,
    strata: Option<Partition>,
    subjects: Option<Partition>,
    covariates: Option<Covariates>,
    /// The variables whose interaction is tested. The outcome then only describes the samples.
    interaction: Option<Covariates>,
    /// If the outcome is a survival time, whether it ended in the event.
    events: Option<Vec<bool>>,
    tree: Option<Tree>,
    /// What each sample holds of features that are not in the table.
    unlisted: Vec<f64>,
}

impl Study {
    /// A study of independent samples. The outcome follows the order of the table.
    pub fn new(table: CountTable, outcome: Outcome) -> Result<Self, DataError> {
        DataError::check_shape(
            "outcomes",
            table.samples().len(),
            outcome.variable().sample_count(),
        )?;
        let unlisted = vec![0.0; table.samples().len()];
        Ok(Self {
            table,
            outcome,
            strata: None,
            subjects: None,
            covariates: None,
            interaction: None,
            events: None,
            tree: None,
            unlisted,
        })
    }

    /// Gives each sample's total with the rare features that were already left out of the table.
    /// Sequencing depth is then checked and matched on all reads.
    pub fn with_depths(self, depths: &[f64]) -> Result<Self, DataError> {
        DataError::check_shape("depths", self.unlisted.len(), depths.len())?;
        // The same values, added in another order, differ in their last digits.
        let rest =
            |(all, listed): (&f64, f64)| if all - listed > 1e-9 * all { all - listed } else { 0.0 };
        Ok(Self { unlisted: depths.iter().zip(self.table.depths()).map(rest).collect(), ..self })
    }

    /// Compares samples only within their strata, such as sites or batches.
    pub fn with_strata(self, strata: Option<Partition>) -> Result<Self, DataError> {
        self.check("stratum labels", strata.as_ref())?;
        Ok(Self { strata, ..self })
    }

    /// Declares which samples come from one subject, cage or other unit.
    pub fn with_subjects(self, subjects: Option<Partition>) -> Result<Self, DataError> {
        self.check("subject labels", subjects.as_ref())?;
        Ok(Self { subjects, ..self })
    }

    /// Adjusts for variables that may act on both the community and the outcome.
    pub fn with_covariates(self, covariates: Option<Covariates>) -> Result<Self, DataError> {
        let samples = self.table.samples().len();
        DataError::check_shape(
            "covariate values",
            samples,
            covariates.as_ref().map_or(samples, Covariates::sample_count),
        )?;
        Ok(Self { covariates, ..self })
    }

    /// Tests the interaction of these `variables` in place of the outcome. Their main effects belong
    /// among the covariates.
    pub fn with_interaction(self, variables: Covariates) -> Result<Self, DataError> {
        DataError::check_shape(
            "values of each variable",
            self.unlisted.len(),
            variables.sample_count(),
        )?;
        Ok(Self { interaction: Some(variables), ..self })
    }

    /// Makes a continuous outcome a survival time, which ended in the event or else was censored.
    pub fn with_events(self, events: Vec<bool>) -> Result<Self, AnalysisError> {
        DataError::check_shape("events", self.unlisted.len(), events.len())?;
        match self.outcome.groups() {
            Some(_) => Err(AnalysisError::NeedsTimes),
            None => Ok(Self { events: Some(events), ..self }),
        }
    }

    /// Adds a rooted tree, which must hold every feature and may hold more.
    pub fn with_tree(self, tree: Option<Tree>) -> Result<Self, TreeError> {
        let tree = tree.map(|tree| tree.pruned(self.table.features())).transpose()?;
        Ok(Self { tree, ..self })
    }

    fn check(&self, what: &'static str, partition: Option<&Partition>) -> Result<(), DataError> {
        let samples = self.table.samples().len();
        DataError::check_shape(what, samples, partition.map_or(samples, Partition::sample_count))
    }

    /// The abundances.
    pub fn table(&self) -> &CountTable {
        &self.table
    }

    /// The outcome.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The strata, if any.
    pub fn strata(&self) -> Option<&Partition> {
        self.strata.as_ref()
    }

    /// The subjects, if any.
    pub fn subjects(&self) -> Option<&Partition> {
        self.subjects.as_ref()
    }

    /// The covariates, if any.
    pub fn covariates(&self) -> Option<&Covariates> {
        self.covariates.as_ref()
    }

    /// The tree, if any.
    pub fn tree(&self) -> Option<&Tree> {
        self.tree.as_ref()
    }

    /// The variables whose interaction is tested, if one is.
    pub fn interaction(&self) -> Option<&Covariates> {
        self.interaction.as_ref()
    }

    /// For a survival outcome, whether each time ended in the event.
    pub fn events(&self) -> Option<&[bool]> {
        self.events.as_deref()
    }

    /// How to draw null outcomes for this study, with any numeric covariates as `terms`.
    pub fn hypothesis(&self, terms: Terms) -> Result<NullHypothesis, PermuteError> {
        let (covariates, strata, subjects) = (self.covariates(), self.strata(), self.subjects());
        if let Some(variables) = &self.interaction {
            let term = Term::product(variables.iter())?;
            return NullHypothesis::of_term(
                &self.outcome,
                &term,
                covariates,
                strata,
                subjects,
                terms,
            );
        }
        let residuals = self.events().map(|events| {
            survival::residuals(self.outcome.variable(), events, covariates, strata, subjects)
        });
        let residuals = residuals.transpose()?;
        let outcome = residuals.as_ref().unwrap_or(&self.outcome);
        match covariates {
            Some(covariates) => {
                NullHypothesis::adjusted(outcome, covariates, strata, subjects, terms)
            }
            None => NullHypothesis::new(outcome, strata, subjects),
        }
    }

    /// The groups, which `who` cannot do without.
    pub(crate) fn groups(&self, who: &'static str) -> Result<Groups, AnalysisError> {
        let refusal = if self.events.is_some() {
            AnalysisError::NoSurvival
        } else {
            AnalysisError::NeedsGroups
        };
        self.outcome.groups().ok_or(refusal(who))
    }

    /// The study of the given samples.
    pub fn select(&self, samples: &[usize]) -> Result<Self, DataError> {
        self.with_table(self.table.select_samples(samples)?, samples)
    }

    /// The study with its samples and features in the order of their IDs. Random draws then give
    /// the same result however the input was ordered.
    pub(crate) fn sorted(&self) -> Result<Self, DataError> {
        let (samples, features) = self.table.order_by_id();
        self.with_table(self.table.select(&samples, &features)?, &samples)
    }

    /// The study of a new `table` that holds the given `samples` of this one; the others are
    /// dropped `because` of something.
    pub(crate) fn narrowed(
        &self,
        table: CountTable,
        samples: &[usize],
        because: &'static str,
    ) -> Result<Self, AnalysisError> {
        let dropped = self.table.samples().len() - samples.len();
        self.with_table(table, samples).map_err(|cause| AnalysisError::AfterDropping {
            dropped,
            because,
            cause,
        })
    }

    fn with_table(&self, table: CountTable, samples: &[usize]) -> Result<Self, DataError> {
        let select = |partition: &Option<Partition>| {
            partition.as_ref().map(|partition| partition.select(samples))
        };
        Ok(Self {
            table,
            outcome: Outcome::new(self.outcome.variable().select(samples))?,
            strata: select(&self.strata),
            subjects: select(&self.subjects),
            covariates: self.covariates.as_ref().map(|covariates| covariates.select(samples)),
            interaction: self.interaction.as_ref().map(|variables| variables.select(samples)),
            events: self
                .events()
                .map(|events| samples.iter().map(|&sample| events[sample]).collect()),
            tree: self.tree.clone(),
            unlisted: samples.iter().map(|&sample| self.unlisted[sample]).collect(),
        })
    }

    /// The table, with a last column for the [unlisted](Study::with_depths) features if there are any.
    pub(crate) fn whole_table(&self) -> Result<Cow<'_, CountTable>, DataError> {
        if self.unlisted.iter().all(|&rest| rest == 0.0) {
            return Ok(Cow::Borrowed(&self.table));
        }
        let (samples, features) = self.table.shape();
        let values = Matrix::from_fn(samples, features + 1, |sample, feature| {
            self.table.values().row(sample).get(feature).copied().unwrap_or(self.unlisted[sample])
        });
        let names = self.table.features().iter().cloned().chain([char::MAX.into()]);
        CountTable::new(self.table.samples(), names, values).map(Cow::Owned)
    }

    /// The listed features of a table that was made from [`Study::whole_table`].
    pub(crate) fn listed(&self, whole: CountTable) -> Result<CountTable, DataError> {
        match self.table.features().len() {
            listed if listed == whole.features().len() => Ok(whole),
            listed => whole.select_features(&Vec::from_iter(0..listed)),
        }
    }

    /// The same samples with other abundances.
    pub(crate) fn with_abundances(self, table: CountTable) -> Self {
        Self { table, unlisted: vec![0.0; self.unlisted.len()], ..self }
    }
}
