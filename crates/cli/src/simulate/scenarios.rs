//! From the flags to a draw of each family of scenarios.

use anyhow::{Context, Result, anyhow};
use ratiomics_core::{CountTable, Excess, Matrix, Scenario as _, Seed};
use ratiomics_phylo::Tree;
use ratiomics_proportion::{Covariance, Estimator, Scale, estimate};
use ratiomics_simulate::{
    Confounding, Hypothesis, Lineages, LogitNormal, Pattern, Resampled, Resampling, Shift, Shifted,
    Signal, Simulated, Synthetic, SyntheticKind, Taxa, Template, Zinb,
};
use ratiomics_transform::{Prevalence, filter_by_prevalence, most_abundant};

use super::flags::{Args, Covariate, Scenario};

/// The samples of an invented template, unless more are drawn from it.
const POOL_SIZE: usize = 400;
const POOL_FEATURES: usize = 300;
/// The most tables that a draw holds at once, a template's sums over its clades among them.
const TABLE_COPIES: f64 = 8.0;
/// The most matrices of covariances, the work space of their eigendecomposition among them.
const COVARIANCE_COPIES: f64 = 12.0;

pub enum Drawn {
    /// With the features that carry the signal.
    Study((Simulated, Vec<usize>)),
    /// With the features that the true ρ is among, and that ρ.
    Counts(CountTable, Vec<String>, Matrix),
}

pub fn draw(args: &Args) -> Result<Drawn> {
    let seed = args.seed.get();
    let hypothesis = if args.null { Hypothesis::Null } else { Hypothesis::Alternative };
    let kind = match args.scenario {
        Scenario::Dirichlet => SyntheticKind::Dirichlet,
        Scenario::SparseCounts => SyntheticKind::SparseCounts,
        Scenario::BroadShift => SyntheticKind::BroadShift,
        Scenario::SparseShift => SyntheticKind::SparseShift,
        Scenario::Spread => SyntheticKind::Spread,
        Scenario::MeanShift | Scenario::CovarianceShift => return shifted(args, hypothesis, seed),
        Scenario::Linear | Scenario::Logarithmic | Scenario::Interaction => {
            return resampled(args, seed);
        }
        Scenario::SparseAlr | Scenario::SparseClr => return logit_normal(args, seed),
    };
    let (features, sizes) = (args.features_or(50), args.group_sizes()?);
    let is_independent = matches!(kind, SyntheticKind::Dirichlet | SyntheticKind::SparseCounts);
    check_memory(sizes[0] + sizes[1], features, if is_independent { 0 } else { features })?;
    let scenario = Synthetic::new(kind, features, sizes, hypothesis)?;
    Ok(Drawn::Study(scenario.scaled(args.effect.unwrap_or(1.0))?.generate(seed)))
}

/// Refuses a table that does not fit in memory, with the covariances of its `correlated` features.
fn check_memory(samples: usize, features: usize, correlated: usize) -> Result<()> {
    let tables = TABLE_COPIES * samples as f64 * features as f64;
    let covariances = COVARIANCE_COPIES * (correlated as f64).powi(2);
    let (excess, flag) = match covariances > tables || features > samples {
        true => (Excess::Features, "--features"),
        false => (Excess::Samples, "--samples"),
    };
    let needed = size_of::<f64>() as f64 * (tables + covariances);
    // As text, since the hints for this error are those of an analysis.
    crate::memory::available()
        .check(needed, (samples, features), excess)
        .map_err(|error| anyhow!("{error} (see {flag})"))
}

/// The user's table, or an invented one that is the same for every seed.
fn template(args: &Args, samples: usize, features: usize) -> Result<(CountTable, Option<Tree>)> {
    if args.input.paths().is_empty() {
        check_memory(samples.max(POOL_SIZE), features, 0)?;
        let invented = Template::invented(samples.max(POOL_SIZE), features, Seed::DEFAULT)?;
        return Ok((invented.table().clone(), Some(invented.tree().clone())));
    }
    let dataset = args.input.load(&[], Prevalence::ANY)?;
    Ok((dataset.table, dataset.tree))
}

