//! `ratiomics test`

mod flags;
mod forest;
mod selenergy;
mod summary;

use anyhow::{Context, Result};
use ratiomics_core::{Covariates, Outcome};
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Finding, Rarefy, Settings, Study};
use ratiomics_permute::Plan;

use ratiomics_transform::Prevalence;

use self::flags::MethodFlags;
use crate::dropped::Dropped;
use crate::input::{self, Input, OutcomeType, SeedFlag, parse_prevalence};
use crate::output::{Output, Results};
use crate::progress::Bar;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics test --method selenergy --table table.tsv --metadata metadata.tsv --outcome group\n  \
    ratiomics test --method selenergy --table table.tsv --metadata metadata.tsv --outcome visit --subject patient")]
pub struct Args {
    /// Metadata column to test
    #[arg(long, value_name = "COLUMN", requires = "metadata")]
    outcome: String,

    /// How to read the outcome [default: continuous if it has more than two distinct numbers]
    #[arg(long, value_name = "TYPE")]
    outcome_type: Option<OutcomeType>,

    /// Adjust for these columns, such as age or sex
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    covariates: Vec<String>,

    /// Compare samples only with others that agree in these columns, such as site or batch
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    strata: Vec<String>,

    /// Column that tells which samples come from one subject, cage or other unit
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,

    /// Number of relabellings; a design that allows no more is enumerated
    #[arg(long, value_name = "N", default_value_t = Plan::default().permutations)]
    permutations: usize,

    /// Keep the features present in at least this share of the samples [default: the method's own]
    #[arg(long, value_name = "SHARE", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// auto thins to matching depths if depth is tied to the outcome; never does not; a number
    /// thins every sample to that many reads
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = parse_rarefy)]
    rarefy: Rarefy,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    method: MethodFlags,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

fn parse_rarefy(text: &str) -> Result<Rarefy> {
    Ok(match text {
        "auto" => Rarefy::Auto,
        "never" => Rarefy::Never,
        _ => Rarefy::To(text.parse().context("expected auto, never or a number of reads")?),
    })
}

impl Args {
    fn columns(&self) -> Vec<&str> {
        [&self.outcome]
            .into_iter()
            .chain(&self.covariates)
            .chain(&self.strata)
            .chain(&self.subject)
            .map(String::as_str)
            .collect()
    }

    fn study(&self, dataset: Dataset) -> Result<Study> {
        let metadata = input::metadata(&dataset)?;
        let partition = |columns: &[String]| {
            (!columns.is_empty()).then(|| metadata.partition(columns)).transpose()
        };
        let (strata, subjects) = (partition(&self.strata)?, partition(self.subject.as_slice())?);
        let outcome = Outcome::new(input::outcome(&dataset, &self.outcome, self.outcome_type)?)
            .with_context(|| format!("outcome {:?}", self.outcome))?;
        let covariates =
            self.covariates.iter().map(|name| Ok((name, metadata.variable(name, None)?)));
        let covariates: Vec<_> = covariates.collect::<Result<_>>()?;
        let covariates =
            (!covariates.is_empty()).then(|| Covariates::new(covariates)).transpose()?;
        let study =
            Study::new(dataset.table, outcome)?.with_strata(strata)?.with_subjects(subjects)?;
        Ok(study.with_covariates(covariates)?.with_tree(dataset.tree)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let method = args.method.resolve()?;
    let dataset = args.input.load(&args.columns())?;
    let dropped = Dropped::new(&dataset);
    let analyse = || {
        let study = args.study(dataset)?;
        args.output.prepare()?;
        let plan =
            Plan { permutations: args.permutations, seed: args.seed.get(), progress: &Bar::new() };
        let settings = Settings { min_prevalence: args.min_prevalence, rarefy: args.rarefy, plan };
        anyhow::Ok(ratiomics_omnibus::run(&study, &method, &settings)?)
    };
    // Dropped samples are often why too few are left.
    let analysis = analyse().inspect_err(|_| dropped.warn())?;

    let mut results = Results::new("test");
    summary::describe(&mut results, args, &method, &analysis, dropped);
    let (study, is_significant) =
        (&analysis.preparation.study, analysis.finding.p_value().get() <= summary::LEVEL);
    match &analysis.finding {
        Finding::SelEnergy(result) => {
            selenergy::describe(&mut results, result, study, is_significant)
        }
        Finding::Forest(result) => forest::describe(&mut results, result, study, is_significant),
    }
    args.output.deliver(results, &args.input.paths())
}
