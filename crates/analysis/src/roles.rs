//! What the analyses of a design have in common.

use std::fmt;

use ratiomics_dataset::model::Formula;
use ratiomics_dataset::{Covariate, Dataset, Roles};
use ratiomics_omnibus::{AnalysisError, Study, TermStudy};
use serde::{Deserialize, Serialize};

use crate::{Error, OptionError};

/// A term of a formula that has no result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Untested {
    /// The term.
    pub term: String,
    /// Why.
    pub reason: String,
}

impl fmt::Display for Untested {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} was not tested: {}", self.term, self.reason)
    }
}

pub(crate) fn check_roles(roles: &Roles) -> Result<(), OptionError> {
    let Roles { outcome, outcome_type, event, event_label, covariates, formula, .. } = roles;
    let (has_formula, has_event) = (formula.is_some(), event.is_some());
    OptionError::check_rules([
        (
            has_formula && !outcome.is_empty(),
            "outcome",
            "cannot be given with a formula; make it a term",
        ),
        (
            has_formula && !covariates.is_empty(),
            "covariates",
            "cannot be given with a formula; make them terms",
        ),
        (
            has_formula && outcome_type.is_some(),
            "outcome_type",
            "does not apply to a formula; declare its columns categorical or numeric",
        ),
        (
            has_formula && has_event,
            "event",
            "needs the time as the outcome and the other terms as covariates, not a formula",
        ),
        (has_event && outcome_type.is_some(), "outcome_type", "does not apply to a survival time"),
        (!has_event && event_label.is_some(), "event_label", "needs the column of the events"),
    ])
}

/// Analyses the outcome, or each term of the formula. Some terms may be refused, but not all.
pub(crate) fn each_term<T>(
    roles: &Roles,
    data: &Dataset,
    mut analyse: impl FnMut(&str, Study) -> Result<T, AnalysisError>,
) -> Result<(Vec<T>, Vec<Untested>), Error> {
    let terms = match &roles.formula {
        Some(formula) => Study::of_terms(data, formula, roles)?,
        None => {
            vec![TermStudy { name: roles.outcome.clone(), study: Study::from_dataset(data, roles) }]
        }
    };
    let (mut found, mut refused) = (Vec::new(), Vec::new());
    for TermStudy { name, study } in terms {
        match study.and_then(|study| analyse(&name, study)) {
            Ok(result) => found.push(result),
            Err(error) if error.is_cancellation() => return Err(Error::Cancelled),
            Err(error) => refused.push((name, error)),
        }
    }
    if found.is_empty() {
        return Err(refused.remove(0).1.into());
    }
    Ok((
        found,
        refused
            .into_iter()
            .map(|(term, error)| Untested { term, reason: error.to_string() })
            .collect(),
    ))
}

/// The covariates whose numbers could be codes or amounts.
pub(crate) fn doubtful_covariates(roles: &Roles, data: &Dataset) -> Result<Vec<Covariate>, Error> {
    let metadata = data.require_metadata()?;
    let subjects =
        roles.subject.as_ref().map(|column| metadata.partition(&[column])).transpose()?;
    let names = roles.formula.as_ref().map_or(&roles.covariates[..], Formula::variables);
    let mut covariates = Result::<Vec<_>, _>::from_iter(
        names.iter().map(|name| metadata.covariate(name, subjects.as_ref())),
    )?;
    covariates.retain(|covariate| covariate.note.is_some());
    Ok(covariates)
}

/// What to tell the user about the [`doubtful_covariates`].
pub(crate) fn covariate_notes(roles: &Roles, data: &Dataset) -> Result<Vec<String>, Error> {
    Ok(doubtful_covariates(roles, data)?
        .into_iter()
        .filter_map(|covariate| covariate.note)
        .collect())
}
