//! From the roles of a data set's columns to the studies that are tested.

use std::collections::BTreeSet;

use ratiomics_core::{Covariates, Factor, Outcome, Partition, Variable};
use ratiomics_dataset::{Dataset, Roles, VariableKind};
use ratiomics_model::{Formula, ModelError, ModelMatrix, Term};
use ratiomics_permute::PermuteError;

use crate::{AnalysisError, Study};

type Named = (String, Variable);

/// One term of a formula.
#[derive(Clone, Debug)]
pub struct TermStudy {
    /// Such as `diet` or `diet:day`.
    pub name: String,
    /// The study that tests it given all terms that do not contain it, or why there is none.
    pub study: Result<Study, AnalysisError>,
}

impl Study {
    /// The study of the outcome and the covariates among these `roles`. Every sample must have a value
    /// in each column: see [`Dataset::complete_in`].
    pub fn from_dataset(dataset: &Dataset, roles: &Roles) -> Result<Self, AnalysisError> {
        let (columns, metadata) = (Columns::new(dataset, roles)?, dataset.require_metadata()?);
        let kind = roles.event.as_ref().map(|_| VariableKind::Continuous).or(roles.outcome_type);
        let study = columns.study(
            metadata.outcome(&roles.outcome, kind)?,
            columns.variables(&roles.covariates)?,
        )?;
        match &roles.event {
            Some(column) => {
                study.with_events(metadata.events(column, roles.event_label.as_deref())?)
            }
            None => Ok(study),
        }
    }

    /// A study for each term of the `formula`, with the strata and the subjects of the `roles`.
    ///
    /// Each variable is adjusted for in the tests of the others, so it is read as a covariate is.
    pub fn of_terms(
        dataset: &Dataset,
        formula: &Formula,
        roles: &Roles,
    ) -> Result<Vec<TermStudy>, AnalysisError> {
        let columns = Columns::new(dataset, roles)?;
        let variables = columns.variables(formula.variables())?;
        // In the order of their names, so that the order of the formula changes no draw.
        let of = |term: &BTreeSet<usize>| {
            let mut own = Vec::from_iter(term.iter().map(|&variable| variables[variable].clone()));
            own.sort_by(|one, other| one.0.cmp(&other.0));
            own
        };
        let whole = Partition::whole(dataset.table.samples().len());
        let study = |term| {
            let mut others = Vec::from_iter(formula.others(term).map(of));
            others.sort_by_cached_key(|own| (own.len(), name(own)));
            let mut model = ModelMatrix::new(columns.strata.as_ref().unwrap_or(&whole));
            let mut covariates = Vec::new();
            for other in &others {
                covariates.extend(add_term(&mut model, other)?);
            }
            let (name, own) = (formula.name(term), of(term));
            match model.add(&product(&own)?) {
                0 => Err(ModelError::Aliased(name)),
                _ => Ok(TermStudy { name, study: columns.term(own, covariates) }),
            }
        };
        Ok(formula
            .terms()
            .iter()
            .map(study)
            .collect::<Result<_, _>>()
            .map_err(PermuteError::from)?)
    }
}

/// A data set with its strata and subjects.
struct Columns<'a> {
    dataset: &'a Dataset,
    strata: Option<Partition>,
    subjects: Option<Partition>,
}

impl<'a> Columns<'a> {
    fn new(dataset: &'a Dataset, roles: &Roles) -> Result<Self, AnalysisError> {
        let metadata = dataset.require_metadata()?;
        let partition = |columns: &[String]| {
            (!columns.is_empty()).then(|| metadata.partition(columns)).transpose()
        };
        Ok(Self {
            dataset,
            strata: partition(&roles.strata)?,
            subjects: partition(roles.subject.as_slice())?,
        })
    }

    fn variables(&self, names: &[String]) -> Result<Vec<Named>, AnalysisError> {
        let metadata = self.dataset.require_metadata()?;
        names
            .iter()
            .map(|name| {
                Ok((name.clone(), metadata.covariate(name, self.subjects.as_ref())?.variable))
            })
            .collect()
    }

    fn study(&self, outcome: Outcome, covariates: Vec<Named>) -> Result<Study, AnalysisError> {
        let Dataset { table, totals, tree, .. } = self.dataset;
        let covariates =
            (!covariates.is_empty()).then(|| Covariates::new(covariates)).transpose()?;
        let study = Study::new(table.clone(), outcome)?.with_depths(&totals.depths)?;
        let study = study.with_strata(self.strata.clone())?.with_subjects(self.subjects.clone())?;
        Ok(study.with_covariates(covariates)?.with_tree(tree.clone())?)
    }

    fn term(&self, variables: Vec<Named>, covariates: Vec<Named>) -> Result<Study, AnalysisError> {
        if let [(_, variable)] = &variables[..] {
            return self.study(Outcome::new(variable.clone())?, covariates);
        }
        let labels = cells(&variables)
            .into_iter()
            .chain(variables.iter().map(|(_, variable)| variable.clone()));
        let outcome = labels.map(Outcome::new).reduce(Result::or).expect("a term has variables")?;
        Ok(self.study(outcome, covariates)?.with_interaction(Covariates::new(variables)?)?)
    }
}

/// Adds a term to the `model`, and returns covariates that span what was new in it.
fn add_term(model: &mut ModelMatrix, variables: &[Named]) -> Result<Vec<Named>, ModelError> {
    let term = product(variables)?;
    let whole =
        if let [(_, variable)] = variables { Some(variable.clone()) } else { cells(variables) };
    if let Some(variable) = whole {
        return Ok(Vec::from_iter((model.add(&term) > 0).then(|| (name(variables), variable))));
    }
    let new = model.add_named(&term).into_iter();
    Ok(new.map(|(name, column)| (name, Variable::Continuous(column))).collect())
}

fn product(variables: &[Named]) -> Result<Term, ModelError> {
    Term::product(variables.iter().map(|(name, variable)| (name.as_str(), variable)))
}

fn name(variables: &[Named]) -> String {
    Vec::from_iter(variables.iter().map(|(name, _)| name.as_str())).join(":")
}

/// The combinations of the levels, if all `variables` are categorical.
fn cells(variables: &[Named]) -> Option<Variable> {
    let label = |sample| {
        let own = variables.iter().map(|(_, variable)| match variable {
            Variable::Categorical(factor) => Some(factor.label(sample)),
            Variable::Continuous(_) => None,
        });
        Some(own.collect::<Option<Vec<_>>>()?.join(":"))
    };
    let labels: Option<Vec<_>> = (0..variables[0].1.sample_count()).map(label).collect();
    Some(Variable::Categorical(Factor::new(labels?)))
}
