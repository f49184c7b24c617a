//! Testing the whole study, its subgroups or the terms of a formula.

use std::sync::Arc;

use ratiomics_dataset::model::Formula;
use ratiomics_dataset::{Dataset, Needs};
use ratiomics_omnibus::{AnalysisError, Study, TermStudy, variation};
use ratiomics_score::ScoreError;
use ratiomics_transform::Prevalence;

use super::job::Job;
use super::request::TestRequest;
use super::result::{Comparison, TermTest, TestResult};
use super::subgroups::{Subgroup, subgroups};
use crate::folder::folders;
use crate::request::usable;
use crate::roles::doubtful_covariates;
use crate::{Context, Dropped, Error, OptionError, Request};

impl Request for TestRequest {
    type Output = TestResult;

    fn check(&self) -> Result<(), OptionError> {
        self.check_roles()?;
        self.resolved_method().map(drop)
    }

    fn needs(&self) -> Needs {
        // A subgroup may hold a feature that is rare in the whole study.
        let method = self.resolved_method().ok().filter(|_| !self.has_subgroups());
        let own = method.map_or(Prevalence::ANY, |method| method.prevalence(usize::MAX));
        Needs {
            columns: self.roles.columns().into_iter().chain(self.by.clone()).collect(),
            min_prevalence: self.min_prevalence.unwrap_or(own),
        }
    }

    fn folders(&self, data: &Dataset) -> Result<Vec<String>, Error> {
        if let Some(formula) = &self.roles.formula {
            return Ok(term_folders(formula));
        }
        let subgroups = subgroups(self, &usable(self, data)?.0)?;
        Ok(subgroups.into_iter().map(|subgroup| subgroup.folder).collect())
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<TestResult, Error> {
        let (data, dropped) = usable(self, data)?;
        let taxonomy = Arc::new(data.taxonomy.clone());
        let job = Job { request: self, method: self.resolved_method()?, context, taxonomy };
        let mut result = match &self.roles.formula {
            Some(formula) => test_terms(&job, formula, &data, dropped)?,
            None => test_outcome(&job, &data, dropped)?,
        };
        result.details.features.ids = data.table.features().to_vec();
        result.details.doubtful_covariates = doubtful_covariates(&self.roles, &data)?;
        if result.details.analysis.is_none() {
            // This tests that there is no association in any subgroup, or with any term.
            let of_terms = result.terms.iter().filter_map(|one| one.adjusted_p_value);
            let adjusted = result.comparisons.iter().filter_map(|one| one.adjusted_p_value);
            result.p_value = adjusted.chain(of_terms).fold(1.0, f64::min);
        }
        Ok(result)
    }
}

fn test_outcome(job: &Job, data: &Dataset, dropped: Dropped) -> Result<TestResult, Error> {
    let (request, name) = (job.request, job.request.roles.outcome.as_str());
    let study = Study::from_dataset(data, &request.roles)?;
    let subgroups = subgroups(request, data)?;
    // The levels of `by` are often repeated measures, which must not be pooled unasked.
    let mut result = match request.by.is_none().then(|| job.analyse(&study)) {
        Some(Err(AnalysisError::Score(ScoreError::TooManyGroups(_)))) if request.pairwise => {
            job.outline(name, &study, dropped)
        }
        Some(analysis) => job.describe(name, analysis?, dropped)?,
        None => job.outline(name, &study, dropped),
    };
    let tests = job
        .each(subgroups.iter().map(|own| (name, study.select(&own.samples).map_err(Into::into))))?;
    for (Subgroup { level, pair, folder, .. }, test) in subgroups.into_iter().zip(tests) {
        let (folder, not_tested) =
            (test.is_ok().then_some(folder), test.as_ref().err().map(ToString::to_string));
        let (own, adjusted_p_value) = test.ok().unzip();
        result.comparisons.push(Comparison {
            result: own,
            folder,
            not_tested,
            level,
            pair,
            adjusted_p_value,
        });
    }
    Ok(result)
}

fn test_terms(
    job: &Job,
    formula: &Formula,
    data: &Dataset,
    dropped: Dropped,
) -> Result<TestResult, Error> {
    let terms = Study::of_terms(data, formula, &job.request.roles)?;
    let tests = job.each(terms.iter().map(|term| (term.name.as_str(), term.study.clone())))?;
    let first = terms.iter().flat_map(|term| &term.study).next().expect("some term was tested");
    let mut whole = job.outline(&String::from(formula.clone()), first, dropped);
    whole.outcome.groups.clear();
    whole.distance = Some(job.request.distance.unwrap_or_default());

    for ((TermStudy { name, study }, test), folder) in
        terms.into_iter().zip(tests).zip(term_folders(formula))
    {
        let (folder, not_tested) =
            (test.is_ok().then_some(folder), test.as_ref().err().map(ToString::to_string));
        let (mut result, adjusted_p_value) = test.ok().unzip();
        let own =
            result.as_ref().and_then(|result| result.details.analysis.as_ref()?.finding.table());
        // A test stands even if its table has no two features to take ratios of.
        let table = own.or_else(|| {
            variation(&study.ok()?, job.request.distance.unwrap_or_default(), &job.settings()).ok()
        });
        result
            .iter_mut()
            .for_each(|result| result.r_squared = table.map(|table| table.r_squared()));
        whole.terms.push(TermTest {
            term: name,
            df: table.map(|table| table.degrees_of_freedom.0),
            pseudo_f: table.map(|table| table.f_ratio()),
            scheme: result.as_ref().and_then(|result| Some(result.design.as_ref()?.scheme.clone())),
            result,
            adjusted_p_value,
            folder,
            not_tested,
        });
    }
    Ok(whole)
}

fn term_folders(formula: &Formula) -> Vec<String> {
    folders(formula.terms().iter().map(|term| formula.name(term)))
}
