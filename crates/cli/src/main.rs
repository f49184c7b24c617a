//! The `ratiomics` command. It turns flags into a request, and errors into hints.

mod design;
mod differential;
mod distance;
mod diversity;
mod hint;
mod input;
mod inspect;
mod manual;
mod memory;
mod messages;
mod output;
mod predict;
mod progress;
mod proportionality;
mod simulate;
mod test;
mod transform;
mod values;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::messages::tell;

/// Statistics of sequencing counts, for microbiome and RNA-seq studies
#[derive(Parser)]
#[command(
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  ratiomics simulate --effect 3 --out study
  ratiomics inspect --table study/table.tsv --metadata study/metadata.tsv
  ratiomics test --table study/table.tsv --metadata study/metadata.tsv --outcome outcome --out results"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Number of threads, which changes no result [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 900)]
    threads: Option<NonZeroUsize>,
}

#[derive(Subcommand)]
enum Command {
    /// Show what is read, joined and dropped: depths, zeros and groups
    Inspect(inspect::Args),
    /// Test whether the community is associated with an outcome
    Test(test::Args),
    /// Find the features that differ, by how much, and at what false discovery rate
    Differential(differential::Args),
    /// Give each sample's diversity, and test it
    Diversity(diversity::Args),
    /// See whether a signature or a forest holds in another cohort
    Predict(predict::Args),
    /// Find the features that move together, and where that differs between groups
    Proportionality(proportionality::Args),
    /// Write the distances between samples, and their principal coordinates
    Distance(distance::Args),
    /// Write a filtered, zero-replaced or log-ratio table
    Transform(transform::Args),
    /// Write a data set from one of the papers' simulation scenarios
    Simulate(simulate::Args),
    /// Print the script that lets a shell complete commands and flags
    #[command(
        after_help = "Example:\n  ratiomics completions bash > ~/.local/share/bash-completion/completions/ratiomics"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, with every command and flag
    #[command(after_help = "Example:\n  ratiomics man > ratiomics.1 && man ./ratiomics.1")]
    Man,
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    // Whoever reads the output, such as `head`, has seen enough.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    tell("error", format_args!("{error:#}"));
    if let Some(hint) = hint::hint(&error) {
        tell("hint", hint);
    }
    ExitCode::FAILURE
}

fn run(cli: Cli) -> anyhow::Result<()> {
    // With this thread as one of the pool's, handing work over costs nothing. Zero stands for all cores.
    let threads = cli.threads.map_or(0, NonZeroUsize::get);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;
    match cli.command {
        Command::Inspect(args) => inspect::run(args),
        Command::Test(args) => test::run(args),
        Command::Differential(args) => differential::run(args),
        Command::Diversity(args) => diversity::run(args),
        Command::Predict(args) => predict::run(args),
        Command::Proportionality(args) => proportionality::run(args),
        Command::Distance(args) => distance::run(args),
        Command::Transform(args) => transform::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Completions { shell } => {
            Ok(io::stdout().write_all(&manual::completions(Cli::command(), shell))?)
        }
        Command::Man => Ok(io::stdout().write_all(&manual::man_page(Cli::command())?)?),
    }
}
