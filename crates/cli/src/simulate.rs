//! `ratiomics simulate`

use anyhow::Result;
use ratiomics_analysis::simulation::{CovariateKind, ScenarioName};
use ratiomics_analysis::{Request, SimulateRequest, SimulateResult};
use ratiomics_report::Render;

use crate::input::Input;
use crate::messages::{bad_flags, tell};
use crate::output::{Output, watched};
use crate::values::{SeedFlag, choices};

#[derive(clap::Args)]
#[command(after_help = "\
The scenarios from mean-shift on start from a template: the counts of --table, with --tree for \
RFtest's. Without --table, the template is invented.

Example:
  ratiomics simulate --scenario linear --effect 3 --out study
  ratiomics test --table study/table.tsv --metadata study/metadata.tsv --tree study/tree.nwk --outcome outcome")]
#[command(mut_arg("table", |table| table.required(false)), mut_arg("out", |out| out.required(true)))]
#[command(mut_arg("tree", |tree| tree.requires("table")), mut_arg("metadata", |metadata| metadata.requires("table")))]
pub struct Args {
    /// What to simulate
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choices::<ScenarioName>())]
    scenario: ScenarioName,

    /// The number of samples, or for SelEnergyPerm's scenarios that of each group, as in 20,60
    /// [default: the paper's]
    #[arg(long, value_name = "N", value_delimiter = ',')]
    samples: Vec<usize>,

    /// The number of features; the logistic normal scenarios 3 to 5 add one as a reference
    /// [default: 50, or 300 in an invented template]
    #[arg(long, value_name = "N")]
    features: Option<usize>,

    /// Leave out the signal, so that every rejection is a false positive
    #[arg(long, conflicts_with = "effect")]
    null: bool,

    /// The size of the signal: RFtest's β, the factor of the shifted means, or a multiple of the
    /// shift in scenarios 3 to 5 [default: 1.5 (0.5 if continuous), 1.25, 1]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    effect: Option<f64>,

    /// The proportion of the features that is shifted [default: 0.1], or that is chosen at random to
    /// carry RFtest's signal in place of a clade
    #[arg(long, value_name = "PROPORTION")]
    share: Option<f64>,

    /// The upper end of the noise in group B's covariances [default: 1.4]
    #[arg(long, value_name = "X")]
    noise: Option<f64>,

    /// The clade that carries the signal, among the template's major lineages from 1, largest first
    /// [default: the one most like the paper's]
    #[arg(long, value_name = "N", conflicts_with = "share")]
    lineage: Option<usize>,

    /// Draw a number as the outcome, in place of two groups
    #[arg(long)]
    continuous: bool,

    /// Add a covariate z that acts on the outcome
    #[arg(long, value_name = "KIND", value_parser = choices::<CovariateKind>())]
    covariate: Option<CovariateKind>,

    /// Shuffle the counts of this many samples among their features
    #[arg(long, value_name = "N")]
    outliers: Option<usize>,

    /// The proportion of the pairs whose covariance is 0 [default: 0.5]
    #[arg(long, value_name = "PROPORTION")]
    sparsity: Option<f64>,

    /// The typical number of reads in a sample [default: the template's]
    #[arg(long, value_name = "READS")]
    depth: Option<u64>,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let request = SimulateRequest {
        scenario: args.scenario,
        samples: args.samples,
        features: args.features,
        null: args.null,
        effect: args.effect,
        share: args.share,
        noise: args.noise,
        lineage: args.lineage,
        continuous: args.continuous,
        covariate: args.covariate,
        outliers: args.outliers,
        sparsity: args.sparsity,
        depth: args.depth,
        seed: args.seed.get(),
    };
    let inputs = args.input.paths();
    request.check_for(!inputs.is_empty()).map_err(bad_flags)?;
    if let Some(folder) = &args.output.out {
        SimulateResult::check_folder(&request, &[], None, folder, &inputs)?;
    }
    let template = (!inputs.is_empty()).then(|| args.input.read(request.needs())).transpose()?;
    template.iter().flat_map(|template| &template.notes).for_each(|note| tell("note", note));
    let result = watched(|context| request.draw(template.as_ref(), context))?;
    args.output.deliver(&result, &inputs, None)
}
