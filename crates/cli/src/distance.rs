//! `ratiomics distance`

use anyhow::Result;
use ratiomics_analysis::test::Distance;
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::{DistanceRequest, Request};

use crate::input::Input;
use crate::output::Output;
use crate::values::{distances, parse_prevalence};

#[derive(clap::Args)]
#[command(
    after_help = "The matrix goes to standard output, or to distances.tsv under --out, beside pcoa.tsv.\n\n\
    Example:\n  ratiomics distance --table table.tsv --tree tree.nwk --distance weighted-unifrac --out results"
)]
#[command(mut_arg("json", |json| json.requires("out")))]
pub struct Args {
    /// The distance between samples
    #[arg(long, value_name = "NAME", default_value_t, value_parser = distances())]
    distance: Distance,

    /// Keep the features present in at least this proportion of the samples [default: 0.1 for aitchison, else 0]
    #[arg(long, value_name = "PROPORTION", value_parser = parse_prevalence)]
    min_prevalence: Option<Prevalence>,

    /// Metadata column that colours the samples in the report
    #[arg(long, value_name = "COLUMN", requires = "out")]
    outcome: Option<String>,

    /// The number of principal coordinates to write
    #[arg(long, value_name = "N", default_value_t = DistanceRequest::default().axes)]
    axes: usize,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(Args { distance, min_prevalence, outcome, axes, input, output }: Args) -> Result<()> {
    let axes = if output.out.is_some() { axes } else { 0 };
    let request = DistanceRequest { distance, min_prevalence, outcome, axes };
    output.answer(&request, input.read(request.needs())?, &input.paths(), Some("distances"))
}
