use ratiomics_core::{CountTable, Covariates, DataError, Groups, Outcome, Partition};
use ratiomics_permute::{Exchangeable, NullHypothesis, NullModel, PermuteError, Terms};
use ratiomics_phylo::{Tree, TreeError};

use crate::AnalysisError;

/// A table with everything known about its samples that a test must take into account.
#[derive(Clone, Debug, PartialEq)]
pub struct Study {
    table: CountTable,
    outcome: Outcome,
    strata: Option<Partition>,
    subjects: Option<Partition>,
    covariates: Option<Covariates>,
    tree: Option<Tree>,
}

impl Study {
    /// A study of independent samples. The outcome follows the order of the table.
    pub fn new(table: CountTable, outcome: Outcome) -> Result<Self, DataError> {
        DataError::check_shape(
            "outcomes",
            table.samples().len(),
            outcome.variable().sample_count(),
        )?;
        Ok(Self { table, outcome, strata: None, subjects: None, covariates: None, tree: None })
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

    /// How to draw null outcomes for this study, with any numeric covariates as `terms`.
    pub fn hypothesis(&self, terms: Terms) -> Result<NullHypothesis, PermuteError> {
        let (outcome, strata, subjects) = (&self.outcome, self.strata(), self.subjects());
        Ok(match &self.covariates {
            Some(covariates) => NullHypothesis::Refitted(NullModel::fit(
                outcome, covariates, strata, subjects, terms,
            )?),
            None => NullHypothesis::Exchangeable(
                Exchangeable::new(&outcome.variable().partition(), strata, subjects)?,
                outcome.clone(),
            ),
        })
    }

    pub(crate) fn freedman_lane(&self) -> Result<NullHypothesis, PermuteError> {
        match &self.covariates {
            Some(covariates) => NullHypothesis::freedman_lane(
                &self.outcome,
                covariates,
                self.strata(),
                self.subjects(),
            ),
            None => self.hypothesis(Terms::Linear),
        }
    }

    /// The groups, which `who` cannot do without.
    pub(crate) fn groups(&self, who: &'static str) -> Result<Groups, AnalysisError> {
        self.outcome.groups().ok_or(AnalysisError::NeedsGroups(who))
    }

    /// The study of the given samples.
    pub fn select(&self, samples: &[usize]) -> Result<Self, DataError> {
        self.with_table(self.table.select_samples(samples)?, samples)
    }

    /// The study with its samples and features in the order of their IDs. Random draws then give
    /// the same result however the input was ordered.
    pub(crate) fn sorted(&self) -> Result<Self, DataError> {
        let by_id = |ids: &[String]| {
            let mut order = Vec::from_iter(0..ids.len());
            order.sort_by_key(|&position| &ids[position]);
            order
        };
        let samples = by_id(self.table.samples());
        self.with_table(self.table.select(&samples, &by_id(self.table.features()))?, &samples)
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
        let select = |parts: &Option<Partition>| parts.as_ref().map(|parts| parts.select(samples));
        Ok(Self {
            table,
            outcome: Outcome::new(self.outcome.variable().select(samples))?,
            strata: select(&self.strata),
            subjects: select(&self.subjects),
            covariates: self.covariates.as_ref().map(|covariates| covariates.select(samples)),
            tree: self.tree.clone(),
        })
    }

    /// The same samples with other abundances.
    pub(crate) fn with_abundances(self, table: CountTable) -> Self {
        Self { table, ..self }
    }
}
