//! `ratiomics differential`

use anyhow::{Context, Result};
use ratiomics_analysis::test::Rarefy;
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::{DifferentialRequest, Request};

use crate::design::{self, Design};
use crate::input::Input;
use crate::messages::bad_flags;
use crate::output::Output;
use crate::values::{SeedFlag, parse_prevalence, parse_rarefy};

#[derive(clap::Args)]
#[command(
    mut_arg("outcome", design::required),
    after_help = "Example:\n  \
    ratiomics differential --table table.tsv --metadata metadata.tsv --outcome group --reference-level group=control --out results"
)]
pub struct Args {
    #[command(flatten)]
    design: Design,

    /// The level that the others are compared with; may be repeated [default: the first in natural order]
    #[arg(long, value_name = "COLUMN=LEVEL", value_parser = parse_reference)]
    reference_level: Vec<(String, String)>,

    /// Number of permutations, which the features pool
    #[arg(long, value_name = "N", default_value_t = DifferentialRequest::default().permutations)]
    permutations: usize,

    /// Test the features present in at least this proportion of the samples
    #[arg(long, value_name = "PROPORTION", default_value = "0.1", value_parser = parse_prevalence)]
    min_prevalence: Prevalence,

    /// auto rarefies to matching depths if depth is associated with the outcome; never does not; a
    /// number rarefies every sample to that many reads
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = parse_rarefy)]
    rarefy: Rarefy,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

fn parse_reference(text: &str) -> Result<(String, String)> {
    let (column, level) =
        text.split_once('=').context("expected a column and its level, as in group=control")?;
    Ok((column.trim().into(), level.trim().into()))
}

pub fn run(
    Args { design, reference_level, permutations, min_prevalence, rarefy, seed, input, output }: Args,
) -> Result<()> {
    let (roles, reference_levels) = (design.roles(), reference_level.into_iter().collect());
    let request = DifferentialRequest {
        roles,
        reference_levels,
        permutations,
        min_prevalence,
        rarefy,
        seed: seed.get(),
    };
    request.check().map_err(bad_flags)?;
    output.answer(&request, input.read(request.needs())?, &input.paths(), None)
}
