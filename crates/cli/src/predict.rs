//! `ratiomics predict`

use std::path::PathBuf;

use anyhow::Result;
use ratiomics_analysis::dataset::VariableKind;
use ratiomics_analysis::predict::ClassifierName;
use ratiomics_analysis::transform::Prevalence;
use ratiomics_analysis::{PredictRequest, Request};

use crate::input::Input;
use crate::output::Output;
use crate::values::{SeedFlag, choices, parse_prevalence};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    ratiomics predict --table table.tsv --metadata metadata.tsv --outcome group --hold-out site\n  \
    ratiomics predict --table table.tsv --metadata metadata.tsv --outcome group --new-table new.tsv --new-metadata new-metadata.tsv")]
pub struct Args {
    /// Metadata column of the groups to predict
    #[arg(long, value_name = "COLUMN")]
    outcome: String,

    /// Pass categorical if the groups are numbered
    #[arg(long, value_name = "TYPE", value_parser = choices::<VariableKind>())]
    outcome_type: Option<VariableKind>,

    /// The table of another cohort, which is read as --table is
    #[arg(
        long,
        value_name = "FILE",
        required_unless_present = "hold_out",
        conflicts_with = "hold_out"
    )]
    new_table: Option<PathBuf>,

    /// Its metadata, with the true groups for an AUC
    #[arg(long, value_name = "FILE", requires = "new_table")]
    new_metadata: Option<PathBuf>,

    /// Predict each level of this column, such as a site, from all the others
    #[arg(long, value_name = "COLUMN")]
    hold_out: Option<String>,

    /// Column that tells which samples come from one subject
    #[arg(long, value_name = "COLUMN")]
    subject: Option<String>,

    /// The classifier
    #[arg(long, value_name = "NAME", default_value_t, value_parser = choices::<ClassifierName>())]
    method: ClassifierName,

    /// Use the features present in at least this proportion of the samples that are fitted on
    #[arg(long, value_name = "PROPORTION", default_value = "0.1", value_parser = parse_prevalence)]
    min_prevalence: Prevalence,

    #[command(flatten)]
    seed: SeedFlag,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args) -> Result<()> {
    let Args {
        outcome,
        outcome_type,
        hold_out,
        subject,
        method,
        min_prevalence,
        input,
        output,
        ..
    } = args;
    let request = PredictRequest {
        outcome,
        outcome_type,
        hold_out,
        subject,
        method,
        min_prevalence,
        seed: args.seed.get(),
    };
    let (data, mut paths) = (input.read(request.needs())?, input.paths());
    let Some(table) = &args.new_table else { return output.answer(&request, data, &paths, None) };
    let new = input.read_other(table, args.new_metadata.as_deref())?;
    paths.extend([table].into_iter().chain(&args.new_metadata).map(PathBuf::as_path));
    output.answer_by(&request, data, &paths, None, |data, context| {
        request.run_on(data, &new, context)
    })
}
