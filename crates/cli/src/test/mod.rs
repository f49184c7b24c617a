//! `ratiomics test`

mod selenergy;
mod summary;

use anyhow::{Context, Result};
use clap::ValueEnum;
use ratiomics_core::Outcome;
use ratiomics_io::Dataset;
use ratiomics_omnibus::{Finding, Method, Rarefy, Settings, Study};
use ratiomics_permute::Plan;
use ratiomics_selenergy::{Arm, ForwardSearch};
use ratiomics_transform::Prevalence;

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

    /// The test to run
    #[arg(long, value_name = "NAME")]
    method: MethodName,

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

    /// Run only this arm; choose it before you see any result [default: both]
    #[arg(long, value_name = "ARM", help_heading = "SelEnergyPerm")]
    arm: Option<ArmName>,

    /// End the search after more than this many ratios in a row that do not help
    #[arg(long, value_name = "N", default_value_t = ForwardSearch::default().patience, help_heading = "SelEnergyPerm")]
    patience: usize,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// SelEnergyPerm: do groups differ, and in which few log-ratios?
    Selenergy,
}

#[derive(Clone, Copy, ValueEnum)]
enum ArmName {
    /// Differences in location
    Energy,
    /// Differences in location and spread
    Combined,
}

fn parse_rarefy(text: &str) -> Result<Rarefy> {
    Ok(match text {
        "auto" => Rarefy::Auto,
        "never" => Rarefy::Never,
        _ => Rarefy::To(text.parse().context("expected auto, never or a number of reads")?),
    })
}

impl Args {
    fn method(&self) -> Method {
        match self.method {
            MethodName::Selenergy => Method::SelEnergy(ratiomics_selenergy::Options {
                arm: self.arm.map(|arm| match arm {
                    ArmName::Energy => Arm::Energy,
                    ArmName::Combined => Arm::Combined,
                }),
                search: ForwardSearch { patience: self.patience, ..ForwardSearch::default() },
            }),
        }
    }

    fn columns(&self) -> Vec<&str> {
        [&self.outcome]
            .into_iter()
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
        Ok(Study::new(dataset.table, outcome)?.with_strata(strata)?.with_subjects(subjects)?)
    }
}

pub fn run(args: &Args) -> Result<()> {
    let dataset = args.input.load(&args.columns())?;
    let dropped = Dropped::new(&dataset);
    let method = args.method();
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
    match &analysis.finding {
        Finding::SelEnergy(result) => selenergy::describe(&mut results, result, &analysis.study),
    }
    args.output.deliver(results, &args.input.paths())
}