fn shifted(args: &Args, hypothesis: Hypothesis, seed: Seed) -> Result<Drawn> {
    let (table, _) = template(args, 0, args.features_or(POOL_FEATURES))?;
    // As the paper's authors did, leave out the features that are 0 in more than 97% of the samples.
    let table = filter_by_prevalence(&table, Prevalence::new(0.03)?)?.table;
    // Only the features that are common in a draw get covariances, and those are among the commoner here.
    let is_common = |&&samples: &&usize| 10 * samples >= table.samples().len();
    let common = table.values().column_occurrences().iter().filter(is_common).count();
    check_memory(args.group_sizes()?.iter().sum(), table.features().len(), common)?;
    let model = Zinb::fit(&table)?;
    let shift = Shift {
        share: args.share.unwrap_or(0.1),
        factor: args.effect.unwrap_or(1.25),
        covariance: (args.scenario == Scenario::CovarianceShift)
            .then_some(args.noise.unwrap_or(1.4)),
    };
    Ok(Drawn::Study(Shifted::new(&model, shift, args.group_sizes()?, hypothesis)?.generate(seed)))
}

fn resampled(args: &Args, seed: Seed) -> Result<Drawn> {
    let samples = args.samples_or(50)?;
    let (table, tree) = template(args, samples, args.features_or(POOL_FEATURES))?;
    check_memory(samples, table.features().len(), 0)?;
    let pool = Template::new(
        table,
        &tree.context("RFtest's scenarios need the template's tree; add --tree")?,
    )?;
    let (Lineages { a, w, .. }, major) = (pool.lineages(), pool.major_lineages());
    let node = args.lineage.map_or(Some(a), |number| major.get(number as usize - 1).copied());
    let node = node.with_context(|| {
        format!("the template has {} major lineages; lower --lineage", major.len())
    })?;
    let [taxa, other] = [node, w].map(|node| args.share.map_or(Taxa::Lineage(node), Taxa::Random));
    let settings = Resampling {
        samples,
        is_binary: !args.continuous,
        signal: match args.scenario {
            _ if args.null => Signal::None,
            Scenario::Logarithmic => Signal::Logarithmic(taxa),
            Scenario::Interaction => Signal::Interaction(other, taxa),
            _ => Signal::Linear(taxa),
        },
        effect: args.effect.unwrap_or(if args.continuous { 0.5 } else { 1.5 }),
        confounding: args.covariate.map(|kind| match kind {
            Covariate::Independent => Confounding::Independent,
            Covariate::Confounded => Confounding::Lineage(a),
        }),
        outliers: args.outliers.unwrap_or(0),
    };
    Ok(Drawn::Study(Resampled::new(&pool, settings)?.generate(seed)))
}

fn logit_normal(args: &Args, seed: Seed) -> Result<Drawn> {
    let (samples, features, sparsity) =
        (args.samples_or(200)?, args.features_or(50), args.sparsity.unwrap_or(0.5));
    // The model is fitted first, which takes more than a draw.
    check_memory(samples, features, 2 * features)?;
    let table =
        most_abundant(&template(args, 0, POOL_FEATURES.max(2 * features))?.0, features)?.table;
    let fitted = estimate(&table, &Estimator::default(), Scale::Clr)?;
    let model = fitted.model.context("the default estimator has a model")?;
    let (pattern, scale) = match args.scenario {
        Scenario::SparseAlr => {
            (Pattern::SparseAlr(sparsity), Scale::Alr { reference: table.features().len() - 1 })
        }
        _ => (Pattern::SparseClr(sparsity), Scale::Clr),
    };
    let truth = pattern.apply(fitted.covariance.clr(), seed.purpose("truth"))?;
    let depth = (
        args.depth.map_or(model.depth.mean, |reads| (reads as f64).ln()),
        model.depth.standard_deviation,
    );
    let (counts, _) = LogitNormal::new(&model.mean, &truth, depth, samples)?.generate(seed);

    let truth = Covariance::new(&truth, Scale::Clr)?;
    let metrics = truth.on(scale)?;
    let names =
        metrics.features().iter().map(|&feature| table.features()[feature].clone()).collect();
    Ok(Drawn::Counts(
        CountTable::new(counts.samples(), table.features(), counts.values().clone())?,
        names,
        metrics.rho(),
    ))
}
