//! Running one test, and describing it.

use std::sync::Arc;

use ratiomics_dataset::Taxonomy;
use ratiomics_omnibus::{Analysis, AnalysisError, Distance, Method, MethodResult, Settings, Study};
use ratiomics_permute::{Adjustment, Plan};
use ratiomics_transform::filter_by_prevalence;

use super::auc::{Auc, NoAuc};
use super::request::TestRequest;
use super::result::{Details, TestResult};
use crate::{Context, Dropped, Error, Features, Header, Ordination, OutcomeSummary};

/// Distances take quadratic time, and a picture of more points shows no more.
const MOST_ORDINATED: usize = 1000;

/// A result with its adjusted p-value, or why there is none.
type Adjusted = Result<(TestResult, f64), AnalysisError>;

/// What the tests of a study, of its subgroups and of its terms share.
pub(super) struct Job<'a> {
    pub request: &'a TestRequest,
    pub method: Method,
    pub context: &'a Context<'a>,
    pub taxonomy: Arc<Taxonomy>,
}

impl Job<'_> {
    pub fn settings(&self) -> Settings<'_> {
        let &TestRequest { permutations, seed, min_prevalence, rarefy, .. } = self.request;
        let &Context { progress, memory } = self.context;
        Settings { min_prevalence, rarefy, memory, plan: Plan { permutations, seed, progress } }
    }

    pub fn analyse(&self, study: &Study) -> Result<Analysis, AnalysisError> {
        ratiomics_omnibus::run(study, &self.method, &self.settings())
    }

    /// Runs several tests, each with its name, its own depth check and its own filter. Some may be
    /// refused, but not all. The others come with Holm's adjustment of their p-values.
    pub fn each<'a>(
        &self,
        studies: impl Iterator<Item = (&'a str, Result<Study, AnalysisError>)>,
    ) -> Result<Vec<Adjusted>, Error> {
        let mut results = Vec::new();
        for (name, study) in studies {
            results.push(match study.and_then(|study| self.analyse(&study)) {
                Ok(analysis) => Ok(self.describe(name, analysis, Dropped::default())?),
                Err(error) if error.is_cancellation() => return Err(Error::Cancelled),
                Err(error) => Err(error),
            });
        }
        let p_values = Vec::from_iter(results.iter().flatten().map(|result| result.p_value));
        if let (Some(Err(error)), []) = (results.first(), &p_values[..]) {
            return Err(error.clone().into());
        }
        let mut adjusted =
            Adjustment::Holm.apply(&p_values).map_err(AnalysisError::from)?.into_iter();
        let mut adjust = |result| (result, adjusted.next().expect("one for each p-value"));
        Ok(results.into_iter().map(|result| result.map(&mut adjust)).collect())
    }

    /// What can be said of a study before it is tested.
    pub fn outline(&self, name: &str, study: &Study, dropped: Dropped) -> TestResult {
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
            outcome: OutcomeSummary::of_study(name, study),
            covariates: Vec::new(),
            design: None,
            depth: None,
            min_prevalence: None,
            dropped,
            signal: None,
            distance: None,
            r_squared: None,
            location: None,
            dispersions: Default::default(),
            components: Vec::new(),
            arm: None,
            scaled_combined_f: None,
            null_error: None,
            signature: Vec::new(),
            signature_auc: None,
            clades: None,
            comparisons: Vec::new(),
            terms: Vec::new(),
            details: Details { method: self.method.clone(), features, ..Details::default() },
        }
    }

    pub fn describe(
        &self,
        name: &str,
        analysis: Analysis,
        dropped: Dropped,
    ) -> Result<TestResult, Error> {
        let Analysis { finding, preparation } = &analysis;
        let mut result = self.outline(name, &preparation.study, dropped);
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
}
