//! Testing the whole study and its subgroups.

use std::sync::Arc;

use ratiomics_dataset::{Covariate, Dataset, Needs, Taxonomy};
use ratiomics_omnibus::{Analysis, AnalysisError, Distance, Method, MethodResult, Settings, Study};
use ratiomics_permute::{Adjustment, PermuteError, Plan};
use ratiomics_score::ScoreError;
use ratiomics_transform::{Prevalence, filter_by_prevalence};

use super::auc::{Auc, NoAuc};
use super::request::TestRequest;
use super::result::{Comparison, Details, TestResult};
use super::subgroups::{Subgroup, subgroups};
use crate::request::usable;
use crate::{
    Context, Dropped, Error, Features, Header, OptionError, Ordination, OutcomeSummary, Request,
};

/// Distances take quadratic time, and a picture of more points shows no more.
const MOST_ORDINATED: usize = 1000;

impl Request for TestRequest {
    type Output = TestResult;

    fn check(&self) -> Result<(), OptionError> {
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
        let subgroups = subgroups(self, &usable(self, data)?.0)?;
        Ok(subgroups.into_iter().map(|subgroup| subgroup.folder).collect())
    }

    fn run(&self, data: &Dataset, context: &Context) -> Result<TestResult, Error> {
        let (data, dropped) = usable(self, data)?;
        let study = Study::from_dataset(&data, &self.roles)?;
        let subgroups = subgroups(self, &data)?;
        let taxonomy = Arc::new(data.taxonomy.clone());
        let job = Job { request: self, method: self.resolved_method()?, context, taxonomy };

        // The levels of `by` are often repeated measures, which must not be pooled unasked.
        let mut result = match self.by.is_none().then(|| job.analyse(&study)) {
            Some(Err(error)) if self.pairwise && has_too_many_groups(&error) => {
                job.outline(&study, dropped)
            }
            Some(analysis) => job.describe(analysis?, dropped)?,
            None => job.outline(&study, dropped),
        };
        result.details.features.ids = study.table().features().to_vec();
        result.details.doubtful_covariates = doubtful_covariates(self, &data, &study)?;
        result.comparisons = job.compare(&study, subgroups)?;
        if result.details.analysis.is_none() {
            // This tests that there is no association in any subgroup.
            let adjusted = result.comparisons.iter().filter_map(|one| one.adjusted_p_value);
            result.p_value = adjusted.fold(1.0, f64::min);
        }
        Ok(result)
    }
}

fn has_too_many_groups(error: &AnalysisError) -> bool {
    matches!(error.in_permutation(), Some(PermuteError::TooManyGroups(_)))
        || matches!(error, AnalysisError::Score(ScoreError::TooManyGroups(_)))
}

fn doubtful_covariates(
    request: &TestRequest,
    data: &Dataset,
    study: &Study,
) -> Result<Vec<Covariate>, Error> {
    let mut doubtful = Vec::new();
    for name in &request.roles.covariates {
        let covariate = data.require_metadata()?.covariate(name, study.subjects())?;
        doubtful.extend(Some(covariate).filter(|covariate| covariate.note.is_some()));
    }
    Ok(doubtful)
}

/// What the tests of a study and of its subgroups share.
struct Job<'a> {
    request: &'a TestRequest,
    method: Method,
    context: &'a Context<'a>,
    taxonomy: Arc<Taxonomy>,
}

