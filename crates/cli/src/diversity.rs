//! `ratiomics diversity`

use anyhow::Result;
use ratiomics_analysis::test::Rarefy;
use ratiomics_analysis::{DiversityRequest, Request, Roles};

use crate::design::Design;
use crate::input::Input;
use crate::messages::{bad_flags, bad_usage};
use crate::output::Output;
use crate::values::{SeedFlag, parse_rarefy};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    ratiomics diversity --table table.tsv --metadata metadata.tsv --tree tree.nwk --outcome group --out results")]
pub struct Args {
    #[command(flatten)]
    design: Design,

    /// Number of permutations; a design that allows no more is enumerated
    #[arg(long, value_name = "N", default_value_t = DiversityRequest::default().permutations)]
    permutations: usize,

    /// The common depth: a number of reads; auto for the least that is a tenth of the median or more; never for none
    #[arg(long, value_name = "RULE", default_value = "auto", value_parser = parse_rarefy)]
    rarefy: Rarefy,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(Args { design, permutations, rarefy, seed, input, output }: Args) -> Result<()> {
    let roles = Some(design.roles()).filter(|roles| *roles != Roles::default());
    if roles.as_ref().is_some_and(|roles| roles.outcome.is_empty() && roles.formula.is_none()) {
        return Err(bad_usage("a design needs --outcome or --formula"));
    }
    let request = DiversityRequest { roles, permutations, rarefy, seed: seed.get() };
    request.check().map_err(bad_flags)?;
    output.answer(&request, input.read(request.needs())?, &input.paths(), None)
}
