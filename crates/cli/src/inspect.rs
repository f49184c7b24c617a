//! `ratiomics inspect`

use anyhow::Result;
use ratiomics_analysis::dataset::VariableKind;
use ratiomics_analysis::{InspectRequest, Request};

use crate::input::Input;
use crate::output::Output;
use crate::values::choices;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  ratiomics inspect --table table.tsv --metadata metadata.tsv --outcome group"
)]
pub struct Args {
    /// Metadata column to summarise
    #[arg(long, value_name = "COLUMN")]
    outcome: Option<String>,

    /// How to read the outcome [default: continuous if it has more than two distinct numbers]
    #[arg(long, value_name = "TYPE", requires = "outcome", value_parser = choices::<VariableKind>())]
    outcome_type: Option<VariableKind>,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(Args { outcome, outcome_type, input, output }: Args) -> Result<()> {
    let request = InspectRequest { outcome, outcome_type };
    output.answer(&request, input.read(request.needs())?, &input.paths(), None)
}
