//! `ratiomics test`

use std::path::PathBuf;

use anyhow::Result;
use ratiomics_analysis::test::{Arm, Distance, ErrorRate, MethodName, Predictors, Rarefy};
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::{Request, TestRequest};

use crate::design::{self, Design};
use crate::input::Input;
use crate::messages::bad_flags;
use crate::output::Output;
use crate::values::{SeedFlag, choices, distances, parse_prevalence, parse_rarefy};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics test --table table.tsv --metadata metadata.tsv --outcome group\n  \
    ratiomics test --table table.tsv --metadata metadata.tsv --outcome visit --subject patient\n  \
    ratiomics test --table table.tsv --metadata metadata.tsv --formula 'arm * visit + age' --subject patient")]
#[command(mut_arg("table", |table| table.required(false).required_unless_present("distances")))]
#[command(mut_arg("outcome", design::required))]
pub struct Args {
    #[command(flatten)]
    design: Design,

    /// Also test each pair of groups, and adjust those p-values
    #[arg(long)]
    pairwise: bool,

    /// Test within each level of this column, such as a visit, and adjust the p-values
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,

    /// Number of permutations; a design that allows no more is enumerated
    #[arg(long, value_name = "N", default_value_t = TestRequest::default().permutations)]
    permutations: usize,

    /// Keep the features present in at least this proportion of the samples [default: the method's own]
    #[arg(long, value_name = "PROPORTION", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// auto rarefies to matching depths if depth is associated with the outcome; never does not; a
    /// number rarefies every sample to that many reads
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = parse_rarefy)]
    rarefy: Rarefy,

    #[command(flatten)]
    seed: SeedFlag,

    /// The test to run
    #[arg(long, value_name = "NAME", default_value_t, display_order = 0, value_parser = choices::<MethodName>())]
    method: MethodName,

    /// The distance between samples [default: aitchison]
    #[arg(long, value_name = "NAME", help_heading = "Distance tests", value_parser = distances())]
    distance: Option<Distance>,

    /// A square matrix of distances with the samples' IDs on both sides, in place of --table
    #[arg(long, value_name = "FILE", help_heading = "Distance tests")]
    #[arg(conflicts_with_all = ["table", "tree", "distance", "rarefy", "min_prevalence", "samples_in", "rank", "taxonomy"])]
    distances: Option<PathBuf>,

    /// Run only this arm; choose it before you see any result [default: both]
    #[arg(long, value_name = "ARM", help_heading = "SelEnergyPerm", value_parser = choices::<Arm>())]
    arm: Option<Arm>,

    /// End the search after more than this many ratios in a row that do not help [default: 25]
    #[arg(long, value_name = "N", help_heading = "SelEnergyPerm")]
    patience: Option<usize>,

    /// What the forest is told of each feature or clade [default: abundance]
    #[arg(long, value_name = "KIND", help_heading = "Forest", value_parser = choices::<Predictors>())]
    predictors: Option<Predictors>,

    /// The estimate of the forest's error [default: out-of-bag]
    #[arg(long, value_name = "KIND", help_heading = "Forest", value_parser = choices::<ErrorRate>())]
    error: Option<ErrorRate>,

    /// Trees in each forest [default: 500]
    #[arg(long, value_name = "N", help_heading = "Forest")]
    trees: Option<usize>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let Args { design, input, output, .. } = args;
    let request = TestRequest {
        roles: design.roles(),
        method: args.method,
        pairwise: args.pairwise,
        by: args.by,
        permutations: args.permutations,
        min_prevalence: args.min_prevalence,
        rarefy: args.rarefy,
        seed: args.seed.get(),
        distance: args.distances.as_ref().map(|_| Distance::Given).or(args.distance),
        arm: args.arm,
        patience: args.patience,
        predictors: args.predictors,
        error: args.error,
        trees: args.trees,
        in_full: output.out.is_some(),
    };
    request.check().map_err(bad_flags)?;
    let data = match &args.distances {
        Some(matrix) => input.read_distances(matrix, request.needs())?,
        None => input.read(request.needs())?,
    };
    let inputs = Vec::from_iter(input.paths().into_iter().chain(args.distances.as_deref()));
    output.answer(&request, data, &inputs, None)
}
