//! From a request to a draw of each kind of scenario.

use std::borrow::Cow;

use ratiomics_core::{CountTable, Excess, Scenario as _, Seed, Variable};
use ratiomics_dataset::{Dataset, Metadata, Needs};
use ratiomics_proportion::{Covariance, Estimator, Scale, estimate};
use ratiomics_simulate::{
    Confounding, Hypothesis, Lineages, LogitNormal, Pattern, Resampled, Resampling, Shift, Shifted,
    Signal, SimulateError, Synthetic, SyntheticKind, Taxa, Template, Zinb,
};
use ratiomics_transform::{Prevalence, filter_by_prevalence, most_abundant};

use super::request::{CovariateKind, ScenarioName, SimulateRequest};
use super::result::{SimulateResult, Truth};
use crate::{Context, Error, Header, OptionError, Request};

/// The samples of an invented template, unless more are drawn from it.
const POOL_SIZE: usize = 400;
const POOL_FEATURES: usize = 300;
/// The most tables that a draw holds at once, a template's sums over its clades among them.
const TABLE_COPIES: f64 = 8.0;
/// The most matrices of covariances, the work space of their eigendecomposition among them.
const COVARIANCE_COPIES: f64 = 12.0;

impl Request for SimulateRequest {
    type Output = SimulateResult;

    fn check(&self) -> Result<(), OptionError> {
        self.check_for(true)
    }

    fn needs(&self) -> Needs {
        Needs::default()
    }

    fn run(&self, template: &Dataset, context: &Context) -> Result<SimulateResult, Error> {
        self.draw(Some(template), context)
    }
}

impl SimulateRequest {
    /// Draws the data set. A scenario that needs a `template` and is given none invents one, which is
    /// the same for every seed.
    pub fn draw(
        &self,
        template: Option<&Dataset>,
        context: &Context,
    ) -> Result<SimulateResult, Error> {
        use ScenarioName::*;
        self.check_for(template.is_some())?;
        let job = Job { request: self, template, context };
        let (data, truth) = context.step("Simulating", || match self.scenario {
            Dirichlet => job.synthetic(SyntheticKind::Dirichlet),
            SparseCounts => job.synthetic(SyntheticKind::SparseCounts),
            BroadShift => job.synthetic(SyntheticKind::BroadShift),
            SparseShift => job.synthetic(SyntheticKind::SparseShift),
            Spread => job.synthetic(SyntheticKind::Spread),
            MeanShift | CovarianceShift => job.shifted(),
            Linear | Logarithmic | Interaction => job.resampled(),
            SparseAlr | SparseClr => job.logit_normal(),
        })?;
        let (samples, features) = data.table.shape();
        let (header, drawn) = (Header::new("simulate"), Some((data, truth)));
        Ok(SimulateResult {
            header,
            scenario: self.scenario,
            seed: self.seed,
            samples,
            features,
            drawn,
        })
    }
}

type Drawn = Result<(Dataset, Truth), Error>;

/// Names the features that carry the signal, and prunes any tree to those of the study.
fn study((mut data, signal): (Dataset, Vec<usize>)) -> Drawn {
    let features = data.table.features();
    let truth = Truth::Features(signal.iter().map(|&feature| features[feature].clone()).collect());
    let tree = data.tree.take().map(|tree| tree.pruned(features)).transpose();
    Ok((Dataset { tree: tree.map_err(SimulateError::from)?, ..data }, truth))
}

struct Job<'a> {
    request: &'a SimulateRequest,
    template: Option<&'a Dataset>,
    context: &'a Context<'a>,
}

