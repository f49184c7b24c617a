//! `ratiomics proportionality`

use anyhow::Result;
use ratiomics_analysis::proportionality::{EstimatorName, LogRatios, ShrinkageName};
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::{ProportionalityRequest, Request};

use crate::input::Input;
use crate::messages::bad_flags;
use crate::output::Output;
use crate::values::{SeedFlag, choices, parse_prevalence};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics proportionality --table table.tsv --out results\n  \
    ratiomics proportionality --table table.tsv --metadata metadata.tsv --by stage --transform alr --out results")]
pub struct Args {
    /// Estimate within each group of this metadata column, and compare the groups
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Metadata column that names each sample's subject, where some were sampled more than once
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,

    /// Take the effects of these columns out of the log-ratios, such as age or sex
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    covariates: Vec<String>,

    /// Relate features only among samples that agree in these columns, such as site or batch
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    strata: Vec<String>,

    /// The log-ratios that φ and ρ refer to
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choices::<LogRatios>())]
    transform: LogRatios,

    /// The denominator of alr [default: the most stable of the abundant features]
    #[arg(long, value_name = "FEATURE")]
    reference: Option<String>,

    /// How to estimate
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choices::<EstimatorName>())]
    estimator: EstimatorName,

    /// How the model shrinks its correlations [default: empirical-bayes]
    #[arg(long, value_name = "NAME", value_parser = choices::<ShrinkageName>())]
    shrinkage: Option<ShrinkageName>,

    /// The penalty of the graphical lasso [default: the best of eight by EBIC]
    #[arg(long, value_name = "LAMBDA")]
    penalty: Option<f64>,

    /// Keep the features present in at least this proportion of the samples of every group
    /// [default: 0.8, lowered until 100 features pass, to 0.2 at the least]
    #[arg(long, value_name = "PROPORTION", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// Permutations for the q-values [default: 400, and down to 20 for tables with many pairs]
    #[arg(long, value_name = "N")]
    permutations: Option<usize>,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let request = ProportionalityRequest {
        by: args.by,
        subject: args.subject,
        covariates: args.covariates,
        strata: args.strata,
        transform: args.transform,
        reference: args.reference,
        estimator: args.estimator,
        shrinkage: args.shrinkage,
        penalty: args.penalty,
        min_prevalence: args.min_prevalence,
        permutations: args.permutations,
        seed: args.seed.get(),
        in_full: args.output.out.is_some(),
    };
    request.check().map_err(bad_flags)?;
    args.output.answer(&request, args.input.read(request.needs())?, &args.input.paths(), None)
}