impl Job<'_> {
    fn analyse(&self, study: &Study) -> Result<Analysis, AnalysisError> {
        let &TestRequest { permutations, seed, min_prevalence, rarefy, .. } = self.request;
        let &Context { progress, memory } = self.context;
        let plan = Plan { permutations, seed, progress };
        ratiomics_omnibus::run(
            study,
            &self.method,
            &Settings { min_prevalence, rarefy, memory, plan },
        )
    }

    /// What can be said of a study before it is tested.
    fn outline(&self, study: &Study, dropped: Dropped) -> TestResult {
        let features = Features { ids: Vec::new(), taxonomy: Arc::clone(&self.taxonomy) };
        TestResult {
            header: Header::new("test"),
            method: self.request.method,
            samples: study.table().samples().len(),
            features: Some(study.table().features().len()),
            permutations: self.request.permutations,
            seed: self.request.seed,
            statistic: None,
            p_value: 1.0,
            resolution: None,
            outcome: OutcomeSummary::new(&self.request.roles.outcome, study.outcome().variable()),
            covariates: Vec::new(),
            design: None,
            depth: None,
            min_prevalence: None,
            dropped,
            signal: None,
            distance: None,
            r_squared: None,
            dispersions: Default::default(),
            components: Vec::new(),
            arm: None,
            scaled_combined_f: None,
            null_error: None,
            signature: Vec::new(),
            signature_auc: None,
            clades: None,
            comparisons: Vec::new(),
            details: Details { method: self.method.clone(), features, ..Details::default() },
        }
    }

    fn describe(&self, analysis: Analysis, dropped: Dropped) -> Result<TestResult, Error> {
        let Analysis { finding, preparation } = &analysis;
        let mut result = self.outline(&preparation.study, dropped);
        result.add_preparation(&self.request.roles, preparation);
        result.add_result(finding, preparation.study.outcome().variable());
        if self.request.in_full {
            // Neither a picture nor an AUC is worth failing a test for.
            let ordinate =
                || Ok(self.ordinate(&preparation.study).map_err(|error| error.to_string()));
            result.details.ordination = Some(self.context.step("Ordination", ordinate)?);
            let selenergy = match finding {
                MethodResult::Omnibus(omnibus) => omnibus.selenergy.as_ref(),
                MethodResult::SelEnergy(selenergy) => Some(selenergy),
                _ => None,
            };
            match selenergy
                .map(|own| Auc::new(own, preparation, &self.method, self.context))
                .transpose()
            {
                Ok(auc) => result.signature_auc = auc,
                Err(NoAuc::Cancelled) => return Err(Error::Cancelled),
                Err(reason) => result.details.why_no_auc = Some(reason.to_string()),
            }
        }
        result.details.analysis = Some(analysis);
        Ok(result)
    }

    /// On the test's own distance if it has one, and otherwise on Aitchison's.
    fn ordinate(&self, study: &Study) -> Result<Ordination, AnalysisError> {
        let samples = study.table().samples().len();
        let shown = Vec::from_iter((0..samples).step_by(samples.div_ceil(MOST_ORDINATED)));
        let mut table = study.table().select_samples(&shown)?;
        let mut outcome = study.outcome().variable().select(&shown);
        let distance = self.request.distance.unwrap_or(Distance::Aitchison);
        if !matches!(self.method, Method::Distance(..) | Method::SelEnergy(_)) {
            let filtered = filter_by_prevalence(&table, distance.prevalence())?;
            (table, outcome) = (filtered.table, outcome.select(&filtered.samples));
        }
        let axes = distance.kernel(&table, study.tree())?.leading_axes(2)?;
        Ok(Ordination::new(distance, table.samples(), axes, Some(outcome)))
    }

    /// Tests each subgroup with its own depth check and filter. It fails if none can be tested.
    fn compare(&self, study: &Study, subgroups: Vec<Subgroup>) -> Result<Vec<Comparison>, Error> {
        let (mut comparisons, mut first_error) = (Vec::new(), None);
        for Subgroup { level, pair, samples, folder } in subgroups {
            let own = study.select(&samples).map_err(AnalysisError::from);
            let (result, not_tested) = match own.and_then(|own| self.analyse(&own)) {
                Ok(analysis) => (Some(self.describe(analysis, Dropped::default())?), None),
                Err(error) if error.is_cancellation() => return Err(Error::Cancelled),
                Err(error) => {
                    let reason = error.to_string();
                    first_error.get_or_insert(error);
                    (None, Some(reason))
                }
            };
            let folder = result.is_some().then_some(folder);
            comparisons.push(Comparison {
                result,
                folder,
                not_tested,
                level,
                pair,
                adjusted_p_value: None,
            });
        }

        let p_values =
            Vec::from_iter(comparisons.iter().flat_map(|one| &one.result).map(|own| own.p_value));
        if let Some(error) = first_error.filter(|_| p_values.is_empty()) {
            return Err(error.into());
        }
        let adjusted = Adjustment::Holm.apply(&p_values).map_err(AnalysisError::from)?;
        let tested = comparisons.iter_mut().filter(|one| one.result.is_some());
        tested.zip(adjusted).for_each(|(one, p)| one.adjusted_p_value = Some(p));
        Ok(comparisons)
    }
}