impl Job<'_> {
    fn hypothesis(&self) -> Hypothesis {
        if self.request.null { Hypothesis::Null } else { Hypothesis::Alternative }
    }

    /// Refuses a table that does not fit in memory, with the covariances of its `correlated` features.
    fn check_memory(
        &self,
        samples: usize,
        features: usize,
        correlated: usize,
    ) -> Result<(), Error> {
        let tables = TABLE_COPIES * samples as f64 * features as f64;
        let covariances = COVARIANCE_COPIES * (correlated as f64).powi(2);
        let excess = if covariances > tables || features > samples {
            Excess::Features
        } else {
            Excess::Samples
        };
        let needed = size_of::<f64>() as f64 * (tables + covariances);
        self.context
            .memory
            .check(needed, (samples, features), excess)
            .map_err(Error::SimulationTooLarge)
    }

    /// The given template, or an invented one of at least this size.
    fn template(&self, samples: usize, features: usize) -> Result<Cow<'_, Dataset>, Error> {
        if let Some(template) = self.template {
            return Ok(Cow::Borrowed(template));
        }
        self.check_memory(samples.max(POOL_SIZE), features, 0)?;
        let invented = Template::invented(samples.max(POOL_SIZE), features, Seed::DEFAULT)?;
        Ok(Cow::Owned(Dataset {
            tree: Some(invented.tree().clone()),
            ..invented.table().clone().into()
        }))
    }

    fn synthetic(&self, kind: SyntheticKind) -> Drawn {
        let request = self.request;
        let (features, sizes) = (request.features.unwrap_or(50), request.group_sizes());
        let is_independent = matches!(kind, SyntheticKind::Dirichlet | SyntheticKind::SparseCounts);
        self.check_memory(
            sizes[0] + sizes[1],
            features,
            if is_independent { 0 } else { features },
        )?;
        let scenario = Synthetic::new(kind, features, sizes, self.hypothesis())?;
        study(scenario.scaled(request.effect.unwrap_or(1.0))?.generate(request.seed))
    }

    fn shifted(&self) -> Drawn {
        let (request, sizes) = (self.request, self.request.group_sizes());
        let template = self.template(0, request.features.unwrap_or(POOL_FEATURES))?;
        // As the paper's authors did, leave out the features that are 0 in more than 97% of the samples.
        let table = filter_by_prevalence(&template.table, Prevalence::new(0.03)?)?.table;
        // Only the features that are common in a draw get covariances, and those are among the commoner here.
        let is_common = |&&samples: &&usize| 10 * samples >= table.samples().len();
        let common = table.occurrences().iter().filter(is_common).count();
        self.check_memory(sizes[0] + sizes[1], table.features().len(), common)?;
        let has_noise = request.scenario == ScenarioName::CovarianceShift;
        let shift = Shift {
            proportion: request.share.unwrap_or(0.1),
            factor: request.effect.unwrap_or(1.25),
            covariance: has_noise.then_some(request.noise.unwrap_or(1.4)),
        };
        study(
            Shifted::new(&Zinb::fit(&table)?, shift, sizes, self.hypothesis())?
                .generate(request.seed),
        )
    }

    fn resampled(&self) -> Drawn {
        let (request, samples) = (self.request, self.request.samples_or(50));
        let template = self.template(samples, request.features.unwrap_or(POOL_FEATURES))?;
        self.check_memory(samples, template.table.features().len(), 0)?;
        let tree = template.tree.as_ref().ok_or(Error::TemplateWithoutTree)?;
        let pool = Template::new(template.table.clone(), tree)?;
        let (Lineages { a, w, .. }, major) = (pool.lineages(), pool.major_lineages());
        let node = request.lineage.map_or(Some(a), |number| major.get(number - 1).copied());
        let node = node.ok_or(Error::UnknownLineage(major.len()))?;
        let [taxa, other] =
            [node, w].map(|node| request.share.map_or(Taxa::Lineage(node), Taxa::Random));
        let settings = Resampling {
            samples,
            is_binary: !request.continuous,
            signal: match request.scenario {
                _ if request.null => Signal::None,
                ScenarioName::Logarithmic => Signal::Logarithmic(taxa),
                ScenarioName::Interaction => Signal::Interaction(other, taxa),
                _ => Signal::Linear(taxa),
            },
            effect: request.effect.unwrap_or(if request.continuous { 0.5 } else { 1.5 }),
            confounding: request.covariate.map(|kind| match kind {
                CovariateKind::Independent => Confounding::Independent,
                CovariateKind::Confounded => Confounding::Lineage(a),
            }),
            outliers: request.outliers.unwrap_or(0),
        };
        study(Resampled::new(&pool, settings)?.generate(request.seed))
    }

    fn logit_normal(&self) -> Drawn {
        let &SimulateRequest { scenario, features, sparsity, depth, seed, .. } = self.request;
        let (samples, features) = (self.request.samples_or(200), features.unwrap_or(50));
        // The model is fitted first, which takes more than a draw.
        self.check_memory(samples, features, 2 * features)?;
        let table =
            most_abundant(&self.template(0, POOL_FEATURES.max(2 * features))?.table, features)?
                .table;
        let fitted = estimate(&table, &Estimator::default(), Scale::Clr)?;
        let model = fitted.model.expect("the default estimator has a model");
        let (sparsity, reference) = (sparsity.unwrap_or(0.5), table.features().len() - 1);
        let (pattern, scale) = match scenario {
            ScenarioName::SparseAlr => (Pattern::SparseAlr(sparsity), Scale::Alr { reference }),
            _ => (Pattern::SparseClr(sparsity), Scale::Clr),
        };
        let truth = pattern.apply(fitted.covariance.clr(), seed.purpose("truth"))?;
        let log_depth = depth.map_or(model.depth.mean, |reads| (reads as f64).ln());
        let depth = (log_depth, model.depth.standard_deviation);
        let (counts, _) = LogitNormal::new(&model.mean, &truth, depth, samples)?.generate(seed);

        let (ids, _, counts) = counts.into_inner();
        let counts = CountTable::new(ids, table.features(), counts)?;
        let depths = Variable::Continuous(counts.depths());
        let metadata = Some(Metadata::new(counts.samples()).with_variable("depth", &depths)?);
        let truth = Covariance::new(&truth, Scale::Clr)?;
        let metrics = truth.on(scale)?;
        let names = metrics.features().iter().map(|&j| table.features()[j].clone()).collect();
        Ok((Dataset { metadata, ..counts.into() }, Truth::Rho(names, metrics.rho())))
    }
}
