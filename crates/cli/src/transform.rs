//! `ratiomics transform`

use std::num::NonZeroU64;

use anyhow::Result;
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::transformation::{Transform, Zeros};
use ratiomics_analysis::{Request, TransformRequest};

use crate::input::Input;
use crate::messages::bad_flags;
use crate::output::Output;
use crate::values::{SeedFlag, choices, parse_prevalence};

#[derive(clap::Args)]
#[command(
    after_help = "The table goes to standard output, or to table.tsv under --out, with one column for each sample.\n\n\
    Example:\n  ratiomics transform --table table.tsv --min-prevalence 0.1 --transform clr > clr.tsv"
)]
#[command(mut_arg("json", |json| json.requires("out")))]
pub struct Args {
    /// What to write
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choices::<Transform>())]
    transform: Transform,

    /// How to replace zeros [default: multiplicative for log-ratios, else not at all]
    #[arg(long, value_name = "METHOD", value_parser = choices::<Zeros>())]
    zeros: Option<Zeros>,

    /// The denominator of alr [default: the feature present in most samples]
    #[arg(long, value_name = "FEATURE")]
    reference: Option<String>,

    /// Keep the features present in at least this proportion of the samples [default: 0]
    #[arg(long, value_name = "PROPORTION", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// First rarefy every sample to this many reads, and drop those that have fewer
    #[arg(long, value_name = "READS")]
    rarefy: Option<NonZeroU64>,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let Args { transform, zeros, reference, rarefy, input, output, .. } = args;
    let (min_prevalence, seed) = (args.min_prevalence.unwrap_or_default(), args.seed.get());
    let request = TransformRequest { transform, zeros, reference, min_prevalence, rarefy, seed };
    request.check().map_err(bad_flags)?;
    output.answer(&request, input.read(request.needs())?, &input.paths(), Some("table"))
}
